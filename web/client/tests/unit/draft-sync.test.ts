import { expect, test } from "vitest";
import { storedDrafts } from "../../src/index.js";
import { SECOND_MS } from "../durations.js";
import { createEditor } from "./edit-fixture.js";
import { advanceTime, emitEvent, getLastRequest, getRequests, page } from "./fake-page.js";

const createDocumentEditor = () => createEditor({ isDibsDocument: true });
const listUploadedTexts = () => getRequests("saveDraft").map(({ data }) => data.content);
const sendDraftList = (result) =>
  getLastRequest("listDrafts").sendResult({ drafts: [], closedDraftIds: [], missingDraftIds: [], ...result });

test("a draft is uploaded every 10 s during typing, 2 s after it, and again after a failure", async () => {
  const { typeContent } = await createDocumentEditor().openEditor();
  for (let second = 1; second <= 12; second++) {
    await typeContent(`text ${second}`);
    await advanceTime(SECOND_MS);
  }
  await advanceTime(SECOND_MS);
  expect(listUploadedTexts()).toEqual(["text 10", "text 12"]);
  await getLastRequest("saveDraft").failNetwork();
  await advanceTime(10 * SECOND_MS);
  await getLastRequest("saveDraft").sendResult({});
  await emitEvent(page, "blur");
  await emitEvent(page, "pagehide");
  expect(listUploadedTexts()).toEqual(["text 10", "text 12", "text 12"]);
});

test("closing the tab uploads the last change with keepalive", async () => {
  const { typeContent } = await createDocumentEditor().openEditor();
  await typeContent("last words");
  await emitEvent(page, "pagehide");
  expect(getLastRequest("saveDraft")).toMatchObject({ keepalive: true, data: { content: "last words" } });
});

test("a save names the draft that it closes, and needs no other call", async () => {
  const { typeContent, startMethod } = await createDocumentEditor().openEditor();
  await typeContent("mine");
  await advanceTime(2 * SECOND_MS);
  await startMethod("save");
  const { draftId, sequence } = getLastRequest("saveDraft").data;
  expect(getLastRequest("saveDocument").data.draft).toEqual({ draftId, sequence });
  await getLastRequest("saveDocument").sendResult({ status: "saved", version: 4 });
  await advanceTime(20 * SECOND_MS);
  expect([listUploadedTexts(), getRequests("listDrafts")]).toEqual([["mine"], []]);
});

test("a discard that could not be sent is sent by the next sync, once", async () => {
  const { typeContent, startMethod } = await createDocumentEditor().openEditor();
  await typeContent("mine");
  await advanceTime(2 * SECOND_MS);
  await startMethod("cancel");
  await getLastRequest("listDrafts").failNetwork();
  await startMethod("syncDrafts");
  await sendDraftList();
  const { draftId, sequence } = getLastRequest("saveDraft").data;
  expect(getLastRequest("discardDrafts").data.drafts).toEqual([{ draftId, sequence }]);
  await getLastRequest("discardDrafts").sendResult({});
  await startMethod("syncDrafts");
  expect(getLastRequest("listDrafts").data.drafts).toEqual([]);
});

test("a fetched draft whose base is no longer kept gets an empty base", async () => {
  const { startMethod, uid } = createDocumentEditor();
  await startMethod("syncDrafts");
  const fields = { title: "List", content: "mine" };
  await sendDraftList({
    drafts: [{ ...fields, draftId: "laptop", sequence: 4, baseVersion: 1, changedAt: 1 }],
  });
  await getLastRequest("getRevision").sendPermanentError("invalid");
  expect(await storedDrafts(uid)).toMatchObject([{ fields, base: { fields: { content: "" }, version: 1 } }]);
});
