import { generateEmail, PASSWORD, signIn, signUp } from "../support/accounts.ts";
import { readDeviceStorage } from "../support/deviceStorage.ts";
import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { requestJson } from "../support/http.ts";
import { getButton, navigateTo } from "../support/page.ts";
import { createTask, getTapButton } from "../support/tasks.ts";

const { FIREBASE_AUTH_EMULATOR_HOST, GCLOUD_PROJECT } = process.env;

test("a password is reset through its emailed link, and an unknown address gets the same answer", async ({
  devices,
}) => {
  const { email } = await signUp("아빠");
  const page = await devices.openBlank();
  await page.goto("/");
  for (const address of [generateEmail(), email]) {
    await page.getByLabel("이메일").fill(address);
    await expect(page.getByText("재설정 링크를 보내 드렸어요.")).toHaveCount(0);
    await getButton(page, "비밀번호 찾기").click();
    await expect(page.getByText("재설정 링크를 보내 드렸어요.")).toBeVisible();
  }
  const { oobCodes } = await requestJson(
    `http://${FIREBASE_AUTH_EMULATOR_HOST}/emulator/v1/projects/${GCLOUD_PROJECT}/oobCodes`,
  );
  const { oobLink } = oobCodes.find((entry: { email: string }) => entry.email === email);
  await requestJson(`${oobLink}&newPassword=another-password`);

  await signIn(page, { email }, { wait: false });
  await expect(page.getByRole("alert")).toHaveText("이메일 또는 비밀번호가 맞지 않아요.");
  await page.getByLabel("비밀번호").fill("another-password");
  await page.context().setOffline(true);
  await getButton(page, "로그인").click();
  await expect(page.getByRole("alert")).toContainText("서버에 연결하지 못했어요.");
  await page.context().setOffline(false);
  await getButton(page, "로그인").click();
  await expect(page.getByRole("heading", { name: "그룹 만들기" })).toBeVisible();
});

test("without a server, an account that has no cached group gets an explanation and can sign out", async ({
  devices,
}) => {
  const page = await devices.openBlank();
  await page.route(`http://${process.env.FIRESTORE_EMULATOR_HOST}/**`, (route) => route.abort());
  await page.goto("/");
  await signIn(page, await signUp("아빠"));
  await expect(page.getByRole("status")).toContainText("연결을 확인해 주세요.");
  await getButton(page, "로그아웃").click();
  await expect(page.getByLabel("비밀번호")).toBeVisible();
});

test("a name and the language are changed on the account screen, and persist across a reload", async ({
  devices,
  family,
}) => {
  const page = await devices.open(family.mom, family.getPath("settings"));
  await page.getByRole("link", { name: "내 계정" }).click();
  await getButton(page, "우리 집에서 쓰는 이름 바꾸기").click();
  await page.getByLabel("그룹에서 쓸 내 이름").fill("Mina");
  await getButton(page, "저장").click();
  await page.getByLabel("English").check();
  await page.reload();
  await expect(page.getByRole("region", { name: "Your name in each group" })).toContainText("Mina");
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
});

test("signing out lists the unsent taps and drafts, which can be sent or erased", async ({
  devices,
  family,
}) => {
  const [task, document] = await Promise.all([createTask(family, "저녁 약"), createDocument(family)]);
  const page = await devices.open(family.mom, document.path);
  await page.route(/\/api\/(checkTask|saveDraft)$/, (route) => route.abort());
  await startEditing(page);
  await getEditor(page).fill("쓰던 글");
  await expect.poll(() => readDeviceStorage(page)).toContain("쓰던 글");
  await page.goto(family.todayPath);
  await getTapButton(page, "저녁 약").click();
  await navigateTo(page, "/account");
  await getButton(page, "로그아웃").click();
  const items = page.getByRole("dialog").getByRole("listitem");
  await expect(items).toHaveText([/저녁 약.*보내지 못한/, /회의록.*저장하지 않은/]);

  await page.unrouteAll();
  await getButton(page, "지금 보내기").click();
  await expect(items).toHaveText([/회의록.*계정에 사본/]);
  expect((await task.getCheck())?.byName).toBe("엄마");
  await getButton(page, "지우고 로그아웃").click();
  await expect
    .poll(() => readDeviceStorage(page))
    .not.toMatch(new RegExp(`쓰던 글|저녁 약|${family.mom.uid}`));
  const { drafts } = await family.mom.call("listDrafts", { docId: document.docId });
  expect(drafts.map(({ content }) => content)).toEqual(["쓰던 글"]);
});

test("deleting an account needs another owner and the password, and signs out every device", async ({
  devices,
  family,
}) => {
  const { dad, mom, groupId } = family;
  const [page, otherDevice] = await Promise.all([
    devices.open(dad, "/account"),
    devices.open(dad, family.todayPath),
  ]);
  await expect.poll(() => readDeviceStorage(otherDevice)).toContain("우리 집");
  await getButton(page, "계정 삭제").click();
  await expect(page.getByRole("alert")).toContainText("우리 집의 관리자가 나뿐이에요.");
  await dad.call("setRole", { groupId, uid: mom.uid, role: "owner" });

  await expect(getButton(page, "우리 집 내려받기")).toBeVisible();
  await page.getByLabel("확인을 위해").fill(dad.email.toUpperCase());
  await page.getByLabel("비밀번호").fill("wrong password");
  await getButton(page, "영구 삭제").click();
  await expect(page.getByRole("alert")).toContainText("비밀번호가 맞지 않아요.");
  await page.getByLabel("비밀번호").fill(PASSWORD);
  // The first response is lost.
  await page.route("**/api/deleteAccount", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await getButton(page, "영구 삭제").click();
  await expect(page.getByRole("alert")).toContainText("서버에 연결하지 못했어요.");
  await getButton(page, "영구 삭제").click();
  await expect(page.getByText("계정을 삭제했어요.")).toBeVisible();
  await expect.poll(() => readDeviceStorage(page)).not.toContain(dad.uid);
  await expect(otherDevice.getByLabel("비밀번호")).toBeVisible();
  await expect.poll(() => readDeviceStorage(otherDevice)).not.toMatch(new RegExp(`우리 집|${dad.email}`));
});
