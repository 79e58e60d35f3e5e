export const ACCOUNT_PATH = "/account";

export function getGroupPaths(groupId: string) {
  const root = `/g/${groupId}`;
  return {
    today: `${root}/today`,
    documents: `${root}/documents`,
    document: (docId: string) => `${root}/documents/${docId}`,
    revisions: (docId: string) => `${root}/documents/${docId}/versions`,
    trash: `${root}/documents/trash`,
    newTask: `${root}/tasks/new`,
    taskHistory: (taskId: string, date?: string) => `${root}/history/${taskId}${date ? `?date=${date}` : ""}`,
    report: `${root}/history/report`,
    editTask: (taskId: string) => `${root}/tasks/${taskId}/edit`,
    history: `${root}/history`,
    inbox: `${root}/inbox`,
    group: `${root}/group`,
    settings: `${root}/settings`,
  };
}

/** Returns the path that a click on a push opens. */
export function getNotificationPath(push: {
  kind?: string;
  groupId?: string;
  notificationId?: string;
}): string {
  if (!push.groupId || push.kind === "member_removed") return "/";
  return `${getGroupPaths(push.groupId).inbox}/${push.notificationId ?? ""}`;
}
