/**
 * The main flows in a stock Firefox, which Puppeteer drives over WebDriver BiDi. Playwright needs its own
 * Firefox build. Set DIBS_FIREFOX if the executable is not Debian's `firefox-esr`.
 */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, type Page } from "puppeteer-core";
import { PASSWORD, type Person } from "./support/accounts.ts";
import { createDocument } from "./support/documents.ts";
import { FIRESTORE_PROBE } from "./support/fixtures.ts";
import { createFamily } from "./support/groups.ts";
import { createTask } from "./support/tasks.ts";

const ORIGIN = `http://${process.env.DIBS_HOSTING_HOST}`;

const browser = await launch({
  browser: "firefox",
  executablePath: process.env.DIBS_FIREFOX ?? "/usr/bin/firefox-esr",
  // Without DNS, the browser reaches only the emulators' loopback addresses.
  extraPrefsFirefox: { "intl.accept_languages": "ko", "network.dns.disabled": true },
});
const family = await createFamily();
const pageErrors: unknown[] = [];
after(async () => {
  await browser.close();
  assert.deepEqual(
    pageErrors.filter((error) => !String(error).includes(FIRESTORE_PROBE)),
    [],
  );
});

async function openDevice({ email }: Person, path: string): Promise<Page> {
  const page = await (await browser.createBrowserContext()).newPage();
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(ORIGIN + path);
  await page.locator("[type=email]").fill(email);
  await page.locator("[type=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.waitForSelector("nav");
  return page;
}

const waitForText = (page: Page, text: string) =>
  page.waitForFunction((text) => document.body.innerText.includes(text), { polling: 100 }, text);

async function clickButton(page: Page, name: string) {
  await page.bringToFront();
  await page.locator(`::-p-xpath(//button[normalize-space()="${name}" or @aria-label="${name}"])`).click();
}

const dad = await openDevice(family.dad, family.todayPath);
const mom = await openDevice(family.mom, family.todayPath);

test("a tap appears on the other device, in History and in the inbox, and can be undone", async () => {
  const task = await createTask(family, "밥 주기");
  await clickButton(dad, "했어요: 밥 주기");
  await waitForText(mom, "이미 아빠가 했어요");
  assert.equal((await task.getCheck())?.byName, "아빠");
  for (const path of ["inbox", "history"]) {
    await mom.goto(ORIGIN + family.getPath(path));
    await waitForText(mom, "밥 주기");
  }
  await mom.goto(ORIGIN + family.todayPath);
  await clickButton(dad, "되돌리기: 아빠");
  await waitForText(mom, "아직 안 했어요");
});

test("an edit locks out the other device, survives a reload as a draft, and is saved", async () => {
  const { path } = await createDocument(family);
  for (const page of [mom, dad]) await page.goto(ORIGIN + path);
  await clickButton(dad, "✏️ 편집");
  await dad.locator("textarea").fill("**파이어폭스**에서 쓴 글");
  await waitForText(mom, "아빠님이 편집 중");
  await dad.goto(ORIGIN + path);
  await waitForText(dad, "저장하지 않은 글이 있어요");
  await clickButton(dad, "이어 쓰기");
  await waitForText(dad, "내가 편집 중");
  await clickButton(dad, "저장");
  await waitForText(mom, "파이어폭스에서 쓴 글");
});
