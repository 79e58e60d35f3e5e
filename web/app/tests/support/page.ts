import type { Page } from "@playwright/test";

export const getButton = (container: Pick<Page, "getByRole">, name: string) =>
  container.getByRole("button", { name, exact: true });
export const openSection = (page: Page, section: string) =>
  page.getByRole("navigation").getByRole("link", { name: section }).click();
export async function readDownload(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), getButton(page, name).click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}

/** Delays each page's request to `callable` until every page has sent one, so that the requests race. */
export async function synchronizeRequests(pages: Page[], callable: string) {
  let requestCount = 0;
  let releaseBarrier = () => {};
  const barrier = new Promise<void>((resolve) => (releaseBarrier = resolve));
  for (const page of pages) {
    await page.route(`**/api/${callable}`, async (route) => {
      if (++requestCount >= pages.length) releaseBarrier();
      await barrier;
      await route.continue();
    });
  }
}

export const waitForServiceWorker = (page: Page) =>
  page.evaluate(async () => {
    if (navigator.serviceWorker.controller) return;
    await new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
  });

/** Navigates without reloading the page. */
export const navigateTo = (page: Page, path: string) =>
  page.evaluate((url) => history.pushState(null, "", url), path);
