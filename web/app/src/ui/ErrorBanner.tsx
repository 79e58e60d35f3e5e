import { useEffect } from "react";
import { describeError } from "@/lib/errors/describeError";
import { useCommonMessages } from "@/lib/i18n/commonMessages";
import { useLanguage } from "@/lib/i18n/language";
import { Banner } from "./Banner";
import { Button } from "./Button";

/** Displays `error` as a localized sentence. Its original text goes to the console only. */
export function ErrorBanner({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  const { retry } = useCommonMessages();
  const language = useLanguage();
  useEffect(() => {
    if (error) console.warn(error);
  }, [error]);
  if (!error) return null;
  return (
    <Banner
      tone="danger"
      title={describeError(language, error)}
      actions={onRetry && <Button onClick={onRetry}>{retry}</Button>}
    />
  );
}
