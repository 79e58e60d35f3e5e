import { createGroup } from "./backend.js";
import { expect, test } from "./device.js";

const getSessionState = (page) => page.evaluate(() => window.session.state);

async function openEditorOnDevice(createDevice, content) {
  const group = await createGroup("Mum");
  const [mum] = group.members;
  const { docId } = await mum.callFunction("createDocument", {
    groupId: group.groupId,
    title: "List",
    content,
  });
  const device = await createDevice(mum);
  expect(await device.page.evaluate((docId) => window.openEditor(docId), docId)).toBe(true);
  return { ...device, docId, readDocument: async () => (await group.readDocuments("documents"))[0] };
}

test("a save whose response is lost is applied once, and a change made during it is kept", async ({
  createDevice,
}) => {
  const { page, proxy, readDocument } = await openEditorOnDevice(createDevice, "milk");
  const faults = ["drop_response"];
  proxy.selectFault = (name) => name === "saveDocument" && faults.shift();
  const result = await page.evaluate(() => {
    const { session } = window;
    session.change({ content: "milk, eggs" });
    const unsubscribe = session.subscribe(({ unstable }) => {
      if (!unstable) return;
      unsubscribe();
      session.change({ content: "milk, eggs, tea" });
    });
    return session.save();
  });
  expect(result).toMatchObject({ status: "saved", version: 2 });
  expect(await getSessionState(page)).toMatchObject({ status: "editing", dirty: true, theirs: null });
  expect(await readDocument()).toMatchObject({ content: "milk, eggs", version: 2 });
  await page.evaluate(() => window.session.save());
  expect(await readDocument()).toMatchObject({ content: "milk, eggs, tea", version: 3, editingBy: null });
});

test("closing the tab while editing 700 kB releases the lock and loses no keystroke", async ({
  createDevice,
}) => {
  const text = "0123456789".repeat(70_000);
  const { page, openTab, readDocument, member } = await openEditorOnDevice(createDevice, text);
  await page.evaluate(async () => {
    window.typeKey = (key) =>
      window.session.change({ content: window.session.state.draft.fields.content + key });
    window.typeKey("a");
    await window.session.drafts();
    // Type the last keys during pagehide, the last event before the page unloads.
    addEventListener("pagehide", () => [..."bcdefgh"].forEach((key) => window.typeKey(key)));
  });
  await page.close({ runBeforeUnload: true });
  await expect.poll(async () => (await readDocument()).editingBy).toBeNull();
  const drafts = await (await openTab()).evaluate((uid) => window.client.storedDrafts(uid), member.uid);
  expect(drafts.map(({ fields }) => fields.content.replace(text, ""))).toEqual(["abcdefgh"]);
});
