import type { SeedContext } from "./context";

export const DOCUMENT_SAMPLES = {
  en: {
    trip: {
      title: "Weekend trip",
      content:
        "## Saturday\n| Time | Plan |\n|---|---|\n| 09:00 | Leave home |\n| 12:30 | Lunch by the harbour |\n| 15:00 | Check in |\n\n## To pack\n- [x] Dog food and lead\n- [ ] **Grandma's medicine**\n- [ ] Chargers\n\nThe booking is at https://example.com/booking",
    },
    plan: {
      title: "Launch plan",
      content:
        "Goal\nOpen the beta to 100 teams by the end of the month.\n\nThis week\n- Finish the sign-up screens\n- Write the announcement",
    },
  },
  ko: {
    trip: {
      title: "주말 여행 계획",
      content:
        "## 토요일\n| 시간 | 일정 |\n|---|---|\n| 09:00 | 출발 |\n| 12:30 | 항구 앞에서 점심 |\n| 15:00 | 숙소 체크인 |\n\n## 챙길 것\n- [x] 강아지 사료와 목줄\n- [ ] **할머니 약**\n- [ ] 충전기\n\n예약 확인: https://example.com/booking",
    },
    plan: {
      title: "출시 계획",
      content: "목표\n이달 말까지 100개 팀에 베타를 연다.\n\n이번 주\n- 가입 화면 마무리\n- 공지 글 작성",
    },
  },
};

export async function seedDocuments({ dad, language, groupIds }: SeedContext): Promise<void> {
  const { trip, plan } = DOCUMENT_SAMPLES[language];
  await dad.call("createDocument", { groupId: groupIds.family, requestId: "family", ...trip });
  await dad.call("createDocument", { groupId: groupIds.team, requestId: "team", ...plan });
}
