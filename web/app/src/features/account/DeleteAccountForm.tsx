import { MAX_SIGN_IN_AGE_MS } from "@dibs/client";
import { FirebaseError } from "firebase/app";
import { EmailAuthProvider, reauthenticateWithCredential } from "firebase/auth";
import { useState } from "react";
import { deleteAccount, getDeletionState } from "@/entities/account/deleteAccount";
import { TypedConfirmation } from "@/entities/account/TypedConfirmation";
import { LocalizedError } from "@/lib/errors/describeError";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import type { Action } from "@/lib/useAction";
import { useAsyncResult } from "@/lib/useAsyncResult";
import { useAccount } from "@/services/backend/account";
import { auth } from "@/services/backend/clients";
import { useNow } from "@/services/backend/useNow";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useMessages } from "./messages";

const WRONG_PASSWORD_CODES = ["auth/invalid-credential", "auth/wrong-password"];

/** The server requires a recent sign-in: the form asks for the password, or first redirects to Google. */
export function DeleteAccountForm({
  googleSignIn,
  onCancel,
}: {
  googleSignIn: Action<[]>;
  onCancel: () => void;
}) {
  const messages = useMessages();
  const commonMessages = useCommonMessages();
  const account = useAccount();
  const [password, setPassword] = useState("");
  const user = auth.currentUser;
  const hasPassword = user?.providerData.some(({ providerId }) => providerId === "password");
  const token = useAsyncResult(`${!!user} ${googleSignIn.busy}`, async () => user?.getIdTokenResult()).value;
  const isSignInRecent = useNow() - Date.parse(token?.authTime ?? "") < MAX_SIGN_IN_AGE_MS;

  async function submitDeletion(): Promise<void> {
    // If the previous attempt deleted the user, reauthenticating would fail, but the ID token still works.
    if (user && hasPassword && getDeletionState() !== "pending") {
      const credential = EmailAuthProvider.credential(account.email, password);
      await reauthenticateWithCredential(user, credential).catch((error: unknown) => {
        const isWrongPassword = error instanceof FirebaseError && WRONG_PASSWORD_CODES.includes(error.code);
        throw isWrongPassword ? new LocalizedError(messages.wrongPassword, "password") : error;
      });
    }
    await deleteAccount(account);
  }

  if (!hasPassword && !isSignInRecent) {
    return (
      <>
        <p>{messages.confirmIdentity}</p>
        <ErrorBanner error={googleSignIn.error} />
        <Button variant="primary" busy={googleSignIn.busy} onClick={() => googleSignIn.run()}>
          {messages.confirmWithGoogle}
        </Button>
      </>
    );
  }
  return (
    <Form
      submitLabel={messages.deleteForGood}
      submitVariant="danger"
      onSubmit={submitDeletion}
      secondaryAction={<Button onClick={onCancel}>{commonMessages.cancel}</Button>}
    >
      <TypedConfirmation expectedText={account.email || messages.deleteAccount} />
      {hasPassword && (
        <Input
          name="password"
          label={messages.password}
          type="password"
          autoComplete="current-password"
          required
          value={password}
          onChange={setPassword}
        />
      )}
    </Form>
  );
}
