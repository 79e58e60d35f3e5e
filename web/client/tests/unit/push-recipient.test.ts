import { expect, test } from "vitest";
import { isPushForSignedInUser, trackPushRecipient } from "../../src/index.js";
import { createConnection, flushTasks } from "./fake-page.js";

test("a push passes the filter only while its account is signed in", async () => {
  const listAcceptedUids = async () => {
    await flushTasks();
    const uids = ["dad", "mom", undefined];
    const results = await Promise.all(uids.map((uid) => isPushForSignedInUser({ uid }, "clinic")));
    return uids.filter((_, index) => results[index]);
  };
  expect(await listAcceptedUids()).toEqual([]);
  const { connection, signIn } = createConnection("dad", { storageName: "clinic" });
  trackPushRecipient(connection);
  expect(await listAcceptedUids()).toEqual(["dad"]);
  expect(await isPushForSignedInUser({ uid: "dad" })).toBe(false);
  signIn(null);
  expect(await listAcceptedUids()).toEqual([]);
  signIn("mom");
  expect(await listAcceptedUids()).toEqual(["mom"]);
});
