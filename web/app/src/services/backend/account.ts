import type { Args, Calls, Result } from "@dibs/client";
import { createContext, use } from "react";

export interface Account {
  uid: string;
  /** The display name from the sign-in provider, or an empty string. */
  name: string;
  email: string;
  /** Calls an operation as `uid`. Rejects if another account has signed in since. */
  call: <Name extends keyof Calls>(name: Name, args: Args<Name>) => Promise<Result<Name>>;
}

export const AccountContext = createContext<Account | null>(null);

export function useAccount(): Account {
  const account = use(AccountContext);
  if (!account) throw new Error("useAccount must be called inside an AccountProvider.");
  return account;
}
