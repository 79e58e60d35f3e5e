import { DOCUMENT_SAMPLES } from "../../src/features/demo/samples/documents.ts";
import { signIn } from "../support/accounts.ts";
import { createDocument } from "../support/documents.ts";
import type { TourContext } from "../support/tour.ts";

export async function visitScreens({
  page,
  family,
  language,
  localize,
  clickButton,
  visitScreen,
  visitDialog,
}: TourContext) {
  const { trip, plan } = DOCUMENT_SAMPLES[language];
  await createDocument(family, plan.content, plan.title);
  const document = await createDocument(family, trip.content, trip.title);
  const saveDocument = await document.acquireLock(family.mom);
  await saveDocument(trip.content.replace("12:30", "13:00").replace("[ ]", "[x]"));
  await signIn(page, family.dad);
  await visitScreen("markdown", ".document-content table", document.path);

  await visitScreen("revisions", ".revision", `${document.path}/versions`);
  await page.locator(".revision").first().click();
  await visitScreen("revision-changes", ".changes ins");
  await page.locator(".revision").last().click();
  await visitScreen("revision-text", ".revision-details table");

  await page.locator(".back-link").click();
  await clickButton("Delete", "삭제");
  await page.locator("dialog .primary").click();
  await visitScreen("document-deleted", ".banner.tone-neutral");
  await page.getByRole("searchbox").fill(localize("beta plan", "베타 계획"));
  await visitScreen("search", ".snippet mark");
  await visitScreen("trash", ".trash-entry", family.getPath("documents/trash"));
  await clickButton("Delete for good", "영구 삭제");
  await visitDialog("purge");
  await clickButton("Restore", "되살리기");
  await visitScreen("trash-empty", ".empty-state");
}
