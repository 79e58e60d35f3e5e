const { DIBS_FUNCTIONS_HOST, GCLOUD_PROJECT } = process.env;

/** Opens wiki-page.tsx in a new browser context, signed in as `name`. */
export async function openUserPage(browser, name) {
  const page = await browser.newPage();
  const baseUrl = `http://${DIBS_FUNCTIONS_HOST}/${GCLOUD_PROJECT}/us-central1`;
  await page.goto(`/wiki.html?${new URLSearchParams({ name, baseUrl })}`);
  await page.waitForFunction(() => window.app);
  return page;
}

export const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const callApp = (page, method, ...args) =>
  page.evaluate(([method, args]) => window.app[method](...args), [method, args]);
