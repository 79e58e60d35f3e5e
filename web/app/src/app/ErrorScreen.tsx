import { Button } from "@/ui/Button";
import { OnboardingLayout } from "@/ui/OnboardingLayout";
import { Page } from "@/ui/Page";
import { useMessages } from "./messages";

export function ErrorScreen() {
  const messages = useMessages();
  return (
    <OnboardingLayout>
      <Page title={messages.errorTitle}>
        <p>{messages.errorBody}</p>
        <Button variant="primary" onClick={() => location.reload()}>
          {messages.reload}
        </Button>
      </Page>
    </OnboardingLayout>
  );
}
