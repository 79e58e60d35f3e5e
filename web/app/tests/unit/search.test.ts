import { expect, test, vi } from "vitest";
import type { CachedText } from "../../src/entities/document/textCache.ts";
import {
  createSnippet,
  parseQuery,
  searchDocuments,
  splitAtMatches,
  splitPassages,
} from "../../src/features/document-list/search/matchText.ts";
import { SearchIndex } from "../../src/features/document-list/search/SearchIndex.ts";

const DOCUMENTS = [
  { title: "Shopping", content: "Coffee from the Café on Hauptstraße, for home" },
  { title: "Home handbook 2027", content: "The boiler is in the cellar." },
  { title: "회의록", content: "강아지 예방접종은 다음 주".normalize("NFD") },
];

test.each([
  ["2027 home", ["Home handbook 2027"]],
  ["  BOILER   handbook ", ["Home handbook 2027"]],
  ["home", ["Home handbook 2027", "Shopping"]],
  ["cafe strasse", ["Shopping"]],
  ["ｃｏｆｆéｅ", ["Shopping"]],
  ["접종", ["회의록"]],
  ["접종 회의".normalize("NFD"), ["회의록"]],
  ["가", []],
  ["boiler cafe", []],
  [".*", []],
])("the query %j finds %j", (query, expectedTitles) => {
  const results = searchDocuments(DOCUMENTS, parseQuery(query), ({ content }) => splitPassages(content));
  expect(results.map(({ title }) => title)).toEqual(expectedTitles);
});

test.each([
  ["cafe", "Cafe\u0301"],
  ["접종", "접종".normalize("NFD")],
  ["strasse", "Straße"],
  ["🐶", "🐶"],
])("the snippet for %s marks the original text, deep in a document", (query, original) => {
  const padding = "ßé한 😀 word\n".normalize("NFD").repeat(300);
  const terms = parseQuery(query);
  const snippet = createSnippet(splitPassages(`${padding}before ${original} after ${padding}`), terms)!;
  expect(splitAtMatches(snippet, terms)).toEqual([
    expect.stringMatching(/^….*before $/),
    original,
    expect.stringMatching(/^ after .*…$/),
  ]);
});

test("the index downloads only versions that the cache lacks, and retries a failed download", async () => {
  const storedTexts = new Map<string, CachedText>([
    ["unchanged", { version: 1, content: "cached" }],
    ["changed", { version: 1, content: "old" }],
  ]);
  const downloadText = vi
    .fn(async () => ({ version: 2, content: "new" }))
    .mockRejectedValueOnce(new Error("offline"));
  const cache = {
    signal: new AbortController().signal,
    readText: async (docId: string) => storedTexts.get(docId),
    writeText: async (docId: string, text: CachedText) => void storedTexts.set(docId, text),
  };
  const index = new SearchIndex(cache, downloadText);
  const loadTexts = async () => {
    index.loadTexts([
      { id: "unchanged", version: 1 },
      { id: "changed", version: 2 },
    ]);
    await vi.waitUntil(
      () => index.state.failedDocIds.has("changed") || index.state.texts.get("changed")?.version === 2,
    );
    return index.state.texts.get("changed")?.passages[0].text;
  };
  expect([await loadTexts(), await loadTexts(), await loadTexts()]).toEqual(["old", "new", "new"]);
  expect(downloadText.mock.calls).toEqual([["changed"], ["changed"]]);
});
