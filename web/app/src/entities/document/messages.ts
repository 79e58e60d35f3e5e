import { addHonorific } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    emptyContent: "Nothing here yet. Press Edit to start.",
    editingByOther: (name: string) => `${name} is editing`,
    mergeTitle: "You both changed these parts",
    mergeBody: "Everything else is already merged. Choose what to keep.",
    mine: "Mine",
    theirs: "Saved version",
    both: "Both",
    resolutionLabel: (number: number) => `Keep for part ${number}`,
    removed: "(removed)",
    applyMerge: "Use these",
    deleteTitle: (title: string) => `Delete “${title}”?`,
    deleteBody: "It will be gone for everyone, and can't be brought back.",
    revisions: "Versions",
  },
  ko: {
    emptyContent: "아직 내용이 없어요. 편집을 눌러 시작해 보세요.",
    editingByOther: (name) => `${addHonorific(name)}이 편집 중`,
    mergeTitle: "같은 곳을 서로 고쳤어요",
    mergeBody: "나머지는 이미 합쳐 두었어요. 무엇을 남길지 골라 주세요.",
    mine: "내 글",
    theirs: "저장된 글",
    both: "둘 다",
    resolutionLabel: (number) => `남길 글 ${number}`,
    removed: "(지움)",
    applyMerge: "이대로 합치기",
    deleteTitle: (title) => `‘${title}’ 문서를 삭제할까요?`,
    deleteBody: "모든 멤버에게서 사라지고 되돌릴 수 없어요.",
    revisions: "버전 기록",
  },
});
