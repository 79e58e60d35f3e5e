import AxeBuilder from "@axe-core/playwright";
import { expect, PHONE_VIEWPORT, test } from "../support/fixtures.ts";
import { runTour, TOUR_NAMES } from "../support/tour.ts";

const VARIANTS = [
  { language: "ko", colorScheme: "light", viewport: { ...PHONE_VIEWPORT, width: 320 } },
  { language: "en", colorScheme: "dark", viewport: { width: 1200, height: 780 } },
] as const;

for (const tourName of TOUR_NAMES) {
  for (const { language, ...options } of VARIANTS) {
    test(`${tourName} screens pass axe and fit the viewport: ${language}, ${options.colorScheme}`, async ({
      devices,
    }) => {
      test.slow();
      await runTour(tourName, devices, language, options, async (screenName, page) => {
        // Every rule still runs; `resultTypes` only skips computing selectors for the nodes that pass.
        const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
        const { violations } = await axe.analyze();
        const findings = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        expect.soft(findings, screenName).toEqual([]);
        const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
        expect.soft(pageWidth, screenName).toBeLessThanOrEqual(options.viewport.width);
      });
    });
  }
}
