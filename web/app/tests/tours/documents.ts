import { DOCUMENT_SAMPLES } from "../../src/features/demo/samples/documents.ts";
import { signIn } from "../support/accounts.ts";
import { createDocument } from "../support/documents.ts";
import { MINUTE_MS } from "../support/time.ts";
import type { TourContext } from "../support/tour.ts";

export async function visitScreens({
  page,
  family,
  language,
  clickButton,
  visitScreen,
  visitDialog,
}: TourContext) {
  const { trip, plan } = DOCUMENT_SAMPLES[language];
  await signIn(page, family.dad);
  await visitScreen("documents-empty", ".empty-state .lucide-file-text", family.getPath("documents"));

  await createDocument(family, trip.content, trip.title);
  const document = await createDocument(family, plan.content, plan.title);
  const saveDocument = await document.acquireLock(family.mom);
  await document.backdateLock(10 * MINUTE_MS);
  await visitScreen("documents", ".document .badge");
  await visitScreen("reader-locked", ".banner", document.path);

  await saveDocument(plan.content);
  await page.locator(".banner").waitFor({ state: "detached" });
  await clickButton("✏️ Edit", "✏️ 편집");
  await page.locator("textarea").fill(plan.content.replace("100", "150"));
  await family.mom.call("watchLock", { docId: document.docId });
  await visitScreen("editor", ".editor .lucide-hand");
  await page.context().setOffline(true);
  await visitScreen("editor-unstable", ".banner.tone-warn");
  await page.context().setOffline(false);
  await page.locator(".banner").waitFor({ state: "detached" });
  await family.dad.call("releaseLock", { docId: document.docId });
  const saveConflictingText = await document.acquireLock(family.mom);
  await saveConflictingText(plan.content.replace("100", "80"));
  await visitScreen("editor-lost", ".banner.tone-info");
  await clickButton("Merge", "합치기");
  await visitDialog("merge");
  await page.reload();
  await visitScreen("reader-draft", ".banner.tone-neutral");
}
