import { defineMessages } from "@/lib/i18n/language";

export const useReportMessages = defineMessages({
  en: {
    title: "Report",
    scope: "Report on",
    chooseScope: "Choose…",
    allTasksOf: (subject: string) => `${subject} · all tasks`,
    incompleteRange: "Enter both dates.",
    reversedRange: "The end can't be before the start. Choose a later date.",
    rangeTooLong: "A report covers up to a year. Choose a shorter range.",
    print: "Print",
    provenance: (groupName: string, time: string, timeZone: string) =>
      `Recorded by ${groupName} in Dibs, as of ${time}. Times are in ${timeZone} unless marked.`,
    currentSchedule: (schedule: string) => `Current schedule: ${schedule}`,
    counts: { given: "Given", late: "Late", doubled: "Doubled", missed: "Missed", skipped: "Skipped" },
    noEntries: "Nothing is on record for these dates.",
    calendar: "Calendar",
    doses: "Each dose",
    columns: ["Date (due)", "Status", "Time", "Who", "Note"],
    definitions:
      "Given counts every dose, late and repeated ones too. Doubled counts the due times that got more than one dose. Skipped means left out on purpose.",
  },
  ko: {
    title: "보고서",
    scope: "대상",
    chooseScope: "선택해 주세요",
    allTasksOf: (subject) => `${subject} · 모든 할 일`,
    incompleteRange: "시작일과 종료일을 모두 입력해 주세요.",
    reversedRange: "종료일이 시작일보다 빨라요. 더 늦은 날짜를 골라 주세요.",
    rangeTooLong: "보고서는 1년까지 만들 수 있어요. 기간을 줄여 주세요.",
    print: "인쇄",
    provenance: (groupName, time, timeZone) =>
      `${groupName}의 Dibs 기록, ${time} 작성. 따로 표시하지 않은 시각은 ${timeZone} 기준이에요.`,
    currentSchedule: (schedule) => `현재 일정: ${schedule}`,
    counts: { given: "준 횟수", late: "늦음", doubled: "중복", missed: "놓침", skipped: "건너뜀" },
    noEntries: "이 기간에는 기록이 없어요.",
    calendar: "달력",
    doses: "회차별 기록",
    columns: ["날짜 (차례)", "상태", "시각", "한 사람", "메모"],
    definitions:
      "준 횟수에는 늦게 준 것과 중복해서 준 것도 들어가요. 중복은 두 번 이상 준 차례의 수이고, 건너뜀은 일부러 주지 않은 차례예요.",
  },
});
