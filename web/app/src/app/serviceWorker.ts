import { navigate } from "wouter/use-browser-location";
import { app, vapidKey } from "@/services/backend/clients";

const updateListeners = new Set<() => void>();
let registration: ServiceWorkerRegistration | undefined;
let hasUpdate = false;

export async function startServiceWorker(): Promise<void> {
  if (!("serviceWorker" in navigator)) return;
  navigator.serviceWorker.addEventListener("message", (event: MessageEvent<{ open?: string }>) => {
    if (event.data.open) navigate(event.data.open);
  });
  navigator.serviceWorker.startMessages();
  // The PWA plugin's `registerSW` is not used: it reloads every tab on an update, including one that is editing.
  const { Workbox } = await import("workbox-window");
  const query = vapidKey ? `?${new URLSearchParams({ firebase: JSON.stringify(app.options) })}` : "";
  const workbox = new Workbox(`/sw.js${query}`);
  workbox.addEventListener("waiting", () => {
    hasUpdate = true;
    for (const listener of updateListeners) listener();
  });
  registration = await workbox.register();
}

export const isUpdateReady = (): boolean => hasUpdate;

export function onUpdateReady(listener: () => void): () => void {
  updateListeners.add(listener);
  return () => updateListeners.delete(listener);
}

/** Activates the waiting service worker, unless another tab already has, and reloads this tab. */
export function applyUpdate(): void {
  if (!registration?.waiting) return location.reload();
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  registration.waiting.postMessage("update");
}
