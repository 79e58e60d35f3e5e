import { defineConfig } from "@playwright/test";
import { findChromium, findLightChromium } from "./chromium.ts";

if (!process.env.DIBS_HOSTING_HOST)
  throw new Error("DIBS_HOSTING_HOST is not set. Run the browser tests under `dibs exec --`.");

// Only loopback hosts resolve, whichever build is served.
const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];
// Without these flags Chromium emulates a GPU in software, which costs CPU time.
const NO_GPU_ARGS = ["--disable-gpu", "--disable-software-rasterizer"];
const headlessShell = {
  launchOptions: { executablePath: findLightChromium(), args: [...args, ...NO_GPU_ARGS] },
};

// These need the full browser, because the headless shell cannot display notifications.
const NOTIFICATION_SPECS = ["installed.spec.ts", "push.spec.ts"];

export default defineConfig({
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  // Includes a function's cold start.
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL: `http://${process.env.DIBS_HOSTING_HOST}`,
    actionTimeout: 20_000,
    launchOptions: { executablePath: findChromium(), args },
  },
  projects: [
    { name: "app", testDir: "tests/browser", testIgnore: NOTIFICATION_SPECS, use: headlessShell },
    { name: "installed", testDir: "tests/browser", testMatch: NOTIFICATION_SPECS },
    // Moves the emulators' clock, so it must not run at the same time as another project.
    { name: "model", testDir: "tests/model", testMatch: "*.model.ts", workers: 1, use: headlessShell },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", workers: 1, timeout: 600_000 },
    {
      name: "screenshots",
      testDir: "scripts",
      testMatch: "*.screenshots.ts",
      timeout: 180_000,
      use: headlessShell,
    },
  ],
});
