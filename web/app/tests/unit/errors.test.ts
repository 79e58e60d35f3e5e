import { DibsError } from "@dibs/client";
import { FirebaseError } from "firebase/app";
import { expect, test } from "vitest";
import { describeError, getErrorField } from "../../src/lib/errors/describeError.ts";
import { ERROR_MESSAGES } from "../../src/lib/errors/messages.ts";
import { IdempotentCreate } from "../../src/lib/useIdempotentCreate.ts";

const createInvalidError = (message: string) => new DibsError(message, "invalid", true);
const { ko } = ERROR_MESSAGES;

test.each([
  [createInvalidError("title: must not be blank"), ko.blank],
  [createInvalidError("note: must be at most 1,000 characters"), ko.tooLong("1,000")],
  [createInvalidError("groupId: already has 200 tasks"), ko.tooManyTasks("200")],
  [createInvalidError("requestId: a1 was already used with different arguments"), ko.alreadySaved],
  [createInvalidError("shard: is not a known argument"), ko.invalid],
  [new DibsError("Daily quota.", "failed", false, "RESOURCE_EXHAUSTED"), ko.quotaExceeded],
  [new DibsError("createTask timed out after 20000 ms.", "timeout"), ko.timeout],
  [new FirebaseError("auth/network-request-failed", "Firebase: Error"), ko.unreachable],
  [new FirebaseError("auth/internal-error", "Firebase: Error"), ko.failed],
  [new TypeError("Failed to fetch"), ko.unreachable],
  [new DOMException("The quota has been exceeded.", "QuotaExceededError"), ko.storageFull],
  ["a thrown string", ko.failed],
])("%s is described without its original text", (error, expected) => {
  expect(describeError("ko", error)).toBe(expected);
});

test("only an invalid error names a field", () => {
  expect(getErrorField(createInvalidError("schedule.slots.1: must be a time"))).toBe("schedule.slots.1");
  expect(getErrorField(new DibsError("TypeError: Failed to fetch", "unreachable"))).toBeUndefined();
});

type Fault = "request lost" | "response lost" | "none";

/** Simulates the server's `requestId` handling. Each request consumes one of `faults`. */
function createServer(faults: Fault[]) {
  const records: { title: string }[] = [];
  const originalTitles = new Map<string | undefined, string>();
  async function handleRequest<Result>(handler: () => Result) {
    const fault = faults.shift() ?? "none";
    if (fault === "request lost") throw new DibsError("", "unreachable");
    const result = await Promise.try(handler).finally(() => {
      if (fault === "response lost") throw new DibsError("", "timeout");
    });
    return result;
  }
  return {
    records,
    create: ({ title, requestId }: { title: string; requestId?: string }) =>
      handleRequest(() => {
        if (!originalTitles.has(requestId)) records.push({ title });
        else if (originalTitles.get(requestId) !== title) throw createInvalidError("requestId: was used");
        originalTitles.set(requestId, title);
        return records.at(-1)!;
      }),
    update: (record: { title: string }, { title }: { title: string }) =>
      handleRequest(() => (record.title = title)),
  };
}

test("after any 5 network faults, resubmitting leaves one record with the last submitted title", async () => {
  const faultKinds: Fault[] = ["request lost", "response lost", "none"];
  for (let sequence = 0; sequence < 3 ** 5; sequence++) {
    const faults = [...sequence.toString(3).padStart(5, "0")].map((digit) => faultKinds[Number(digit)]);
    const server = createServer([...faults]);
    const idempotentCreate = new IdempotentCreate<{ title: string }, { title: string }>();
    let acceptedTitle;
    for (const title of "ABACBA") {
      acceptedTitle = await idempotentCreate.submit({ title }, server).then(
        () => title,
        () => undefined,
      );
      if (acceptedTitle) break;
    }
    expect(server.records, faults.join()).toEqual([{ title: acceptedTitle }]);
  }
});
