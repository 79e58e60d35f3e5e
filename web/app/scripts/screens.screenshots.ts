/** Captures every screen of every tour in `test-results/screens`. */
import { PHONE_VIEWPORT, test } from "../tests/support/fixtures.ts";
import { runTour, TOUR_NAMES } from "../tests/support/tour.ts";

const VIEWPORTS = { phone: PHONE_VIEWPORT, desktop: { width: 1200, height: 780 } };

for (const tourName of TOUR_NAMES) {
  for (const language of ["ko", "en"] as const) {
    for (const [size, viewport] of Object.entries(VIEWPORTS)) {
      test(`${tourName} ${language} ${size}`, async ({ devices }) => {
        await runTour(tourName, devices, language, { viewport }, async (screenName, page) => {
          for (const colorScheme of ["dark", "light"] as const) {
            await page.emulateMedia({ colorScheme });
            await page.screenshot({
              path: `test-results/screens/${language}-${size}-${colorScheme}/${screenName}.png`,
            });
          }
        });
      });
    }
  }
}
