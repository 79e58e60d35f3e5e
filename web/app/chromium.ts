import { chromium } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

const EXECUTABLE_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function listPathCandidates(name: string): string[] {
  return (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name));
}

function findInstalledChromium(): string | undefined {
  return [...EXECUTABLE_NAMES.flatMap(listPathCandidates), chromium.executablePath()].find((path) =>
    existsSync(path),
  );
}

function runCommand(command: string, ...args: string[]): void {
  // Write to stderr, because the benchmark's stdout is parsed as JSON.
  spawnSync(command, args, {
    stdio: ["ignore", 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
}

/** Returns `DIBS_CHROMIUM` or the path of an installed Chromium, installing one if necessary. */
export function findChromium(): string {
  if (process.env.DIBS_CHROMIUM) return process.env.DIBS_CHROMIUM;
  if (!findInstalledChromium() && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    runCommand("apt-get", "update");
    runCommand(
      "apt-get",
      "install",
      "--yes",
      "--no-install-recommends",
      "chromium",
      "fonts-noto-cjk",
      "fonts-noto-color-emoji",
    );
  }
  if (!findInstalledChromium()) {
    runCommand(
      process.execPath,
      createRequire(import.meta.url).resolve("@playwright/test/cli"),
      "install",
      "--no-shell",
      "chromium",
    );
  }
  const executablePath = findInstalledChromium();
  if (!executablePath)
    throw new Error(
      "Chromium was not found and could not be installed. Set DIBS_CHROMIUM to its executable path.",
    );
  return executablePath;
}

/** Prefers the headless shell, which needs half the CPU time per page but cannot display notifications. */
export function findLightChromium(): string {
  const shell = listPathCandidates("chromium-headless-shell").find((path) => existsSync(path));
  return process.env.DIBS_CHROMIUM || shell || findChromium();
}
