import { strFromU8, unzipSync } from "fflate";
import { signUp } from "../support/accounts.ts";
import { readDeviceStorage } from "../support/deviceStorage.ts";
import { createDocument, getEditor, startEditing } from "../support/documents.ts";
import { expect, test } from "../support/fixtures.ts";
import { createFamily } from "../support/groups.ts";
import { getButton, navigateTo, openSection, readDownload } from "../support/page.ts";
import { createTask } from "../support/tasks.ts";

test("a guest opens a dead link, then a second link, and joins under a name that is taken", async ({
  devices,
  family,
}) => {
  const [guest, otherFamily] = await Promise.all([signUp("손님"), createFamily({ name: "옆집" })]);
  await otherFamily.dad.call("revokeInvites", { groupId: otherFamily.groupId });
  const page = await devices.open(guest, `/join#${otherFamily.code}`);
  await expect(page.getByRole("alert")).toContainText("잘못되었거나 만료된 초대예요.");

  await page.goto(`/join#${family.code}.`);
  await expect(page.getByRole("heading", { name: "우리 집에 참여하기" })).toBeVisible();
  await expect(page.getByText(guest.email)).toBeVisible();
  await page.getByLabel("그룹에서 쓸 내 이름").fill("엄마");
  await getButton(page, "참여하기").click();
  await expect(page.getByRole("alert")).toContainText("엄마 (2)");
  await page.getByLabel("그룹에서 쓸 내 이름").fill("아빠");
  await getButton(page, "저장").click();
  await expect(page.getByText("다른 멤버가 쓰는 이름이에요.")).toBeVisible();
  await page.getByLabel("그룹에서 쓸 내 이름").fill("이모");
  await getButton(page, "저장").click();
  await expect(page.getByRole("link", { name: "이모 설정" })).toBeVisible();

  await navigateTo(page, `/join#${family.code}`);
  await getButton(page, "그룹 열기").click();
  await expect(page).toHaveURL(family.todayPath);
});

test("a removed member is told who removed them and keeps their unsaved text, and the invite link ends", async ({
  devices,
  family,
}) => {
  const [owner, member] = await Promise.all(
    [family.dad, family.mom].map((person) => devices.open(person, family.getPath("group"))),
  );
  await expect(member.getByLabel("그룹 이름")).toBeDisabled();
  await navigateTo(member, (await createDocument(family)).path);
  await startEditing(member);
  await getEditor(member).fill("쓰던 글");
  await getButton(owner, "초대 링크 만들기").click();
  const firstLink = await owner.getByLabel("초대 링크").inputValue();
  await getButton(owner, "엄마 관리").click();
  await getButton(owner, "그룹에서 내보내기").click();
  await getButton(owner, "그룹에서 내보내기").click();

  await expect(member.getByRole("heading", { name: "이제 우리 집 멤버가 아니에요" })).toBeVisible();
  await expect(member.getByText("아빠가 그룹에서 내보냈어요.")).toBeVisible();
  expect(await readDownload(member, "로컬에 저장")).toContain("쓰던 글");
  await member.getByRole("link", { name: "계속" }).click();
  await expect(member.getByRole("heading", { name: "그룹 만들기" })).toBeVisible();

  await expect(owner.getByRole("alert")).toContainText("이 링크는 만료됐어요.");
  await getButton(owner, "새 링크 만들기").click();
  await expect(owner.getByLabel("초대 링크")).not.toHaveValue(firstLink);
  await expect(getButton(owner, "나가고 그룹 삭제")).toBeVisible();
});

test("an owner downloads the group and deletes it, and no device keeps its data", async ({
  devices,
  family,
}) => {
  const { path } = await createDocument(family, "# 비밀 본문\r\n", "../비밀: 계획");
  // More than one page of documents, all with one title.
  for (let index = 0; index < 20; index++) await createDocument(family, `비밀 ${index}`, "비밀");
  await (await createTask(family, "비밀 약")).checkTask(family.mom, { note: "비밀 메모" });
  const [owner, member] = await Promise.all([devices.open(family.dad, path), devices.open(family.mom, path)]);
  for (const page of [owner, member]) await expect.poll(() => readDeviceStorage(page)).toContain("비밀 본문");
  const memberContext = member.context();
  await member.close();

  await openSection(owner, "그룹");
  await getButton(owner, "그룹 삭제").click();
  const dialog = owner.getByRole("dialog");
  const [download] = await Promise.all([
    owner.waitForEvent("download"),
    getButton(dialog, "우리 집 내려받기").click(),
  ]);
  const files = unzipSync(Buffer.concat(await (await download.createReadStream()).toArray()));
  expect(Object.keys(files)).toHaveLength(23);
  expect(strFromU8(files["documents/비밀 계획.md"])).toBe("# 비밀 본문\r\n");
  expect(strFromU8(files["documents/비밀 (20).md"])).toMatch(/^비밀 \d+$/);
  expect(strFromU8(files["history.csv"])).toMatch(/비밀 약,.*엄마.*비밀 메모/);
  expect(JSON.parse(strFromU8(files["group.json"]))).toMatchObject({
    name: "우리 집",
    tasks: [{ title: "비밀 약" }],
  });

  await dialog.getByRole("textbox").fill("우리");
  await getButton(dialog, "영구 삭제").click();
  await expect(dialog.getByRole("alert")).toContainText("일치하지 않아요.");
  await dialog.getByRole("textbox").fill(" 우리집".normalize("NFD"));
  await getButton(dialog, "영구 삭제").click();
  await expect(owner.getByRole("heading", { name: "그룹 만들기" })).toBeVisible();

  const reopenedPage = await memberContext.newPage();
  await reopenedPage.goto("/");
  await expect(reopenedPage.getByRole("alert")).toContainText("삭제");
  for (const page of [owner, reopenedPage])
    await expect
      .poll(() => readDeviceStorage(page))
      .not.toMatch(new RegExp(`비밀|우리 집|${family.groupId}`));
});
