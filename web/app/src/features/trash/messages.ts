import { addHonorific } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    trash: "Trash",
    documents: "Documents",
    emptyTitle: "The trash is empty",
    retention: (days: number) =>
      `Any member can restore a deleted document, with its versions, for ${days} days.`,
    deletedBy: (name: string, relativeTime: string) => `Deleted by ${name} · ${relativeTime}`,
    keptUntil: (day: string) => `Kept until ${day}`,
    restore: "Restore",
    restored: (title: string) => `“${title}” was restored.`,
    open: "Open",
    purge: "Delete for good",
    purgeTitle: (title: string) => `Delete “${title}” for good?`,
    purgeBody: "The document and all its versions will be gone for everyone, and can't be brought back.",
  },
  ko: {
    trash: "휴지통",
    documents: "문서",
    emptyTitle: "휴지통이 비어 있어요",
    retention: (days) => `삭제한 문서는 ${days}일 동안 멤버 누구나 버전 기록과 함께 되살릴 수 있어요.`,
    deletedBy: (name, relativeTime) => `${addHonorific(name)}이 삭제 · ${relativeTime}`,
    keptUntil: (day) => `${day}까지 보관`,
    restore: "되살리기",
    restored: (title) => `‘${title}’ 문서를 되살렸어요.`,
    open: "열기",
    purge: "영구 삭제",
    purgeTitle: (title) => `‘${title}’ 문서를 영구 삭제할까요?`,
    purgeBody: "문서와 버전 기록이 모든 멤버에게서 사라지고 되돌릴 수 없어요.",
  },
});
