import { useState } from "react";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { signOutAccount } from "./signOut";
import { hasUnsentWork } from "./unsentWork";
import { UnsentWorkDialog } from "./UnsentWorkDialog";

/** Signs out at once, unless this device has taps or drafts that the user must decide about. */
export function SignOutButton() {
  const account = useAccount();
  const [isDialogOpen, setIsDialogOpen] = useState(false);
  const signOutAction = useAction(async () => {
    // Unreadable storage must not prevent a sign-out.
    if (await hasUnsentWork(account.uid).catch(() => false)) setIsDialogOpen(true);
    else await signOutAccount(account);
  });
  return (
    <>
      <Button busy={signOutAction.busy} onClick={() => signOutAction.run()}>
        {useCommonMessages().signOut}
      </Button>
      <ErrorBanner error={signOutAction.error} />
      {isDialogOpen && <UnsentWorkDialog onClose={() => setIsDialogOpen(false)} />}
    </>
  );
}
