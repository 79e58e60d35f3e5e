import type { Group } from "@dibs/client";
import { Download } from "lucide-react";
import { useAction } from "@/lib/useAction";
import { useAccount } from "@/services/backend/account";
import type { WithId } from "@/services/firestore/hooks";
import { Button } from "@/ui/Button";
import { ErrorBanner } from "@/ui/ErrorBanner";
import { useMessages } from "./messages";

export function DownloadGroupButton({ group }: { group: WithId<Group> }) {
  const messages = useMessages();
  const { call } = useAccount();
  const download = useAction(async () => {
    const { downloadArchive } = await import("./downloadArchive");
    await downloadArchive(call, group);
  });
  return (
    <>
      <Button data-autofocus aria-live="polite" busy={download.busy} onClick={() => download.run()}>
        <Download />
        {download.busy ? messages.preparingDownload : messages.download(group.name)}
      </Button>
      <ErrorBanner error={download.error} />
    </>
  );
}
