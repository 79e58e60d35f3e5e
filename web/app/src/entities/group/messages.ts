import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    download: (group: string) => `Download ${group}`,
    preparingDownload: "Preparing the download…",
    rename: "Change your name",
    memberName: "Your name in the group",
    renameHint: "Earlier records keep the name that you had then.",
  },
  ko: {
    download: (group) => `${group} 내려받기`,
    preparingDownload: "파일을 준비하고 있어요…",
    rename: "내 이름 바꾸기",
    memberName: "그룹에서 쓸 내 이름",
    renameHint: "지난 기록에는 그때 쓰던 이름이 그대로 남아요.",
  },
});
