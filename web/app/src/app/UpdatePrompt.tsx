import { useSyncExternalStore } from "react";
import { Banner } from "@/ui/Banner";
import { Button } from "@/ui/Button";
import { useMessages } from "./messages";
import { applyUpdate, isUpdateReady, onUpdateReady } from "./serviceWorker";

export function UpdatePrompt() {
  const messages = useMessages();
  if (!useSyncExternalStore(onUpdateReady, isUpdateReady)) return null;
  return (
    <div className="update-prompt">
      <Banner
        tone="info"
        title={messages.updateAvailable}
        actions={<Button onClick={applyUpdate}>{messages.reload}</Button>}
      />
    </div>
  );
}
