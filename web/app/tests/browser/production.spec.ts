import { generateEmail } from "../support/accounts.ts";
import { buildApp } from "../support/build.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, navigateTo } from "../support/page.ts";
import { serveProductionBuild, substituteGoogleSignIn } from "../support/production.ts";
import { createTask, getTapButton } from "../support/tasks.ts";

test("in the production build, an invited user signs in with Google, taps a task and deletes their account", async ({
  devices,
  family,
}) => {
  const task = await createTask(family, "산책");
  const email = generateEmail();
  const page = await devices.openBlank();
  await serveProductionBuild(page.context(), buildApp("build"));
  const handlerUrls = await substituteGoogleSignIn(page.context(), { sub: email, email, name: "이모" });
  await page.goto(`/join#${family.code}`);
  await expect(page.getByText("초대를 받았어요.")).toBeVisible();
  await expect(page.getByText("계정 없이 체험하기")).toHaveCount(0);

  await getButton(page, "Google로 계속하기").click();
  await expect(page.getByRole("heading", { name: "우리 집에 참여하기" })).toBeVisible();
  expect(handlerUrls.map(({ host }) => host)).toEqual([process.env.DIBS_HOSTING_HOST]);
  expect(handlerUrls[0].href).not.toContain(family.code);
  await expect(page.getByLabel("그룹에서 쓸 내 이름")).toHaveValue("이모");
  await getButton(page, "참여하기").click();
  await getTapButton(page, "산책").click();
  await expect.poll(async () => (await task.getCheck())?.byName).toBe("이모");

  // Makes the sign-in look 10 minutes old until the next page load. Moving a clock would affect other tests.
  await page.evaluate(() => {
    const parseDate = Date.parse;
    Date.parse = (text) => parseDate(text) - 600_000;
  });
  await navigateTo(page, "/account");
  await getButton(page, "계정 삭제").click();
  await getButton(page, "Google로 계속하기").click();
  await page.getByLabel("확인을 위해").fill(email);
  expect(handlerUrls[1].searchParams.get("customParameters")).toContain(email);
  await getButton(page, "영구 삭제").click();
  await expect(page.getByText("계정을 삭제했어요.")).toBeVisible();
});
