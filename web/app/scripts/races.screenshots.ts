/** Captures the README's screenshots by running each race on two phone-sized pages. */
import type { Page } from "@playwright/test";
import { DOCUMENT_SAMPLES } from "../src/features/demo/samples/documents.ts";
import { GROUP_SAMPLES } from "../src/features/demo/samples/groups.ts";
import { TASK_SAMPLES } from "../src/features/demo/samples/tasks.ts";
import { createDocument } from "../tests/support/documents.ts";
import { type Devices, test } from "../tests/support/fixtures.ts";
import { createFamily } from "../tests/support/groups.ts";
import { getButton, synchronizeRequests } from "../tests/support/page.ts";
import { createTask, getTapButton, getTaskCard } from "../tests/support/tasks.ts";

const PHONE_OPTIONS = { viewport: { width: 390, height: 680 }, deviceScaleFactor: 1.5 };
const { family: familyName, names, team, teamNames } = GROUP_SAMPLES.ko;
const tasks = TASK_SAMPLES.ko;
const { plan } = DOCUMENT_SAMPLES.ko;

async function captureSideBySide(devices: Devices, pages: Page[], file: string) {
  const screenshots = await Promise.all(pages.map((page) => page.screenshot()));
  const frame = await devices.openBlank({ ...PHONE_OPTIONS, viewport: { width: 900, height: 780 } });
  await frame.setContent(`
    <style>
      div { display: inline-flex; gap: 16px; padding: 4px }
      img { width: ${PHONE_OPTIONS.viewport.width}px; border: 1px solid #b9ada0; border-radius: 22px }
    </style>
    <div>${screenshots.map((screenshot) => `<img src="data:image/png;base64,${screenshot.toString("base64")}">`).join("")}</div>`);
  await frame.locator("div").screenshot({ path: `../../docs/images/${file}`, omitBackground: true });
}

test("races: the lock", async ({ devices }) => {
  const family = await createFamily({ name: team, names: Object.values(teamNames) });
  const { path } = await createDocument(family, plan.content, plan.title);
  const pages = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, path, PHONE_OPTIONS)),
  );
  await synchronizeRequests(pages, "acquireLock");
  await Promise.all(pages.map((page) => getButton(page, "✏️ 편집").click()));
  await Promise.all(pages.map((page) => page.locator("textarea, .banner:has-text('먼저')").waitFor()));
  await captureSideBySide(devices, pages, "race-lock.png");
});

test("races: the check", async ({ devices }) => {
  const family = await createFamily({ name: familyName, names: Object.values(names), hour: 19 });
  await createTask(family, tasks.dog);
  await createTask(family, tasks.plants, { schedule: { repeat: "weekly" } });
  const pages = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, family.todayPath, PHONE_OPTIONS)),
  );
  await synchronizeRequests(pages, "checkTask");
  await Promise.all(pages.map((page) => getTapButton(page, tasks.dog).click()));
  await Promise.any(pages.map((page) => page.locator("[data-kind=lost]").waitFor()));
  await Promise.all(
    pages.map((page) =>
      getTaskCard(page, tasks.dog).locator(".pending-badge").waitFor({ state: "detached" }),
    ),
  );
  await captureSideBySide(devices, pages, "race-check.png");
});
