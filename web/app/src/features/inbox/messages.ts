import { addSubjectParticle } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    inbox: "Inbox",
    markAllRead: "Mark all read",
    unread: "Unread",
    emptyTitle: "All quiet",
    emptyBody:
      "You'll hear here when someone does a task, when one is due, and when a document you're waiting for is free.",
    settings: "Notification settings",
    unknownMember: "Someone",
    notificationBodies: {
      lock_free: () => "You can edit it now",
      lock_wanted: (who: string) => `${who} is waiting to edit`,
      lock_taken: (who: string) => `${who} took over editing`,
      document_deleted: (who: string) => `${who} moved it to the trash`,
      task_checked: (who: string, time: string) => `${who} did it · ${time}`,
      task_skipped: (who: string, time: string) => `${who} skipped it · ${time}`,
      task_reopened: (who: string) => `${who} undid the check. It still needs doing`,
      possible_double: (who: string, time: string) => `Maybe done twice: ${who} did it too · ${time}`,
      too_close: (who: string, time: string) => `${who} did it very close to another time · ${time}`,
      task_due: () => "Nobody has done it yet",
    },
  },
  ko: {
    inbox: "알림",
    markAllRead: "모두 읽음",
    unread: "읽지 않음",
    emptyTitle: "아직 조용해요",
    emptyBody:
      "누군가 할 일을 했을 때, 할 시간이 됐을 때, 기다리던 문서의 편집이 끝났을 때 여기에서 알려 드려요.",
    settings: "알림 설정",
    unknownMember: "누군가",
    notificationBodies: {
      lock_free: () => "이제 편집할 수 있어요",
      lock_wanted: (who) => `${addSubjectParticle(who)} 편집을 기다리고 있어요`,
      lock_taken: (who) => `${addSubjectParticle(who)} 편집을 가져갔어요`,
      document_deleted: (who) => `${addSubjectParticle(who)} 휴지통으로 옮겼어요`,
      task_checked: (who, time) => `${addSubjectParticle(who)} 했어요 · ${time}`,
      task_skipped: (who, time) => `${addSubjectParticle(who)} 건너뛰었어요 · ${time}`,
      task_reopened: (who) => `${addSubjectParticle(who)} 체크를 취소했어요. 아직 해야 해요`,
      possible_double: (who, time) => `두 번 했을 수 있어요. ${addSubjectParticle(who)} 또 했어요 · ${time}`,
      too_close: (who, time) => `간격이 너무 짧아요. ${addSubjectParticle(who)} 했어요 · ${time}`,
      task_due: () => "아직 아무도 안 했어요",
    },
  },
});
