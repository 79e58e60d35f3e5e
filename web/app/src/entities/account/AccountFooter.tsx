import { Link } from "wouter";
import { ACCOUNT_PATH } from "@/lib/routePaths";
import { useAccount } from "@/services/backend/account";
import { useMessages } from "./messages";
import { SignOutButton } from "./SignOutButton";

/** Names the signed-in account on a screen that has no navigation. */
export function AccountFooter() {
  const messages = useMessages();
  const { email } = useAccount();
  return (
    <div className="stack compact">
      {email && <p className="muted">{messages.signedInAs(email)}</p>}
      <div className="row justify-between">
        <Link className="button" to={ACCOUNT_PATH}>
          {messages.account}
        </Link>
        <SignOutButton />
      </div>
    </div>
  );
}
