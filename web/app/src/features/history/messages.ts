import { addSubjectParticle } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    history: "History",
    taskLinksLabel: "Calendar for each task",
    deleted: "Deleted",
    feed: "Everything that happened",
    emptyTitle: "No history yet",
    emptyBody: "Every tap, skip and undo will be listed here, and each task gets a calendar of its own.",
    undoDescription: (name: string, whose: string | undefined) =>
      whose ? `${name} undid ${whose}'s check` : `${name} undid a tap before it arrived`,
    undone: "Undone",
    export: "Download",
    exportTitle: "Download the history",
    exportBody: "A CSV file of every tap and undo, with the group's local times. It opens in Excel.",
    exportSubmit: "Download CSV",
    from: "From",
    to: "To",
    previousMonth: "Previous month",
    nextMonth: "Next month",
    states: {
      done: "Done",
      doubled: "Done twice",
      skipped: "Skipped",
      missed: "Missed",
      paused: "Paused",
      open: "Open",
    },
    noEntries: "Nothing is on record for this day.",
    logCheck: "Log it",
    edit: "Edit",
    plotTitle: "Time of day",
    plotEmpty: "Nothing was done this month.",
    plotSummary: (count: number, earliest: string, latest: string) =>
      count === 1 ? `Done once, at ${earliest}.` : `Done ${count} times, between ${earliest} and ${latest}.`,
  },
  ko: {
    history: "기록",
    taskLinksLabel: "할 일별 달력",
    deleted: "삭제됨",
    feed: "모든 활동",
    emptyTitle: "아직 기록이 없어요",
    emptyBody: "체크하고 건너뛰고 되돌린 일이 모두 여기에 쌓여요. 할 일마다 달력도 생겨요.",
    undoDescription: (name, whose) =>
      whose
        ? `${addSubjectParticle(name)} ${whose}의 체크를 되돌렸어요`
        : `${addSubjectParticle(name)} 전송 전인 체크를 되돌렸어요`,
    undone: "되돌림",
    export: "내려받기",
    exportTitle: "기록 내려받기",
    exportBody: "모든 체크와 되돌리기를 그룹 시간대 기준의 CSV 파일로 받아요. Excel에서 바로 열려요.",
    exportSubmit: "CSV 내려받기",
    from: "시작일",
    to: "종료일",
    previousMonth: "이전 달",
    nextMonth: "다음 달",
    states: {
      done: "완료",
      doubled: "중복",
      skipped: "건너뜀",
      missed: "놓침",
      paused: "쉬는 중",
      open: "할 차례",
    },
    noEntries: "이날은 기록이 없어요.",
    logCheck: "기록 남기기",
    edit: "수정",
    plotTitle: "몇 시에 했나요",
    plotEmpty: "이달에는 한 기록이 없어요.",
    plotSummary: (count, earliest, latest) =>
      count === 1 ? `${earliest}에 한 번 했어요.` : `${earliest}부터 ${latest} 사이에 ${count}번 했어요.`,
  },
});
