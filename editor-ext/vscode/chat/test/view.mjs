// Chromium, and what tests do with a chat in it, whichever host it has.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});

export class View {
  constructor(page) {
    this.page = page;
    this.prompt = page.getByRole("textbox", { name: "Prompt" });
    this.log = page.getByRole("log");
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  see(text, within = this.page) {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async send(text, button = "Send") {
    await this.prompt.fill(text);
    await this.button(button).click();
    await this.prompt.and(this.page.locator(":placeholder-shown")).waitFor();
  }

  /** Waits for the end of the nth turn that is shown. */
  ended(n = 1) {
    return this.log
      .locator(".ending")
      .nth(n - 1)
      .waitFor();
  }
}
