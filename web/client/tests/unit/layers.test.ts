import { Linter } from "eslint";
import { expect, test } from "vitest";
import layers from "../../eslint.layers.js";

function lintImport(file, specifier) {
  const messages = new Linter().verify(`export * from "${specifier}";`, layers, `client/src/${file}`);
  return messages.map(({ ruleId }) => ruleId);
}

test.each([
  ["shared/errors.ts", "../transport/connection.js"],
  ["transport/connection.ts", "../storage/database.js"],
  ["storage/database.ts", "../checks/tap-store.js"],
  ["editing/session.ts", "../checks/index.js"],
  ["checks/view/state.ts", "../../editing/document.js"],
  ["checks/queue.ts", "../index.js"],
  ["checks/react.ts", "../editing/react.js"],
  ["checks/queue.ts", "firebase/firestore"],
  ["checks/queue.ts", "@dibs/client"],
  ["checks/queue.ts", "react"],
  ["index.ts", "./checks/react.js"],
])("%s may not import %s", (file, specifier) => {
  expect(new Set(lintImport(file, specifier))).toEqual(new Set(["no-restricted-imports"]));
});

test.each([
  ["shared/errors.ts", "../generated.js"],
  ["checks/queue.ts", "../storage/database.js"],
  ["checks/queue.ts", "./delivery.js"],
  ["checks/react.ts", "../shared/react.js"],
  ["index.ts", "./editing/index.js"],
  ["react.ts", "./editing/react.js"],
])("%s may import %s", (file, specifier) => {
  expect(lintImport(file, specifier)).toEqual([]);
});
