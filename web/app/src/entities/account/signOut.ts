import { eraseStoredData } from "@dibs/client";
import { signOut } from "firebase/auth";
import { navigate } from "wouter/use-browser-location";
import type { Account } from "@/services/backend/account";
import { auth, connection } from "@/services/backend/clients";
import { unregisterPush } from "@/services/push/device";

const UNREGISTER_TIMEOUT_MS = 3_000;

export async function signOutAccount(account: Account, { erase = false } = {}): Promise<void> {
  // Unregistering is best effort: after the sign-out, the service worker displays no push of the account.
  const timeout = new Promise((resolve) => setTimeout(resolve, UNREGISTER_TIMEOUT_MS));
  await Promise.race([unregisterPush(account).catch(console.warn), timeout]);
  await (erase ? signOutAndErase(account.uid) : endSession());
}

/** Also deletes the account's unsent taps, drafts and preferences from this device. */
export async function signOutAndErase(uid: string): Promise<void> {
  await endSession();
  await eraseStoredData(uid, connection);
  for (const key of Object.keys(localStorage)) if (key.endsWith(`:${uid}`)) localStorage.removeItem(key);
}

async function endSession(): Promise<void> {
  await signOut(auth);
  if (location.pathname !== "/join") navigate("/", { replace: true });
}
