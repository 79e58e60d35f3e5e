import { FirebaseError } from "firebase/app";
import {
  createUserWithEmailAndPassword,
  sendPasswordResetEmail,
  signInWithEmailAndPassword,
} from "firebase/auth";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { getDeletionState } from "@/entities/account/deleteAccount";
import { useGoogleSignIn } from "@/entities/account/useGoogleSignIn";
import { LocalizedError } from "@/lib/errors/describeError";
import { type Language, useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { auth } from "@/services/backend/clients";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Input } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { LanguageSwitch } from "@/ui/LanguageSwitch";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Page } from "@/ui/Page";
import { useMessages } from "./messages";

type Messages = ReturnType<typeof useMessages>;

/** `describeError` covers the codes that are not specific to signing in. */
const ERRORS_BY_CODE: Partial<Record<string, [messageKey: keyof Messages, field?: string]>> = {
  "auth/invalid-credential": ["invalidCredentials"],
  "auth/user-not-found": ["invalidCredentials"],
  "auth/wrong-password": ["invalidCredentials"],
  "auth/email-already-in-use": ["emailInUse", "email"],
  "auth/account-exists-with-different-credential": ["usePassword"],
  "auth/invalid-email": ["invalidEmail", "email"],
  "auth/missing-email": ["invalidEmail", "email"],
  "auth/weak-password": ["weakPassword", "password"],
  "auth/password-does-not-meet-requirements": ["weakPassword", "password"],
  "auth/operation-not-allowed": ["providerDisabled"],
  "auth/admin-restricted-operation": ["signUpDisabled"],
  "auth/unauthorized-domain": ["providerDisabled"],
};

function localizeError(messages: Messages, error: unknown): unknown {
  const [messageKey, field] = (error instanceof FirebaseError && ERRORS_BY_CODE[error.code]) || [];
  return messageKey ? new LocalizedError(messages[messageKey], field) : error;
}

/** `children` are rendered above the form. */
export function SignInPage({ children }: { children: ReactNode }) {
  const messages = useMessages();
  const language = useLanguage();
  const [path] = useLocation();
  const [isSignUp, setIsSignUp] = useState(false);
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const [resetEmail, setResetEmail] = useState<string>();
  const googleSignIn = useGoogleSignIn();

  async function submitCredentials(): Promise<void> {
    const submit = isSignUp ? createUserWithEmailAndPassword : signInWithEmailAndPassword;
    await submit(auth, email.trim(), password).catch((error: unknown) => {
      throw localizeError(messages, error);
    });
  }
  const passwordReset = useAction(async () => {
    setResetEmail(undefined);
    await requestPasswordReset(email.trim(), language);
    setResetEmail(email);
  });
  const resetPasswordButton = !isSignUp && (
    <Button variant="subtle" busy={passwordReset.busy} onClick={() => passwordReset.run()}>
      {messages.forgotPassword}
    </Button>
  );

  return (
    <OnboardingLayout>
      <Page title={messages.headline}>
        <p>{messages.tagline}</p>
        {getDeletionState() === "deleted" && <Banner tone="success" title={messages.accountDeleted} />}
        {path === "/join" && <Banner tone="info" title={messages.invitedHint} />}
        {children}
        <div className="card stack">
          <Button busy={googleSignIn.busy} onClick={() => googleSignIn.run()}>
            {messages.continueWithGoogle}
          </Button>
          <ErrorBanner error={localizeError(messages, googleSignIn.error)} />
          <Form
            submitLabel={isSignUp ? messages.signUp : messages.signIn}
            onSubmit={submitCredentials}
            secondaryAction={resetPasswordButton}
          >
            <Input
              name="email"
              label={messages.email}
              type="email"
              autoComplete="email"
              required
              value={email}
              onChange={setEmail}
            />
            <Input
              name="password"
              label={messages.password}
              hint={isSignUp ? messages.passwordHint : undefined}
              type="password"
              autoComplete={isSignUp ? "new-password" : "current-password"}
              minLength={isSignUp ? 8 : undefined}
              required
              value={password}
              onChange={setPassword}
            />
          </Form>
          <ErrorBanner error={localizeError(messages, passwordReset.error)} />
          {resetEmail === email && <Banner tone="success" title={messages.resetSent} />}
          <Button variant="subtle" onClick={() => setIsSignUp(!isSignUp)}>
            {isSignUp ? messages.switchToSignIn : messages.switchToSignUp}
          </Button>
        </div>
        <LanguageSwitch />
      </Page>
    </OnboardingLayout>
  );
}

/** Succeeds for an unknown address too, so that the screen does not reveal who has an account. */
async function requestPasswordReset(email: string, language: Language): Promise<void> {
  auth.languageCode = language;
  await sendPasswordResetEmail(auth, email).catch((error: unknown) => {
    if (!(error instanceof FirebaseError && error.code === "auth/user-not-found")) throw error;
  });
}
