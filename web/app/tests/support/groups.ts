import { signUp } from "./accounts.ts";
import { createZoneAtHour } from "./time.ts";

export type Family = Awaited<ReturnType<typeof createFamily>>;

/** Creates a group with the owner `dad` and the member `mom`, in a zone whose local hour is `hour`. */
export async function createFamily({ names = ["아빠", "엄마"], name = "우리 집", hour = 12 } = {}) {
  const [dad, mom] = await Promise.all(names.map(signUp));
  const zone = createZoneAtHour(hour);
  const { groupId } = await dad.call("createGroup", { name, timeZone: zone.name, memberName: dad.name });
  const { code } = await dad.call("createInvite", { groupId });
  await mom.call("joinGroup", { code, memberName: mom.name });
  const getPath = (suffix: string) => `/g/${groupId}/${suffix}`;
  return { dad, mom, zone, groupId, code, getPath, todayPath: getPath("today") };
}
