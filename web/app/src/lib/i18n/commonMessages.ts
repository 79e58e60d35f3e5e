import { defineMessages } from "./language";

export const useCommonMessages = defineMessages({
  en: {
    cancel: "Cancel",
    close: "Close",
    save: "Save",
    saved: "Saved.",
    delete: "Delete",
    loading: "Loading…",
    notCached: "This isn't on this device yet. Check your connection, and it will open by itself.",
    retry: "Try again",
    showMore: "Show older",
    you: "you",
    language: "Language",
    signOut: "Sign out",
  },
  ko: {
    cancel: "취소",
    close: "닫기",
    save: "저장",
    saved: "저장했어요.",
    delete: "삭제",
    loading: "불러오는 중…",
    notCached: "이 기기에 아직 저장되지 않은 내용이에요. 연결을 확인해 주세요. 연결되면 바로 열려요.",
    retry: "다시 시도",
    showMore: "이전 기록 더 보기",
    you: "나",
    language: "언어",
    signOut: "로그아웃",
  },
});
