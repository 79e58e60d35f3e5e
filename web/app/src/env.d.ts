/// <reference types="vite/client" />

interface ImportMetaEnv {
  readonly VITE_APP_CHECK_SITE_KEY?: string;
  readonly VITE_COLLECTION_PREFIX?: string;
  readonly VITE_DATABASE?: string;
  readonly VITE_VAPID_KEY?: string;
}
