import type { AuthSource } from "@dibs/client";
import type { FirebaseServices } from "./config";

const STORAGE_KEY = "dibs.uid";

/**
 * Firebase Auth reports no user until it has revalidated the stored one, which takes 30 s or more on a link
 * that hangs. Until then, the returned source reports the account that was last signed in, so that the app
 * opens from its cache. No request is sent without a token from Firebase Auth.
 */
export async function createAuthSource({
  auth,
  getAccountStorage = () => localStorage,
}: FirebaseServices): Promise<AuthSource> {
  let isAuthReady = false;
  auth.onIdTokenChanged((user) => {
    isAuthReady = true;
    if (user) getAccountStorage().setItem(STORAGE_KEY, user.uid);
    else getAccountStorage().removeItem(STORAGE_KEY);
  });
  const uid = getAccountStorage().getItem(STORAGE_KEY);
  if (!uid) return auth.authStateReady().then(() => auth);

  async function getIdToken(forceRefresh?: boolean): Promise<string> {
    await auth.authStateReady();
    if (auth.currentUser?.uid !== uid) throw new Error("The stored account is no longer signed in.");
    return auth.currentUser.getIdToken(forceRefresh);
  }
  return {
    get currentUser() {
      return isAuthReady ? auth.currentUser : { uid, getIdToken };
    },
    onIdTokenChanged: (listener) => auth.onIdTokenChanged(listener),
  };
}
