import type { TestPushResult } from "@dibs/client";
import { useState } from "react";
import { useLanguage } from "@/lib/i18n/language";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import { disablePush, enablePush, getInstallationId } from "@/services/push/device";
import { usePushState } from "@/services/push/usePushState";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { Section } from "@/ui/Page";
import { useMessages } from "./messages";

export function DevicePushSection() {
  const messages = useMessages();
  const account = useAccount();
  const language = useLanguage();
  const state = usePushState();
  const [testStatus, setTestStatus] = useState<TestPushResult["status"]>();
  const action = useAction(async (runStep: () => Promise<void>) => {
    setTestStatus(undefined);
    await runStep();
  });
  const sendTestPush = async () => {
    const { status } = await account.call("sendTestPush", { fid: getInstallationId(account.uid) });
    setTestStatus(status);
  };

  return (
    <Section title={messages.deviceTitle}>
      <p className="muted" role="status">
        {messages.pushStates[state]} {testStatus && messages.testResults[testStatus]}
      </p>
      <ErrorBanner error={action.error} />
      <div className="row">
        {(state === "off" || state === "stopped") && (
          <Button
            variant="primary"
            busy={action.busy}
            onClick={() => action.run(() => enablePush(account, language))}
          >
            {state === "off" ? messages.enablePush : messages.restorePush}
          </Button>
        )}
        {state === "on" && (
          <Button busy={action.busy} onClick={() => action.run(sendTestPush)}>
            {messages.sendTestPush}
          </Button>
        )}
        {(state === "on" || state === "stopped") && (
          <Button disabled={action.busy} onClick={() => action.run(() => disablePush(account))}>
            {messages.disablePush}
          </Button>
        )}
      </div>
    </Section>
  );
}
