import { expect } from "@playwright/test";
import { type Person, signIn } from "../../support/accounts.ts";
import type { Devices } from "../../support/fixtures.ts";
import { waitForServiceWorker } from "../../support/page.ts";
import { EmulatorClock } from "./clock.ts";
import { Device } from "./device.ts";

/** Includes the longest retry delay of the tap queue. */
const IDLE_TIMEOUT_MS = 70_000;

/** The devices and the clock of one sequence. */
export class Simulation {
  readonly clock = new EmulatorClock();
  readonly devices: Device[] = [];
  readonly #deviceFactory: Devices;

  constructor(deviceFactory: Devices) {
    this.#deviceFactory = deviceFactory;
  }

  /** Signs `person` in on a new device, in English, and waits until the app can reload offline. */
  async addDevice(person: Person, path: string): Promise<Device> {
    const { page, link } = await this.#deviceFactory.openLinked({ locale: "en-US" });
    const device = new Device(person, page, link);
    this.devices.push(device);
    await page.clock.setSystemTime(this.clock.getTime());
    await page.goto(path);
    await signIn(page, person);
    await waitForServiceWorker(page);
    return device;
  }

  /** Sets the clocks of the server and of every device. No timer fires early, as when a device sleeps. */
  async setTime(instant: number) {
    // A response between the two changes would give the device a wrong clock offset.
    const linkStates = this.devices.map(({ link }) => link.state);
    for (const { link } of this.devices) if (link.state !== "reset") link.setState("hang");
    this.clock.setTime(instant);
    await Promise.all(this.devices.map(({ page }) => page.clock.setSystemTime(this.clock.getTime())));
    for (const [index, { link }] of this.devices.entries()) link.setState(linkStates[index]);
    await Promise.all(this.devices.map((device) => device.resumePage()));
  }

  /** Restores every link, and waits until every device is connected and idle. */
  async waitUntilIdle() {
    for (const device of this.devices) {
      if (device.networkState === "up") continue;
      await device.setNetworkState("up");
      await device.resumePage();
    }
    for (const device of this.devices) await this.waitForDevice(device);
  }

  /** Waits until `device`, whose link is up, is connected and idle. */
  async waitForDevice(device: Device) {
    const options = { message: `${device.person.name}'s device is idle`, timeout: IDLE_TIMEOUT_MS };
    await expect.poll(() => device.getBusyReason(), { ...options, intervals: [50, 100, 250] }).toBe("");
  }
}
