import { navigate } from "wouter/use-browser-location";

/**
 * Returns a `navigate` for use after a server call. It does nothing if the user has left the current page by
 * then, so that a slow response does not take them away from another one.
 */
export function prepareNavigation(): typeof navigate {
  const { pathname } = location;
  return (path, options) => {
    if (location.pathname === pathname) navigate(path, options);
  };
}
