import { type Page, test } from "@playwright/test";

export function reportMetrics(name: string, metrics: object) {
  return test.info().attach(name, { body: JSON.stringify(metrics), contentType: "application/json" });
}

export function getPercentile(samples: number[], quantile: number): number {
  return Math.round(samples.toSorted((a, b) => a - b)[Math.ceil(quantile * samples.length) - 1] * 10) / 10;
}

export const summarizeSamples = (samples: number[]) => ({
  p50Ms: getPercentile(samples, 0.5),
  p95Ms: getPercentile(samples, 0.95),
  samples: samples.length,
});

/** Returns the epoch time at which the first frame containing `selector` was painted. */
export function waitForPaint(page: Page, selector: string): Promise<number> {
  return page.evaluate(async (selector) => {
    const deadline = performance.now() + 60_000;
    do {
      if (performance.now() > deadline) throw new Error(`No element matched ${selector} within 60 seconds.`);
      await new Promise(requestAnimationFrame);
    } while (!document.querySelector(selector));
    // Animation callbacks run before their frame's layout and paint, and a task from one runs after.
    await scheduler.postTask(() => {}, { priority: "user-blocking" });
    return performance.timeOrigin + performance.now();
  }, selector);
}

/** Returns the epoch time of the next event of `type`. */
export function waitForEventTime(page: Page, type: string): Promise<number> {
  return page.evaluate(
    (type) =>
      new Promise<number>((resolve) =>
        addEventListener(type, (event) => resolve(performance.timeOrigin + event.timeStamp), { once: true }),
      ),
    type,
  );
}

/** Counts the bytes of the fetch and XHR responses that start after this call. */
export async function startByteCounter(page: Page) {
  const network = await page.context().newCDPSession(page);
  const requestIds = new Set<string>();
  let bytes = 0;
  network.on(
    "Network.responseReceived",
    ({ requestId, type }) => ["Fetch", "XHR"].includes(type) && requestIds.add(requestId),
  );
  network.on(
    "Network.dataReceived",
    ({ requestId, dataLength }) => (bytes += requestIds.has(requestId) ? dataLength : 0),
  );
  await network.send("Network.enable");
  return { getBytes: () => bytes, stop: () => network.detach() };
}
