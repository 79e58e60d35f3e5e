/** Distinguishes a group that the user left or deleted in this tab from one that they lost. */
const departedGroupIds = new Set<string>();

/** Marks the group before `sendRequest` runs, because the group list can change before the response arrives. */
export async function departFromGroup(groupId: string, sendRequest: () => Promise<unknown>): Promise<void> {
  departedGroupIds.add(groupId);
  try {
    await sendRequest();
  } catch (error) {
    departedGroupIds.delete(groupId);
    throw error;
  }
}

export const hasDeparted = (groupId: string): boolean => departedGroupIds.has(groupId);

export const clearDeparture = (groupId: string): void => void departedGroupIds.delete(groupId);
