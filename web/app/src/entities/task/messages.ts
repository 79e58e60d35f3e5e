const en = {
  everyUnit: { day: "Daily", week: "Weekly", month: "Monthly", year: "Yearly" },
  everyDuration: (duration: string) => `Every ${duration}`,
  afterCompletion: (duration: string) => `${duration} after the last time`,
  weeksOfMonth: { 1: "first", 2: "second", 3: "third", 4: "fourth", [-1]: "last" } as Record<number, string>,
  onWeekOfMonth: (interval: string, week: string, weekday: string) => `${interval}, the ${week} ${weekday}`,
  cycle: (onDays: number, offDays: number) => `${onDays} ${onDays === 1 ? "day" : "days"} on, ${offDays} off`,
  asNeeded: (maxPerDay?: number) => (maxPerDay ? `As needed, at most ${maxPerDay} in 24 hours` : "As needed"),
};

const ko: typeof en = {
  everyUnit: { day: "매일", week: "매주", month: "매달", year: "매년" },
  everyDuration: (duration) => `${duration}마다`,
  afterCompletion: (duration) => `마지막으로 한 날부터 ${duration} 뒤`,
  weeksOfMonth: { 1: "첫째", 2: "둘째", 3: "셋째", 4: "넷째", [-1]: "마지막" },
  onWeekOfMonth: (interval, week, weekday) => `${interval} ${week} ${weekday}`,
  cycle: (onDays, offDays) => `${onDays}일 하고 ${offDays}일 쉬기`,
  asNeeded: (maxPerDay) => (maxPerDay ? `필요할 때, 24시간에 ${maxPerDay}번까지` : "필요할 때"),
};

export const SCHEDULE_MESSAGES = { en, ko };
