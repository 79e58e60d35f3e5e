import type { Group } from "@dibs/client";

export const hasOtherMembers = (group: Group): boolean => group.memberUids.length > 1;

export const isOnlyOwner = (group: Group, uid: string): boolean =>
  Object.entries(group.members).every(([memberUid, { role }]) => (role === "owner") === (memberUid === uid));
