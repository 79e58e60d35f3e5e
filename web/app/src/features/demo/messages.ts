import { defineMessages } from "@/lib/i18n/language";

export const useMessages = defineMessages({
  en: {
    personasTitle: "Try it without an account",
    intro: "Pick a persona with sample data. Each window can be a different person.",
    preparing: "Preparing the sample data…",
    names: { dad: "Dad", mom: "Mom" },
    barTitle: "Demo: see both races",
    openOtherPersona: (name: string) => `Open ${name} in a second window`,
    instructions:
      "Put the two windows side by side on the same screen, Today or a document. Then press in both at the same instant.",
    clickInBothWindows: "Press in both windows",
    noTargetHere:
      "This screen has nothing to race for. Open a document, or Today with a task that isn't done.",
    noOtherWindow: "Open the second window on this same screen first.",
  },
  ko: {
    personasTitle: "계정 없이 체험하기",
    intro: "예시 데이터가 들어 있는 인물을 골라 보세요. 창마다 다른 사람이 될 수 있어요.",
    preparing: "예시 데이터를 준비하고 있어요…",
    names: { dad: "아빠", mom: "엄마" },
    barTitle: "데모: 동시에 누르면 어떻게 될까요?",
    openOtherPersona: (name) => `새 창에서 ${name}로 열기`,
    instructions: "두 창을 나란히 놓고 같은 화면(오늘 또는 문서)을 연 다음, 양쪽에서 동시에 눌러 보세요.",
    clickInBothWindows: "두 창에서 동시에 누르기",
    noTargetHere:
      "이 화면에는 동시에 누를 버튼이 없어요. 문서를 열거나, 할 일이 남은 오늘 화면으로 가 주세요.",
    noOtherWindow: "먼저 두 번째 창에서도 같은 화면을 열어 주세요.",
  },
});
