import type { FullResult, Reporter, TestCase, TestResult } from "@playwright/test/reporter";

/** Prints the attached metrics to stdout as one JSON object, and all other output to stderr. */
export default class MetricsReporter implements Reporter {
  readonly #metrics: Record<string, unknown> = {};

  onTestEnd(test: TestCase, { attachments, errors, status }: TestResult) {
    console.error(`${status}: ${test.title}`, ...errors.map(({ stack }) => stack));
    for (const { name, body, contentType } of attachments) {
      if (contentType === "application/json") this.#metrics[name] = JSON.parse(String(body));
    }
  }

  onError({ stack }: { stack?: string }) {
    console.error(stack);
  }

  onEnd({ status }: FullResult) {
    if (status === "passed") console.log(JSON.stringify(this.#metrics, null, 2));
  }

  printsToStdio() {
    return true;
  }
}
