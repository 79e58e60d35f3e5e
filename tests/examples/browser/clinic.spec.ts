import { expect, test } from "@playwright/test";
import { clickButton } from "./helpers.js";

const ACCOUNTS = JSON.parse(process.env.CLINIC_ACCOUNTS ?? "{}");

async function signIn(browser, role) {
  const page = await browser.newPage();
  await page.goto("/");
  await page.getByLabel("Email").fill(ACCOUNTS[role].email);
  await page.getByLabel("Password").fill(ACCOUNTS[role].password);
  await clickButton(page, "Sign in");
  return page;
}

const getStatus = (page, name) => page.getByRole("region", { name }).getByRole("status");

test("only a vet edits the protocol, and a dose is counted once", async ({ browser }) => {
  const [vet, nurse] = await Promise.all(["vet", "nurse"].map((role) => signIn(browser, role)));
  await clickButton(nurse, "Edit");
  await expect(getStatus(nurse, "Protocol")).toContainText("not allowed");

  await clickButton(vet, "Edit");
  await vet.getByLabel("Text").fill("x".repeat(10_001));
  await clickButton(vet, "Save");
  await expect(getStatus(vet, "Protocol")).toHaveText("At most 10,000 characters.");
  await vet.getByLabel("Text").fill("Weigh twice.");
  await clickButton(vet, "Save");
  await expect(nurse.getByRole("blockquote")).toHaveText("Weigh twice.");

  await clickButton(nurse, "Give a dose");
  await expect(getStatus(nurse, "Medication")).toHaveText("Recorded.");
  await clickButton(nurse, "Undo");
  await expect(getStatus(nurse, "Medication")).toHaveText("Undone.");
  await expect(vet.getByText("Meloxicam: 10 in stock")).toBeVisible();
  await clickButton(vet, "Give a dose");
  await expect(nurse.getByText("Meloxicam: 9 in stock")).toBeVisible();
  await clickButton(nurse, "Give a dose");
  await expect(getStatus(nurse, "Medication")).toHaveText("The vet has already given it.");
});
