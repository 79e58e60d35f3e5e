import { addHonorific } from "@/lib/i18n/korean";
import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    documents: "Documents",
    newDocument: "New",
    newTitle: "New document",
    renameConflict:
      "It was already created with the earlier title, and someone is editing it. Rename it when they finish.",
    create: "Create",
    title: "Title",
    search: "Search titles and text",
    searching: "Searching the documents…",
    resultCount: (count: number) =>
      count === 0
        ? "No document matches."
        : count === 1
          ? "1 document matches."
          : `${count} documents match.`,
    incomplete: (count: number) =>
      `Results may be missing: the latest text of ${count === 1 ? "1 document" : `${count} documents`} couldn't be loaded.`,
    moreResults: "Show more",
    trash: "Trash",
    deleted: (title: string) => `“${title}” was moved to the trash.`,
    undo: "Undo",
    emptyTitle: "Write without stepping on toes",
    emptyBody:
      "One person edits a document at a time. Everyone else sees who, and reads each save as it lands.",
    createFirst: "Make the first document",
    updated: (name: string, relativeTime: string) => `${name} · ${relativeTime}`,
    editingByOther: (name: string) => `${name} is editing`,
    editingBySelf: "You're editing",
    hasDraft: "Unsaved draft",
  },
  ko: {
    documents: "문서",
    newDocument: "새 문서",
    newTitle: "새 문서",
    renameConflict:
      "이전 제목으로 이미 만들어졌고, 다른 사람이 편집 중이에요. 편집이 끝나면 제목을 바꿔 주세요.",
    create: "만들기",
    title: "제목",
    search: "제목과 내용에서 찾기",
    searching: "문서에서 찾는 중…",
    resultCount: (count) => (count === 0 ? "맞는 문서가 없어요." : `문서 ${count}개를 찾았어요.`),
    incomplete: (count) => `문서 ${count}개의 최신 내용을 불러오지 못해서 빠진 결과가 있을 수 있어요.`,
    moreResults: "더 보기",
    trash: "휴지통",
    deleted: (title) => `‘${title}’ 문서를 휴지통으로 옮겼어요.`,
    undo: "삭제 취소",
    emptyTitle: "덮어쓸 걱정 없이 함께 써요",
    emptyBody:
      "문서는 한 번에 한 사람만 편집해요. 다른 사람에게는 누가 편집 중인지 보이고, 저장하면 바로 반영돼요.",
    createFirst: "첫 문서 만들기",
    updated: (name, relativeTime) => `${name} · ${relativeTime}`,
    editingByOther: (name) => `${addHonorific(name)}이 편집 중`,
    editingBySelf: "내가 편집 중",
    hasDraft: "쓰던 글 있음",
  },
});
