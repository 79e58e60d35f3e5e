import { FirebaseError } from "firebase/app";
import { useEffect, useState } from "react";
import { useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { finishGoogleSignIn, startGoogleSignIn } from "./googleSignIn";

const CANCELLATION_CODES = ["auth/user-cancelled", "auth/redirect-cancelled-by-user"];

/** `busy` and `error` cover both halves of the redirect: leaving the page, and returning to it. */
export function useGoogleSignIn(email?: string) {
  const language = useLanguage();
  const [result, setResult] = useState<{ busy: boolean; error?: unknown }>({ busy: true });
  const start = useAction(() => {
    setResult({ busy: false });
    return startGoogleSignIn(language, email);
  });
  useEffect(() => {
    Promise.resolve(finishGoogleSignIn()).then(
      () => setResult({ busy: false }),
      (error: unknown) => {
        const isCancelled = error instanceof FirebaseError && CANCELLATION_CODES.includes(error.code);
        setResult({ busy: false, error: isCancelled ? undefined : error });
      },
    );
  }, []);
  return { run: start.run, busy: start.busy || result.busy, error: start.error ?? result.error };
}
