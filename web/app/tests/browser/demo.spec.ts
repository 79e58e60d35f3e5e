import { generateEmail, signIn } from "../support/accounts.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, navigateTo, openSection } from "../support/page.ts";

// The English personas, because another test uses the Korean ones.
test("the demo adds back a removed persona, explains its race button, and keeps a real sign-in", async ({
  devices,
}) => {
  const dad = await devices.openBlank({ locale: "en-US" });
  await dad.goto("/");
  await getButton(dad, "Dad").click();
  await dad.getByRole("navigation").waitFor({ timeout: 60_000 });
  await openSection(dad, "Group");
  await getButton(dad, "Press in both windows").click();
  await expect(dad.getByText("This screen has nothing to race for.")).toBeVisible();
  await getButton(dad, "Manage Mom").click();
  await getButton(dad, "Remove from group").click();
  await getButton(dad, "Remove from group").click();
  await expect(getButton(dad, "Manage Mom")).toHaveCount(0);

  const [mom] = await Promise.all([
    dad.context().waitForEvent("page"),
    getButton(dad, "Open Mom in a second window").click(),
  ]);
  await expect(mom.getByText("Mom (you)")).toBeVisible();
  await expect(getButton(dad, "Manage Mom")).toBeVisible();

  await navigateTo(mom, "/account");
  await getButton(mom, "Sign out").click();
  await getButton(mom, "New here? Create an account").click();
  const email = generateEmail();
  await signIn(mom, { email });
  await expect(mom.getByText(email)).toBeVisible();
  const newWindow = await dad.context().newPage();
  await newWindow.goto("/");
  await expect(newWindow.getByText(email)).toBeVisible();
});
