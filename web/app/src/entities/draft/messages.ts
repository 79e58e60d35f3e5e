import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    saveLocally: "Save locally",
    copy: "Copy the text",
    copied: "Copied",
    copyFailed: "Couldn't copy",
    discardTitle: "Discard your changes?",
    discardBody: "What you haven't saved will be gone, on all your devices.",
    discard: "Discard",
    unsavedDraftTitle: (title: string) => `Unsaved draft of “${title}”`,
    notFoundBody: "It was deleted, or you no longer have access to it.",
  },
  ko: {
    saveLocally: "로컬에 저장",
    copy: "글 복사",
    copied: "복사했어요",
    copyFailed: "복사하지 못했어요",
    discardTitle: "고친 내용을 버릴까요?",
    discardBody: "저장하지 않은 내용이 내 모든 기기에서 사라져요.",
    discard: "버리기",
    unsavedDraftTitle: (title) => `‘${title}’에 저장하지 않은 글`,
    notFoundBody: "삭제되었거나 볼 수 있는 권한이 없어요.",
  },
});
