import { Linter } from "eslint";
import { expect, test } from "vitest";
import appLayers from "../../eslint.layers.js";

function countViolations(file: string, code: string) {
  const messages = new Linter().verify(code, appLayers, `app/src/${file}`);
  // A message without a rule ID is a parse error or an unmatched file.
  expect(messages.filter(({ ruleId }) => !ruleId)).toEqual([]);
  return messages.length;
}

test.each([
  ["lib/a.ts", 'import "@/ui/Button"'],
  ["ui/a.tsx", 'import "@/services/backend/clients"'],
  ["services/push/a.ts", 'import "@/ui/Button"'],
  ["services/backend/a.ts", 'import "@/services/firestore/hooks"'],
  ["entities/group/a.ts", 'export * from "@/entities/task/useTasks"'],
  ["entities/check/a.ts", 'import "@/features/today/messages"'],
  ["entities/unlisted/a.ts", 'import "@/lib/download"'],
  ["features/history/a.tsx", 'import "@/features/today/messages"'],
  ["features/history/a.tsx", 'import("@/features/today/messages")'],
  ["features/history/a.tsx", 'import "../today/messages"'],
  ["features/history/a.tsx", 'import "@/app/App"'],
  ["features/history/a.tsx", 'import "#edition"'],
  ["features/history/a.tsx", 'import { doc } from "firebase/firestore"'],
  ["features/history/a.tsx", 'useQuery({ collection: "acts" }, {})'],
  ["worker/a.ts", 'import "@/services/backend/clients"'],
])("%s rejects %s", (file, code) => {
  expect(countViolations(file, code)).toBe(1);
});

test.each([
  ["entities/check/a.ts", 'import "@/entities/task/useTasks"'],
  ["features/history/a.tsx", 'import "@/entities/check/optimistic"'],
  ["features/history/nested/a.tsx", 'import("@/features/history/messages")'],
  ["app/a.tsx", 'import "@/features/today/routes"; import "#edition"'],
  ["services/firestore/database.ts", 'import { doc } from "firebase/firestore"'],
])("%s accepts %s", (file, code) => {
  expect(countViolations(file, code)).toBe(0);
});
