import { addHonorific } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    revisions: "Versions",
    document: "Document",
    version: (version: number) => `Version ${version}`,
    current: "Current",
    retention: (count: number) =>
      `The last ${count} versions are kept. Going back saves the old text as a new version.`,
    show: "Show",
    wholeText: "The whole text",
    changesBetween: (older: number, newer: number) => `Changes from version ${older} to ${newer}`,
    sameText: "The text is the same in both versions.",
    added: "Added:",
    removed: "Removed:",
    moreChanges: "Show more changes",
    revert: "Go back to this version",
    lockedByOther: (name: string) => `${name} is editing. You can go back when they have finished.`,
    lockedBySelf: "You're still editing this document. Save or cancel that edit first.",
    newerVersion: "A newer version was just saved. Check it, then try again.",
  },
  ko: {
    revisions: "버전 기록",
    document: "문서",
    version: (version) => `버전 ${version}`,
    current: "현재",
    retention: (count) => `최근 버전 ${count}개를 보관해요. 되돌리면 예전 글이 새 버전으로 저장돼요.`,
    show: "보기",
    wholeText: "전체 내용",
    changesBetween: (older, newer) => `버전 ${older} → ${newer}에서 바뀐 내용`,
    sameText: "두 버전의 내용이 같아요.",
    added: "추가:",
    removed: "삭제:",
    moreChanges: "바뀐 내용 더 보기",
    revert: "이 버전으로 되돌리기",
    lockedByOther: (name) => `${addHonorific(name)}이 편집 중이에요. 편집이 끝나면 되돌릴 수 있어요.`,
    lockedBySelf: "이 문서를 아직 편집 중이에요. 먼저 저장하거나 취소해 주세요.",
    newerVersion: "방금 새 버전이 저장됐어요. 확인한 뒤에 다시 시도해 주세요.",
  },
});
