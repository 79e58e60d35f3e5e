import type { NotificationSettings } from "@dibs/client";
import { useEffect, useState } from "react";
import { useAccount } from "@/services/backend/account";
import { useDocument } from "@/services/firestore/hooks";
import { getDocumentPath } from "@/services/firestore/paths";
import {
  getInstallationId,
  getPushSetting,
  hasRegisteredSubscription,
  type PushSetting,
  registrationListeners,
} from "./device";

/** "stopped": the user turned push on, but the browser or the server has lost the registration. */
export type PushState = PushSetting | "stopped" | "checking";

/** The value is null if the user has no stored settings. */
export function useNotificationSettings() {
  const { uid } = useAccount();
  return useDocument<Partial<NotificationSettings>>(getDocumentPath("notificationSettings", uid));
}

export function usePushState(): PushState {
  const { uid } = useAccount();
  const { value: settings } = useNotificationSettings();
  const [browserState, setBrowserState] = useState<PushState>("checking");

  useEffect(() => {
    const readBrowserState = async () => {
      const setting = getPushSetting(uid);
      setBrowserState(setting === "on" && !(await hasRegisteredSubscription()) ? "stopped" : setting);
    };
    const refreshState = () => void readBrowserState().catch(() => setBrowserState("stopped"));
    refreshState();
    registrationListeners.add(refreshState);
    // The permission can change in the system's settings while the app is in the background.
    document.addEventListener("visibilitychange", refreshState);
    return () => {
      registrationListeners.delete(refreshState);
      document.removeEventListener("visibilitychange", refreshState);
    };
  }, [uid]);

  if (browserState !== "on") return browserState;
  if (settings === undefined) return "checking";
  const fid = getInstallationId(uid);
  return Object.values(settings?.devices ?? {}).some(({ address }) => address === fid) ? "on" : "stopped";
}
