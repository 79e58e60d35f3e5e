import { expect, test, vi } from "vitest";
import { describeSchedule } from "../../src/entities/task/describe.ts";
import { isValidDate } from "../../src/features/history/dates.ts";
import { fetchHistory } from "../../src/features/history/fetchHistory.ts";

test("fetchHistory follows the cursor, joins the entries and adds up the counts", async () => {
  const call = vi
    .fn()
    .mockResolvedValueOnce({ entries: ["a"], counts: { given: 1, missed: 2 }, cursor: "second" })
    .mockResolvedValueOnce({ entries: ["b"], counts: { given: 10, missed: 0 }, cursor: "third" })
    .mockResolvedValueOnce({ entries: ["c"], counts: { given: 100, missed: 3 }, cursor: null });
  const history = await fetchHistory(call, "task", { from: "2027-01-01", to: "2027-12-31" });
  expect(history).toEqual({ entries: ["a", "b", "c"], counts: { given: 111, missed: 5 }, cursor: null });
  expect(call.mock.calls.map(([, args]) => args.cursor)).toEqual([undefined, "second", "third"]);
});

test("a date in a link must exist", () => {
  expect(["2028-02-29", "2027-02-29", "2027-13-01", "0002-01-01", ""].filter(isValidDate)).toEqual([
    "2028-02-29",
  ]);
});

test.each<[Parameters<typeof describeSchedule>[1], string, string]>([
  [{ repeat: "weekly", every: 2 }, "Every 2 weeks", "2주마다"],
  [{ repeat: "monthly", every: 12 }, "Yearly", "매년"],
  [
    { repeat: "monthly", every: 1, weekOfMonth: 2, weekday: 6 },
    "Monthly, the second Saturday",
    "매달 둘째 토요일",
  ],
  [
    { repeat: "monthly", every: 3, weekOfMonth: -1, weekday: 7 },
    "Every 3 months, the last Sunday",
    "3개월마다 마지막 일요일",
  ],
  [
    { repeat: "daily", every: 30, anchor: "completion" },
    "30 days after the last time",
    "마지막으로 한 날부터 30일 뒤",
  ],
  [
    { repeat: "daily", every: 1, cycle: { onDays: 7, offDays: 7 }, weekdays: [1, 3] },
    "7 days on, 7 off · Mon Wed",
    "7일 하고 7일 쉬기 · 월 수",
  ],
  [
    { repeat: "as_needed", every: 1, maxPerDay: 3 },
    "As needed, at most 3 in 24 hours",
    "필요할 때, 24시간에 3번까지",
  ],
])("%j is described in both languages", (schedule, english, korean) => {
  expect([describeSchedule("en", schedule), describeSchedule("ko", schedule)]).toEqual([english, korean]);
});
