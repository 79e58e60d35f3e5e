import { randomUUID } from "node:crypto";
import { DOCUMENT_SAMPLES } from "../../src/features/demo/samples/documents.ts";
import { signIn } from "../support/accounts.ts";
import { createDocument } from "../support/documents.ts";
import type { TourContext } from "../support/tour.ts";

export async function visitScreens({
  page,
  family,
  language,
  clickButton,
  visitScreen,
  visitDialog,
}: TourContext) {
  const { title, content } = DOCUMENT_SAMPLES[language].plan;
  const { docId, path, acquireLock } = await createDocument(family, content, title);
  for (const amount of ["120", "150"]) {
    const draft = { draftId: randomUUID(), sequence: 1, baseVersion: 1 };
    await family.dad.call("saveDraft", { docId, ...draft, title, content: content.replace("100", amount) });
  }
  await acquireLock(family.dad);
  await signIn(page, family.dad);
  await visitScreen("reader-own-lock", ".draft-list-button", path);
  await page.locator(".draft-list-button").click();
  await visitDialog("drafts");

  await clickButton("Continue here", "여기서 이어 쓰기");
  await page.locator(".editor .badge.tone-success").waitFor();
  await page.keyboard.press("Control+s");
  await visitScreen("editor-saved", ".editor .lucide-check");
  await clickButton("Preview", "미리 보기");
  await visitScreen("editor-preview", ".editor article");
  await clickButton("Preview", "미리 보기");

  await family.dad.call("releaseLock", { docId });
  await family.mom.call("deleteDocument", { docId });
  await visitScreen("editor-deleted", ".banner.tone-danger");
}
