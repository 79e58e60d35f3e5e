import { signIn } from "../support/accounts.ts";
import { navigateTo } from "../support/page.ts";
import { createTask } from "../support/tasks.ts";
import type { TourContext } from "../support/tour.ts";

export async function visitScreens({
  page,
  family,
  visitScreen,
  visitDialog,
  clickButton,
  localize,
}: TourContext) {
  await visitScreen("sign-in", "[type=email]");
  await signIn(page, family.dad);
  await page.locator(".group-switcher").click();
  await visitDialog("groups");
  await visitScreen("inbox-empty", ".empty-state .lucide-bell", family.getPath("inbox"));
  await visitScreen("new-group", ".onboarding-layout select", "/new");
  await visitScreen("join", `[value="${family.code}"]`, `/join#${family.code}`);
  await visitScreen("account", ".lucide-pencil", "/account");
  await clickButton("Delete account", "계정 삭제");
  await visitDialog("delete-account-only-owner", ".banner");
  await family.dad.call("setRole", { groupId: family.groupId, uid: family.mom.uid, role: "owner" });
  await clickButton("Delete account", "계정 삭제");
  await visitDialog("delete-account", "[type=password]");
  await visitScreen("group", ".list .badge", family.getPath("group"));
  await clickButton("Change your name", "내 이름 바꾸기");
  await visitDialog("rename");
  await clickButton("Delete group", "그룹 삭제");
  await visitDialog("delete-group");
  await visitScreen("settings", ".toggle", family.getPath("settings"));

  await createTask(family, localize("Evening pill", "저녁 약"));
  await page.route("**/api/checkTask", (route) => route.abort());
  await navigateTo(page, family.todayPath);
  await page.locator("[data-race]").click();
  await navigateTo(page, "/account");
  await clickButton("Sign out", "로그아웃");
  await visitDialog("sign-out", ".list-item");
  await navigateTo(page, family.getPath("group"));
  await family.mom.call("removeMember", { groupId: family.groupId, uid: family.dad.uid });
  await visitScreen("removed", ".onboarding-layout [role=alert]");
}
