/** Runs the tours in `tests/tours`, which visit every screen for the accessibility test and the screenshots. */
import type { BrowserContextOptions, Page } from "@playwright/test";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { GROUP_SAMPLES } from "../../src/features/demo/samples/groups.ts";
import type { Language } from "../../src/lib/i18n/language.ts";
import type { Devices } from "./fixtures.ts";
import { createFamily } from "./groups.ts";
import { getButton } from "./page.ts";

type VisitScreen = (screenName: string, page: Page) => Promise<unknown>;

export type TourContext = Awaited<ReturnType<typeof createTourContext>>;

const TOUR_DIRECTORY = new URL("../tours/", import.meta.url);

export const TOUR_NAMES = readdirSync(TOUR_DIRECTORY).map((fileName) => basename(fileName, ".ts"));

/** Runs `tests/tours/{tourName}.ts` with a new group and a signed-out page. */
export async function runTour(tourName: string, ...args: Parameters<typeof createTourContext>) {
  const { visitScreens } = await import(new URL(`${tourName}.ts`, TOUR_DIRECTORY).href);
  await visitScreens(await createTourContext(...args));
}

async function createTourContext(
  devices: Devices,
  language: Language,
  options: BrowserContextOptions,
  onScreen: VisitScreen,
) {
  const localize = (en: string, ko: string) => (language === "en" ? en : ko);
  const { family: name, names } = GROUP_SAMPLES[language];
  const family = await createFamily({ name, names: [names.dad, names.mom], hour: 19 });
  const page = await devices.openBlank({ locale: localize("en-US", "ko-KR"), ...options });
  await page.goto(family.todayPath);

  /** Navigates to `path` if it is given, waits for `readySelector`, and reports the screen. */
  async function visitScreen(screenName: string, readySelector: string, path?: string) {
    if (path) await page.evaluate((url) => history.pushState(null, "", url), path);
    await page.locator(readySelector).first().waitFor();
    await onScreen(screenName, page);
  }
  return {
    page,
    family,
    language,
    localize,
    visitScreen,
    clickButton: (en: string, ko: string) => getButton(page, localize(en, ko)).last().click(),
    /** Reports the open dialog, and closes it. */
    async visitDialog(screenName: string, readySelector = "") {
      await visitScreen(screenName, `dialog ${readySelector}`);
      await page.keyboard.press("Escape");
    },
  };
}
