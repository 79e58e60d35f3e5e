import { expect, test } from "@playwright/test";
import { openUserPage, callApp, clickButton } from "./helpers.js";

const { FIRESTORE_EMULATOR_HOST, GCLOUD_PROJECT } = process.env;
const PATH = "teams/blue/pages/home";

test("a nested page is locked, taken over and saved directly from the browser", async ({
  browser,
  request,
}) => {
  const [ann, ben, eve] = await Promise.all(["Ann", "Ben", "Eve"].map((name) => openUserPage(browser, name)));
  const [annUid, benUid] = await Promise.all([ann, ben].map((page) => page.evaluate(() => window.app.uid)));
  const writeDocument = (path, fields) =>
    request.patch(
      `http://${FIRESTORE_EMULATOR_HOST}/v1/projects/${GCLOUD_PROJECT}/databases/(default)/documents/${path}`,
      {
        headers: { Authorization: "Bearer owner" },
        data: { fields },
        failOnStatusCode: true,
      },
    );
  await writeDocument("teams/blue", {
    roles: {
      mapValue: { fields: { [annUid]: { stringValue: "writer" }, [benUid]: { stringValue: "admin" } } },
    },
  });
  // Lock fields that the wiki wrote before it adopted Dibs.
  await writeDocument(PATH, {
    body: { stringValue: "Welcome" },
    editingBy: { stringValue: annUid },
    editingByName: { stringValue: "Ann's old tab" },
    editingAt: { timestampValue: new Date().toISOString() },
  });
  for (const page of [ann, ben, eve]) await callApp(page, "showPage", PATH);

  await clickButton(eve, "Edit");
  await expect(eve.getByRole("status")).toContainText("not allowed");
  await clickButton(ann, "Edit");
  await expect(ann.getByRole("status")).toHaveText("Ann's old tab is editing.");
  await clickButton(ann, "Take over");
  await ann.getByRole("textbox").fill("Welcome, from Ann");
  expect(await callApp(ben, "updateDocument", PATH, { body: "Bypasses the lock" })).toBe("permission-denied");

  await clickButton(ben, "Edit");
  await expect(ben.getByRole("status")).toHaveText("Ann is editing.");
  await clickButton(ben, "Take over");
  await expect(ann.getByRole("status")).toHaveText("Ben is editing.");
  await clickButton(ann, "Save");
  await expect(ann.getByRole("alert")).toHaveText("Not saved.");
  await expect(ben.getByRole("textbox")).toHaveValue("Welcome");
  await ben.getByRole("textbox").fill("Welcome, from Ben");
  await clickButton(ben, "Save");
  await expect(ben.getByRole("textbox")).toBeHidden();

  await expect(ann.getByRole("blockquote")).toHaveText("Welcome, from Ben");
  await expect(ann.getByRole("textbox")).toHaveValue("Welcome, from Ann");
  await clickButton(ann, "Edit");
  await ann.getByRole("textbox").fill("Welcome, from Ann and Ben");
  await clickButton(ann, "I have merged that");
  await clickButton(ann, "Save");
  await expect
    .poll(() => callApp(ben, "readDocument", PATH))
    .toMatchObject({ body: "Welcome, from Ann and Ben", editingBy: null });
});
