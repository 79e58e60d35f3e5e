import { signOut } from "../support/accounts.ts";
import { listDocumentIds, readFields } from "../support/admin.ts";
import { expect, test } from "../support/fixtures.ts";
import { getButton, navigateTo } from "../support/page.ts";
import { openPushDevice } from "../support/push.ts";
import { createTask, getTaskCard } from "../support/tasks.ts";

test("push works from registration to the click, and survives a changed or revoked subscription", async ({
  devices,
  family,
}) => {
  const { dad, mom, groupId } = family;
  const device = await openPushDevice(devices, mom, family.getPath("settings"));
  const { page } = device;
  await getButton(page, "푸시 켜기").click();
  await getButton(page, "테스트 보내기").click();
  await expect(page.getByText("테스트 알림을 보냈어요")).toBeVisible();
  expect(device.registeredEndpoints).toEqual(["first"]);

  const settings = await readFields(`notificationSettings/${mom.uid}`);
  expect(JSON.stringify(settings)).toContain("Asia/Seoul");
  await Promise.all([page.waitForResponse("**/api/registerDevice"), page.reload()]);
  expect(await readFields(`notificationSettings/${mom.uid}`)).toEqual(settings);

  await (await createTask(family, "밥 주기")).checkTask(dad);
  const readInboxIds = () => listDocumentIds(`users/${mom.uid}/notifications`);
  await expect.poll(readInboxIds).toHaveLength(1);
  const [notificationId] = await readInboxIds();
  await device.deliverPush("아빠가 했어요", { uid: mom.uid, groupId, notificationId });
  await device.expectNotifications(["아빠가 했어요"]);
  await device.clickNotification();
  await expect(getTaskCard(page, "밥 주기")).toBeVisible();
  await expect(page).toHaveURL(/today\?task=/);

  await device.changeSubscription("second");
  expect(device.registeredEndpoints).toEqual(["first", "second"]);

  await device.revokeSubscription();
  await navigateTo(page, family.getPath("settings"));
  await getButton(page, "푸시 다시 켜기").click();
  await expect(page.getByText("앱을 닫아 두어도 이 기기로 푸시가 와요.")).toBeVisible();
  expect(device.registeredEndpoints).toEqual(["first", "second", "first"]);
});

test("a push for another account shows none of its text, and ends the subscription once signed out", async ({
  devices,
  family,
}) => {
  const { dad, mom } = family;
  const neutralBody = expect.stringMatching(/로그아웃한 계정|signed out on this device/);
  const device = await openPushDevice(devices, mom, family.getPath("settings"));
  await getButton(device.page, "푸시 켜기").click();
  await getButton(device.page, "테스트 보내기").waitFor();
  await device.deliverPush("아빠에게", { uid: dad.uid });
  await device.expectNotifications([neutralBody]);
  expect(await device.hasSubscription()).toBe(true);

  await device.page.context().setOffline(true);
  await signOut(device.page);
  await device.expectNotifications([]);
  await device.page.context().setOffline(false);
  await device.deliverPush("로그아웃한 뒤", { uid: mom.uid });
  await device.expectNotifications([neutralBody]);
  await expect.poll(device.hasSubscription).toBe(false);
});
