import type { Args, Calls, Result } from "@dibs/client";
import type { Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import { requestJson } from "./http.ts";
import { getButton } from "./page.ts";

const { DIBS_HOSTING_HOST, FIREBASE_AUTH_EMULATOR_HOST } = process.env;

export const PASSWORD = "correct horse";

export type Person = Awaited<ReturnType<typeof signUp>>;

export const generateEmail = () => `${randomUUID().slice(0, 13)}@test.example`;

/** Creates an account. Its `call` invokes operations through Hosting, as another device would. */
export async function signUp(name: string) {
  const email = generateEmail();
  const url = `http://${FIREBASE_AUTH_EMULATOR_HOST}/identitytoolkit.googleapis.com/v1/accounts:signUp?key=demo`;
  const { idToken, localId } = await requestJson(url, {
    email,
    password: PASSWORD,
    returnSecureToken: true,
  });
  return {
    name,
    email,
    uid: localId as string,
    async call<Name extends keyof Calls>(callable: Name, data: Args<Name>): Promise<Result<Name>> {
      return (await requestJson(`http://${DIBS_HOSTING_HOST}/api/${callable}`, { data }, idToken)).result;
    },
  };
}

export async function signIn(page: Page, { email }: Pick<Person, "email">, { wait = true } = {}) {
  await page.locator("[type=email]").fill(email);
  await page.locator("[type=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
  if (wait) await page.locator("[type=password]").waitFor({ state: "detached" });
}

/** Keeps any unsent taps and drafts on the device. */
export async function signOut(page: Page) {
  await page.getByRole("link", { name: "설정" }).first().click();
  await getButton(page, "로그아웃").click();
  const keepButton = getButton(page, "남겨 두고 로그아웃");
  await page.getByLabel("비밀번호").or(keepButton).waitFor();
  if (await keepButton.isVisible()) await keepButton.click();
  await page.getByLabel("비밀번호").waitFor();
}
