import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    account: "Your account",
    signedInAs: (email: string) => `Signed in as ${email}`,
    typeToConfirm: (text: string) => `To confirm, type “${text}”`,
    confirmationMismatch: "That doesn't match. Type the text in the quotation marks.",
    unsentTitle: "Before you sign out",
    waitingTap: "A tap that hasn't been sent. The others can't see it yet.",
    droppedTap: "A tap that wasn't recorded. You can log it from Today.",
    draft: "Text that you haven't saved.",
    uploadedDraft: "Text that you haven't saved. Your account has a copy, so you can continue on any device.",
    unsentHint:
      "What you keep stays on this device until you sign in here again. If other people use this device, erase it.",
    allSent: "Everything has been sent.",
    sendNow: "Send now",
    keepAndSignOut: "Keep and sign out",
    eraseAndSignOut: "Erase and sign out",
  },
  ko: {
    account: "내 계정",
    signedInAs: (email) => `로그인한 계정: ${email}`,
    typeToConfirm: (text) => `확인을 위해 “${text}” 입력`,
    confirmationMismatch: "일치하지 않아요. 따옴표 안의 내용을 입력해 주세요.",
    unsentTitle: "로그아웃하기 전에",
    waitingTap: "아직 보내지 못한 체크예요. 다른 멤버에게는 보이지 않아요.",
    droppedTap: "기록되지 않은 체크예요. 오늘 화면에서 기록할 수 있어요.",
    draft: "저장하지 않은 글이에요.",
    uploadedDraft: "저장하지 않은 글이에요. 계정에 사본이 있어서 다른 기기에서도 이어 쓸 수 있어요.",
    unsentHint:
      "남겨 두면 다시 로그인할 때까지 이 기기에 보관돼요. 다른 사람과 함께 쓰는 기기라면 지워 주세요.",
    allSent: "모두 보냈어요.",
    sendNow: "지금 보내기",
    keepAndSignOut: "남겨 두고 로그아웃",
    eraseAndSignOut: "지우고 로그아웃",
  },
});
