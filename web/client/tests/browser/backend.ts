// Direct HTTP access to the emulators that `dibs exec` has started.
function getEnvironmentVariable(name) {
  if (!process.env[name]) throw new Error(`${name} is not set. Run these tests under \`dibs exec\`.`);
  return process.env[name];
}

export const emulators = {
  project: getEnvironmentVariable("GCLOUD_PROJECT"),
  auth: getEnvironmentVariable("FIREBASE_AUTH_EMULATOR_HOST"),
  firestore: getEnvironmentVariable("FIRESTORE_EMULATOR_HOST"),
  hosting: getEnvironmentVariable("DIBS_HOSTING_HOST"),
};

/** Through the Hosting rewrite, as a deployed page calls it. */
export const getFunctionUrl = (name) => `http://${emulators.hosting}/api/${name}`;

async function postJson(url, body, token) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}

async function signUp(name) {
  const credentials = { email: `${crypto.randomUUID()}@example.com`, password: crypto.randomUUID() };
  const url = `http://${emulators.auth}/identitytoolkit.googleapis.com/v1/accounts:signUp?key=demo`;
  const { localId, idToken } = await postJson(url, { ...credentials, returnSecureToken: true });
  const callFunction = async (name, data) => (await postJson(getFunctionUrl(name), { data }, idToken)).result;
  return { name, credentials, uid: localId, callFunction };
}

/** Creates an account for each of `names`, and a group that the first one owns. */
export async function createGroup(...names) {
  const members = await Promise.all(names.map(signUp));
  const [owner, ...others] = members;
  const { groupId } = await owner.callFunction("createGroup", {
    name: "Home",
    timeZone: "UTC",
    memberName: owner.name,
  });
  const { code } = await owner.callFunction("createInvite", { groupId });
  for (const member of others) await member.callFunction("joinGroup", { code, memberName: member.name });
  return {
    members,
    groupId,
    async addTask(schedule = {}, settings = {}) {
      const dailySchedule = { repeat: "daily", startDate: "2020-01-01", ...schedule };
      return (
        await owner.callFunction("createTask", {
          groupId,
          title: "Feed",
          schedule: dailySchedule,
          ...settings,
        })
      ).taskId;
    },
    /** Reads the group's documents in `collectionId`, bypassing the security rules. */
    async readDocuments(collectionId) {
      const where = {
        fieldFilter: { field: { fieldPath: "groupId" }, op: "EQUAL", value: { stringValue: groupId } },
      };
      const url = `http://${emulators.firestore}/v1/projects/${emulators.project}/databases/(default)/documents:runQuery`;
      const rows = await postJson(url, { structuredQuery: { from: [{ collectionId }], where } }, "owner");
      return rows.flatMap(({ document }) => (document ? [decodeValue({ mapValue: document })] : []));
    },
  };
}

function decodeValue(value) {
  if ("integerValue" in value) return Number(value.integerValue);
  if ("timestampValue" in value) return Date.parse(value.timestampValue);
  if ("arrayValue" in value) return (value.arrayValue.values ?? []).map(decodeValue);
  if (!("mapValue" in value)) return Object.values(value)[0];
  return Object.fromEntries(
    Object.entries(value.mapValue.fields ?? {}).map(([name, field]) => [name, decodeValue(field)]),
  );
}
