import { expect, type Page } from "@playwright/test";
import { setTimeout as delay } from "node:timers/promises";
import type { Device } from "../harness/device.ts";

/**
 * One tab on the document's page. The page can change at any moment, so each method finds its control and
 * uses it in one task, and resolves to false if the page has no such control.
 */
export class DocumentTab {
  readonly name: string;
  readonly device: Device;
  readonly page: Page;

  constructor(name: string, device: Device, page: Page) {
    this.name = name;
    this.device = device;
    this.page = page;
  }

  /** Waits for `delayMs`, and if that is not 0, until the server has answered the device's calls. */
  async waitForCalls(delayMs: number) {
    await delay(delayMs);
    while (delayMs && this.device.link.pendingCallCount > 0) await delay(50);
  }

  /** A count after `label` is ignored. An open dialog makes the rest of the page inert. */
  async pressButton(label: string): Promise<string | false> {
    const isPressed = await this.page.evaluate((label) => {
      const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
      const buttons = [...scope.querySelectorAll<HTMLElement>("button:not([aria-disabled])")];
      const button = buttons.find(({ textContent }) => textContent.replace(/ \(\d+\)$/, "") === label);
      button?.click();
      return !!button;
    }, label);
    return isPressed && `presses ${label}`;
  }

  readEditorText(): Promise<string | undefined> {
    return this.page.evaluate(() => document.querySelector("textarea")?.value);
  }

  insertLine(line: string, randomNumber: number): Promise<boolean> {
    return this.page.evaluate(
      ([line, randomNumber]) => {
        const textarea = document.querySelector("textarea");
        if (!textarea || document.querySelector("dialog[open]")) return false;
        const lines = textarea.value.split("\n");
        textarea.value = lines.toSpliced(randomNumber % (lines.length + 1), 0, line).join("\n");
        return textarea.dispatchEvent(new Event("input", { bubbles: true }));
      },
      [line, randomNumber] as const,
    );
  }

  async continueDraft() {
    const isListOpen = await this.pressButton("Unsaved drafts");
    const outcome = await this.pressButton("Continue writing");
    if (isListOpen) await this.page.keyboard.press("Escape");
    return outcome;
  }

  async takeOverLock() {
    return (await this.pressButton("Take over")) && this.pressButton("Take over");
  }

  async saveText(method: "button" | "shortcut") {
    if ((await this.readEditorText()) === undefined) return false;
    if (method === "shortcut") await this.page.keyboard.press("Control+s");
    else if (!(await this.pressButton("Save"))) return false;
    return `saves by ${method}${await this.#finishMerge()}`;
  }

  async cancelEdit() {
    if (!(await this.pressButton("Cancel"))) return false;
    if (await this.pressButton("Leave the editor")) return "leaves during a save";
    return (await this.pressButton("Discard")) && "discards";
  }

  async leaveAndReturn() {
    await this.page.getByRole("navigation").getByRole("link", { name: "Documents" }).dispatchEvent("click");
    await this.page.goBack();
    return "leaves the page and returns";
  }

  /** Presses whatever continues or saves unsaved text, until the page offers nothing or someone else edits. */
  async saveOfferedText() {
    for (let pressCount = 0; pressCount < 10; pressCount++) {
      await expect(this.page.locator("main [aria-disabled]")).toHaveCount(0);
      const isBlocked =
        (await this.page.getByRole("button", { name: /^(Notify me|Stop notifying)$/ }).count()) > 0;
      if (isBlocked) return;
      const hasEditor = (await this.readEditorText()) !== undefined;
      const outcome =
        (await this.pressButton("Continue here")) ||
        (await (hasEditor ? this.saveText("button") : this.continueDraft()));
      if (!outcome) return;
      await this.waitForCalls(50);
    }
  }

  /**
   * A merge that asks gets its longest choice, after which the user deletes the lines that both sides had. One that
   * does not ask is left as it is, so a line that it doubles fails the test.
   */
  async #finishMerge(): Promise<string> {
    const dialog = this.page.getByRole("dialog");
    const conflicts = dialog.getByRole("group");
    await expect
      .poll(async () => !(await dialog.count()) || (await conflicts.count()) > 0, { intervals: [50] })
      .toBe(true);
    if (!(await conflicts.count())) return "";
    // "Both" is not offered where one side contains the other.
    for (let index = 0; index < (await conflicts.count()); index++)
      await conflicts.evaluateAll((groups, index) => {
        const countMarked = (label: Element) =>
          [...label.querySelectorAll("mark")].map((mark) => mark.textContent).join("").length;
        const labels = [...(groups[index]?.querySelectorAll("label") ?? [])];
        labels.sort((a, b) => countMarked(b) - countMarked(a))[0]?.click();
      }, index);
    if (!(await this.pressButton("Use these"))) return "";
    await this.page.evaluate(() => {
      const textarea = document.querySelector("textarea");
      if (!textarea) return;
      textarea.value = [...new Set(textarea.value.split("\n"))].join("\n");
      textarea.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return ", and resolves a conflict";
  }
}
