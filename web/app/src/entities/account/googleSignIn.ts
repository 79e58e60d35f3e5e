/**
 * Signs in with Google by redirect. Safari blocks a popup that opens after an `await`, and an installed iOS
 * app cannot receive a popup's result.
 */
import {
  browserPopupRedirectResolver,
  getRedirectResult,
  GoogleAuthProvider,
  signInWithRedirect,
} from "firebase/auth";
import { navigate } from "wouter/use-browser-location";
import { auth } from "@/services/backend/clients";

const RETURN_PATH_KEY = "dibs.googleReturnPath";

let pendingResult: Promise<unknown> | undefined;

/** Leaves the page. With `email`, Google preselects that account. */
export async function startGoogleSignIn(language: string, email?: string): Promise<void> {
  const { pathname, search, hash } = location;
  const provider = new GoogleAuthProvider();
  provider.setCustomParameters(email ? { login_hint: email } : { prompt: "select_account" });
  auth.languageCode = language;
  sessionStorage.setItem(RETURN_PATH_KEY, pathname + search + hash);
  // The SDK sends the page's URL to the server, and the fragment can be an invite's code.
  navigate(pathname + search, { replace: true });
  // The back button can restore this page from the browser's cache, still waiting for the redirect.
  addEventListener("pageshow", () => location.reload(), { once: true });
  try {
    await signInWithRedirect(auth, provider, browserPopupRedirectResolver);
  } catch (error) {
    restoreReturnPath();
    throw error;
  }
}

/**
 * Completes a redirect that this tab started. Returns undefined if there is none, so that no other page load
 * fetches Google's script.
 */
export function finishGoogleSignIn(): Promise<unknown> | undefined {
  if (!pendingResult && restoreReturnPath())
    pendingResult = getRedirectResult(auth, browserPopupRedirectResolver).finally(
      () => (pendingResult = undefined),
    );
  return pendingResult;
}

function restoreReturnPath(): boolean {
  const path = sessionStorage.getItem(RETURN_PATH_KEY);
  sessionStorage.removeItem(RETURN_PATH_KEY);
  if (path !== null) navigate(path, { replace: true });
  return path !== null;
}
