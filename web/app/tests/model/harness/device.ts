import type { QueuedTap } from "@dibs/client";
import type { Page } from "@playwright/test";
import type { Person } from "../../support/accounts.ts";
import type { Link, LinkState } from "../../support/link.ts";

/** `offline` is `reset` with `navigator.onLine` false. */
export type NetworkState = LinkState | "offline";

/** One person's signed-in browser context. */
export class Device {
  readonly person: Person;
  readonly page: Page;
  readonly link: Link;
  networkState: NetworkState = "up";

  constructor(person: Person, page: Page, link: Link) {
    this.person = person;
    this.page = page;
    this.link = link;
  }

  async setNetworkState(state: NetworkState) {
    this.networkState = state;
    this.link.setState(state === "offline" ? "reset" : state);
    await this.page.context().setOffline(state === "offline");
  }

  /** Simulates a return to the app, which then reads the clock and retries without waiting for its backoff. */
  async resumePage() {
    await this.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  }

  async reloadPage() {
    await this.page.reload();
    await this.page.getByRole("navigation").waitFor();
  }

  /** Reads the tap queue's records from IndexedDB. */
  listStoredTaps(): Promise<QueuedTap[]> {
    return this.page.evaluate(async () => {
      const getResult = <Result>(request: IDBRequest<Result>) =>
        new Promise<Result>((resolve, reject) => {
          request.onsuccess = () => resolve(request.result);
          request.onerror = () => reject(request.error);
        });
      const database = await getResult(indexedDB.open("dibs"));
      return getResult(database.transaction("taps").objectStore("taps").getAll()).finally(() =>
        database.close(),
      );
    });
  }

  /** Returns why the device is not connected and idle, or "" if it is. */
  async getBusyReason(): Promise<string> {
    if (await this.page.locator(".connectivity-notice").count()) return "it shows the connectivity notice";
    if ((await this.listStoredTaps()).some(({ status }) => status === "waiting")) return "a tap is waiting";
    return this.link.pendingCallCount > 0 ? "a call is pending" : "";
  }
}
