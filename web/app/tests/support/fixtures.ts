import {
  test as base,
  type BrowserContext,
  type BrowserContextOptions,
  expect,
  type Page,
} from "@playwright/test";
import { type Person, signIn } from "./accounts.ts";
import { createFamily, type Family } from "./groups.ts";
import { Link } from "./link.ts";

export { expect };

export const PHONE_VIEWPORT = { width: 390, height: 780 };

// After a connection error the Firestore SDK requests this image from Google, which the CSP blocks as
// intended.
export const FIRESTORE_PROBE = "/images/cleardot.gif";

export interface Devices {
  /** Opens a signed-out browser context. The defaults are a phone viewport and the Korean locale. */
  openBlank(options?: BrowserContextOptions): Promise<Page>;
  open(person: Person, path: string, options?: BrowserContextOptions): Promise<Page>;
  /** Opens a signed-out context that has a service worker, and whose traffic goes through `link`. */
  openLinked(options?: BrowserContextOptions): Promise<{ page: Page; link: Link }>;
}

/** Every test also fails on an uncaught error, and on anything that the content security policy blocks. */
export const test = base.extend<{ devices: Devices; family: Family }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  family: async ({}, use) => use(await createFamily()),
  devices: async ({ browser }, use) => {
    const contexts: BrowserContext[] = [];
    const links: Link[] = [];
    const pageErrors: string[] = [];
    const devices: Devices = {
      async openBlank(options) {
        const defaults = {
          locale: "ko-KR",
          timezoneId: "Asia/Seoul",
          viewport: PHONE_VIEWPORT,
          serviceWorkers: "block",
        } as const;
        const context = await browser.newContext({ ...defaults, reducedMotion: "reduce", ...options });
        contexts.push(context);
        context.on("weberror", (error) => pageErrors.push(String(error.error().stack)));
        context.on("console", (message) => {
          const text = message.text();
          if (text.includes("Content Security Policy") && !text.includes(FIRESTORE_PROBE))
            pageErrors.push(text);
        });
        return context.newPage();
      },
      async open(person, path, options) {
        const page = await devices.openBlank(options);
        await page.goto(path);
        await signIn(page, person);
        return page;
      },
      async openLinked(options) {
        const link = new Link();
        links.push(link);
        const proxy = await link.startProxy();
        return { page: await devices.openBlank({ serviceWorkers: "allow", proxy, ...options }), link };
      },
    };
    await use(devices);
    await Promise.all(contexts.map((context) => context.close()));
    for (const link of links) link.stopProxy();
    expect(pageErrors).toEqual([]);
  },
});
