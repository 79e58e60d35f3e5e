import { expect, test } from "vitest";
import { buildApp, measureScriptBytes } from "../support/build.ts";

const production = buildApp("build");
const emulator = buildApp("build:emulator");
const containsText = (files: Map<string, string>, text: string) =>
  [...files.values()].some((content) => content.includes(text));

test.each([
  "/emulators.json",
  "demo-password",
  "@demo.example",
  "dibs-demo-race",
  ".personas",
  "주말 여행 계획",
])("%s is in the emulator's build and not in production's", (marker) => {
  expect([containsText(emulator, marker), containsText(production, marker)]).toEqual([true, false]);
});

test("production takes its configuration from Hosting", () => {
  expect(containsText(production, "/__/firebase/init.json")).toBe(true);
});

test("the first load is at most 150 kB of gzipped JavaScript", () => {
  expect(measureScriptBytes(production).firstLoad).toBeLessThanOrEqual(150_000);
});

test("every icon of the web app manifest is in the build", () => {
  const { icons } = JSON.parse(production.get("/manifest.webmanifest")!);
  expect([...production.keys()]).toEqual(expect.arrayContaining(icons.map(({ src }) => src)));
});

test("the service worker precaches every file", () => {
  const missing = [...production.keys()].filter(
    (path) => path !== "/sw.js" && !production.get("/sw.js")!.includes(`"${path.slice(1)}"`),
  );
  expect(missing).toEqual([]);
});
