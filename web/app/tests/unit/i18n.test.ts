import { expect, test } from "vitest";
import { getZoneFormat } from "../../src/lib/i18n/format.ts";
import { addHonorific, addSubjectParticle } from "../../src/lib/i18n/korean.ts";

test.each([
  ["아빠", "아빠가"],
  ["삼촌", "삼촌이"],
  ["삼촌".normalize("NFD"), `${"삼촌".normalize("NFD")}이`],
  ["Alex", "Alex님이"],
  ["막내🐶", "막내🐶님이"],
])("%s gets the correct subject particle", (name, expected) => {
  expect(addSubjectParticle(name)).toBe(expected);
});

test("the honorific 님 is not duplicated", () => {
  expect(["김철수", "팀장님"].map(addHonorific)).toEqual(["김철수님", "팀장님"]);
});

test.each([
  ["Asia/Seoul", "2027-01-04T00:05", "2027-01-03T15:05Z"],
  ["Europe/Berlin", "2026-10-25T01:30", "2026-10-24T23:30Z"],
  ["Europe/Berlin", "2026-10-25T03:30", "2026-10-25T02:30Z"],
  ["America/New_York", "2027-03-14T03:30", "2027-03-14T07:30Z"],
])("in %s, %s is parsed and formatted as the same instant", (zone, localDateTime, instant) => {
  const format = getZoneFormat("ko", zone);
  expect(format.parseLocalDateTime(localDateTime)).toBe(Date.parse(instant));
  expect(format.localDateTime(Date.parse(instant))).toBe(localDateTime);
});
