// VS Code in Chromium, as a user works it. TestE2EVSCode sets the environment, and runs this in the workspace.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { chromium, type Locator } from "playwright-core";

// Generous, since it only ends a run that has failed.
const timeout = 60_000;

export const env = process.env as Record<"ADDRESS" | "CHROMIUM" | "KEY" | "DATA" | "SCREENSHOTS", string>;

export function configure(scope: "User" | "Machine", settings: object): void {
  mkdirSync(join(env.DATA, scope), { recursive: true });
  writeFileSync(join(env.DATA, scope, "settings.json"), JSON.stringify(settings));
}

configure("Machine", {});
configure("User", {
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.quickOpen.closeOnFocusLost": false, // a webview takes the focus on a timer, by when the next command is being typed
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "window.autoDetectColorScheme": true,
  "window.commandCenter": false,
  "window.title": "shop",
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "breadcrumbs.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
});

const browser = await chromium.launch({ executablePath: env.CHROMIUM });
export const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, colorScheme: "dark" });
page.setDefaultTimeout(timeout);

export const chat = page.frameLocator("iframe.webview").frameLocator("#active-frame");
export const editor = page.locator(".editor-instance > .monaco-editor");
export const toasts = page.locator(".notifications-toasts .notification-list-item");

const having = (scope: Locator) => (hasText: string | RegExp) => scope.filter({ hasText }).first();
export const toast = having(toasts);
export const row = having(page.locator(".sidebar .monaco-list-row"));
export const line = having(editor.locator(".view-line"));
export const tab = having(page.locator(".tabs-container .tab"));
export const status = having(page.locator(".statusbar-item"));
export const lenses = (name: string) => editor.locator(".codelens-decoration a:visible", { hasText: name });

export const gone = (locator: Locator) => locator.waitFor({ state: "hidden" });

/** Waits for what the page cannot announce, such as a file on disk. */
export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + timeout; !(await holds());) {
    if (Date.now() > deadline) throw new Error(`timed out until ${what}`);
    await pause(100);
  }
}

export async function answer(placeholder: string, text: string): Promise<void> {
  const box = page.locator(".quick-input-widget").getByPlaceholder(placeholder);
  await box.fill(text);
  await box.press("Enter");
}

export async function pick(typed: string, label: string): Promise<void> {
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
}

export async function run(command: string): Promise<void> {
  await page.keyboard.press("F1");
  await pick(`>${command}`, command);
}

export async function chord(letter: string): Promise<void> {
  await page.keyboard.press("Alt+j");
  await page.keyboard.press(letter);
}

export async function open(file: string): Promise<void> {
  await page.keyboard.press("F1");
  await pick(file, file);
  await tab(file).and(page.locator(".active")).waitFor();
}

/** Until VS Code has backed its unsaved text up, it asks before leaving. Staying is the answer that loses nothing. */
export async function reload(): Promise<void> {
  await until("the window reloads", async () => {
    const loaded = page.waitForEvent("load").then(() => true);
    const stayed = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => false));
    const [outcome] = await Promise.all([Promise.race([loaded, stayed]), run("Developer: Reload Window")]);
    return outcome;
  });
}

export async function screenshot(name: string): Promise<void> {
  if (!env.SCREENSHOTS) return;
  await pause(1000); // for animations
  await page.screenshot({ path: join(env.SCREENSHOTS, `${name}.png`) });
}

/** Runs the steps in order, and names each, so that a failure says where it was. */
export async function tell(story: Record<string, () => Promise<void>>): Promise<void> {
  try {
    for (const [name, step] of Object.entries(story)) {
      console.log(`${process.uptime().toFixed(0)}s ${name}`);
      await step();
    }
  } catch (error) {
    process.exitCode = 1;
    console.log(error instanceof Error ? error.stack : error);
    await screenshot("failure");
    console.log("Editors:", await page.locator(".tabs-container .tab, .editor-instance").allInnerTexts());
    await run("Notifications: Show Notifications"); // by now their toasts have timed out
    console.log("Notifications:", await page.locator(".notifications-center").allInnerTexts());
  } finally {
    await browser.close();
  }
}
