import { type ReactNode, useEffect, useMemo, useSyncExternalStore } from "react";
import { useLanguage } from "@/lib/i18n/language";
import { type Account, AccountContext } from "@/services/backend/account";
import { auth, connection } from "@/services/backend/clients";
import { useConnectivity } from "@/services/backend/useConnectivity";
import { ConnectivityMonitor } from "@/services/firestore/connectivityMonitor";
import { useSdkLoadError } from "@/services/firestore/sdkLoader";
import { renewPush } from "@/services/push/device";
import { IsDisconnectedContext } from "@/ui/Page";
import { DeviceDataManager } from "./deviceData";

const subscribeToAuth = (listener: () => void) => auth.onIdTokenChanged(listener);

export function AccountProvider({ uid, children }: { uid: string; children: ReactNode }) {
  const user = useSyncExternalStore(subscribeToAuth, () => auth.currentUser);
  const call = useMemo<Account["call"]>(() => (name, args) => connection.call(name, args, { uid }), [uid]);
  const account = useMemo<Account>(
    () => ({ uid, name: user?.displayName ?? "", email: user?.email ?? "", call }),
    [uid, user, call],
  );
  const { isConnected } = useConnectivity();
  const canCall = isConnected && !!user;
  const language = useLanguage();
  const sdkLoadError = useSdkLoadError();

  useEffect(() => {
    const monitor = new ConnectivityMonitor(uid);
    return () => monitor.stop();
  }, [uid]);
  useEffect(() => {
    if (canCall) renewPush(account, language);
  }, [account, language, canCall]);

  // The error boundary offers a reload, which retries the download.
  if (sdkLoadError) throw sdkLoadError;
  return (
    <AccountContext value={account}>
      <DeviceDataManager />
      <IsDisconnectedContext value={!isConnected}>{children}</IsDisconnectedContext>
    </AccountContext>
  );
}
