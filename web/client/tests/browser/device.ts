import { test as base, expect } from "@playwright/test";
import { FaultProxy } from "./fault-proxy.js";

export { expect };

export const test = base.extend({
  /** Creates a signed-in browser context with its own proxy, and a clock that is ahead by `clockSkewMs`. */
  async createDevice({ browser }, use) {
    const devices = [];
    const errors = [];
    await use(async (member, clockSkewMs = 0) => {
      const proxy = new FaultProxy();
      const url = await proxy.startServer();
      const context = await browser.newContext();
      context.on("weberror", (error) => errors.push(error.error()));
      /** The latest record that any tab has published, by tapId. */
      const publishedTaps = new Map();
      await context.exposeFunction("reportTaps", (taps) => {
        for (const tap of taps) {
          const previousTap = publishedTaps.get(tap.tapId);
          const isNewer =
            !previousTap ||
            tap.order > previousTap.order ||
            (tap.id === previousTap.id && previousTap.status === "waiting");
          if (isNewer) publishedTaps.set(tap.tapId, tap);
        }
      });
      await context.addInitScript((clockSkewMs) => {
        const { now } = Date;
        Date.now = () => now() + clockSkewMs;
      }, clockSkewMs);
      const loadPage = async (page) => {
        await page.goto(url);
        await page.evaluate(() => window.ready);
        return page;
      };
      const openTab = async () => loadPage(await context.newPage());
      const page = await openTab();
      await page.evaluate((credentials) => window.signIn(credentials), member.credentials);
      // Synchronize the clock, as an app's first call does.
      await page.evaluate(() =>
        window.connection.call("previewSchedule", { schedule: { repeat: "daily" }, timeZone: "UTC" }),
      );
      proxy.calls = [];
      devices.push({ member, proxy, context, page, publishedTaps, loadPage, openTab });
      return devices.at(-1);
    });
    for (const { context, proxy } of devices) {
      await context.close();
      proxy.stopServer();
    }
    expect(errors).toEqual([]);
  },
});

export const tapTask = (page, taskId) => page.evaluate((taskId) => window.queue.tap(taskId), taskId);
export const getQueueState = (page) => page.evaluate(() => window.queue.state);
