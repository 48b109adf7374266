// A day with the extension. The workspace and the model's script are in cmd/jarvis/e2e_vscode_test.go.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import type { Status } from "../src/protocol.ts";
import * as ui from "./workbench.ts";

const { page, chat, editor, row, line, lenses, status, toast, gone, until, run } = ui;
const { keyboard } = page;

const jarvis = (...args: string[]) => execFileSync("jarvis", args, { encoding: "utf8" });
const report = (folder = ".") => JSON.parse(jarvis("status", "--json", "--workspace", folder)) as Status;
const onDisk = (file: string, text: string) => readFileSync(file, "utf8").includes(text);
const dirty = page.locator(".tab.dirty");
const proposal = editor.locator(".review-widget");

async function pending(hunks: number, here = hunks): Promise<void> {
  await status(`Jarvis: ${hunks} hunk`).waitFor();
  await until(`${here} hunks have lenses`, async () => (await lenses("Accept").count()) === here);
}

/** Clicks the lens above a line. Lenses are not in the page's order. */
async function decide(name: string, text: RegExp): Promise<void> {
  const above = async () => {
    const top = (await line(text).boundingBox())?.y ?? 0;
    for (const lens of await lenses(name).all()) {
      const gap = top - ((await lens.boundingBox())?.y ?? 0);
      if (gap > 0 && gap < 25) return lens;
    }
  };
  await until(`${name} is above ${String(text)}`, async () => (await above()) !== undefined);
  await (await above())?.click();
}

await ui.tell({
  "nothing starts until the workspace is trusted": async () => {
    await page.goto(`${ui.env.ADDRESS}?folder=${process.cwd()}`);
    await status("Jarvis").locator(".codicon-circle-slash").waitFor();
    await page.locator(".activitybar").getByRole("tab", { name: "Jarvis" }).click();
    await page.getByText("stays off until you trust this workspace").waitFor();
    await page.locator(".sidebar").getByRole("button", { name: "Manage Workspace Trust" }).click();
    await page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await page.getByRole("button", { name: "Close Modal Editor" }).click();
  },

  "a missing key has a remedy": async () => {
    await status("Jarvis: no model").waitFor();
    await run("Notifications: Show Notifications"); // its toast may have timed out
    await page.locator(".notifications-center").getByRole("button", { name: "Connect a Model" }).click();
    await ui.pick("anthropic", "anthropic");
    await ui.answer("ANTHROPIC_API_KEY", ui.env.KEY);
    await page.locator(".statusbar-item .codicon-sparkle").waitFor();
  },

  "a quick fix on another extension's diagnostic plans, and asks": async () => {
    await ui.open("cart.js");
    await editor.locator(".squiggly-error").waitFor();
    await line(/item\.cost/).click();
    await keyboard.press("End");
    await keyboard.press("ArrowLeft");
    await keyboard.press("ArrowLeft");
    await keyboard.press("Control+.");
    await page.locator(".action-widget .monaco-list-row", { hasText: "Fix with Jarvis" }).click({ force: true });
    await row("Round the total").waitFor();
    await chat.getByRole("button", { name: "Approve", exact: true }).waitFor();
    await ui.screenshot("approval");
  },

  "a hidden approval is announced": async () => {
    await run("View: Toggle Secondary Side Bar Visibility");
    await toast("waiting for your answer").getByText("Show").click();
    await gone(toast("waiting for your answer"));
    await chat.getByRole("button", { name: "Approve", exact: true }).click();
  },

  "the draft shows in place, checked": async () => {
    await row(/passed/).waitFor();
    await pending(4);
    await proposal.getByText("Math").waitFor();
    await row("Support discount codes").waitFor();
    assert(onDisk("cart.js", "item.cost"));
    await page.mouse.move(0, 0);
    await ui.screenshot("dark");
    await page.emulateMedia({ colorScheme: "light" });
    await ui.screenshot("light");
  },

  "the diff editor opens on the draft": async () => {
    await row(/^cart\.js/).click();
    await page.locator(".monaco-diff-editor .modified .view-line", { hasText: /Math\.round/ }).waitFor();
    await ui.screenshot("diff");
    await run("View: Close Editor");
  },

  "one hunk is verified alone": async () => {
    await decide("Verify", /things/);
    await toast("already failing").waitFor();
  },

  "a clean buffer is saved after a landing, and after its undo": async () => {
    await decide("Accept", /item\.cost/);
    await until("the hunk is saved", () => onDisk("cart.js", "item.price * item.quantity"));
    await pending(3);
    await run("Jarvis: Undo the Last Landing");
    await until("the undo is saved", () => onDisk("cart.js", "item.cost"));
    await run("Jarvis: Redo the Last Landing");
    await until("the redo is saved", () => onDisk("cart.js", "item.price * item.quantity"));
    await gone(dirty);
  },

  "hunks follow typing, and a dirty buffer is not saved": async () => {
    await line(/@ts-check/).click();
    await keyboard.press("End");
    await keyboard.type("\n// mine\n");
    await row("Line 20").waitFor();
    await decide("Accept", /return\ssubtotal/);
    await pending(2);
    await line(/Math\.round/).waitFor();
    await gone(proposal);
    await decide("Reject", /console\.log/);
    await pending(1);
    await dirty.waitFor();
    assert(!onDisk("cart.js", "mine") && !onDisk("cart.js", "Math.round"));
  },

  "accepting is one step of the editor's undo": async () => {
    await line(/mine/).click();
    await keyboard.press("Control+z");
    await line(/return\ssubtotal/).waitFor();
    await gone(line(/cents/));
    await line(/mine/).waitFor();
    await keyboard.press("Control+y");
    await line(/Math\.round/).waitFor();
  },

  "a draft and unsaved typing outlive a reload": async () => {
    await ui.reload();
    await status("Jarvis: 1 hunk").waitFor();
    await row("Round the total").waitFor();
    await chat.getByText("whole cents").waitFor();
    await line(/mine/).click();
    await keyboard.press("Control+Alt+]");
    await status("Ln 26,").waitFor();
    await keyboard.press("Control+Alt+y");
    await gone(line(/things/));
    await gone(status("Jarvis: 1 hunk"));
    assert(!onDisk("cart.js", "mine"));
    await keyboard.press("Control+s");
    await until("all is saved", () =>
      ["mine", "item.price *", "Math.round", "console.log", `" items"`].every((text) => onDisk("cart.js", text)),
    );
  },

  "an inline edit uses the chat's model, and leaves the focus alone": async () => {
    await chat.getByRole("button", { name: "Model", exact: true }).click();
    await chat.getByLabel("Model name").fill("picked");
    await chat.getByRole("option", { name: "picked" }).click();
    await run("View: Toggle Secondary Side Bar Visibility");
    await ui.open("tax.js");
    await line(/TAX\s=/).click();
    await keyboard.press("Control+Alt+k");
    await ui.answer("What should change?", "write it as a fraction");
    await chat.getByText("Which fraction?").last().waitFor();
    await editor.and(page.locator(".focused")).waitFor();
  },

  "a question that is answered elsewhere withdraws": async () => {
    await run("View: Toggle Secondary Side Bar Visibility");
    await toast("waiting for your answer").waitFor();
    jarvis("answer", "a fifth");
    await gone(toast("waiting for your answer"));
  },

  "a model's Markdown stays text": async () => {
    await pending(1);
    await proposal.getByText("command:workbench.action.quit").waitFor();
    assert.equal(await proposal.locator(".comment-body").locator("a, img").count(), 0);
  },

  "typing on a hunk makes a conflict": async () => {
    await line(/TAX\s=/).click();
    await keyboard.press("End");
    await keyboard.type("1");
    await lenses("Keep mine").waitFor();
    await ui.screenshot("conflict");
    await run("File: Revert File");
    await pending(1);
  },

  "a daemon that is killed comes back": async () => {
    const killed = report().daemon.pid;
    process.kill(killed, "SIGKILL");
    await until("the editor has another", () => {
      const { daemon, editors } = report();
      return daemon.pid !== killed && editors.length === 1;
    });
    await pending(1);
  },

  "a clean buffer reloads when the terminal lands": async () => {
    jarvis("accept");
    await line(/1\s\/\s5/).waitFor();
    await gone(proposal);
    assert.equal(await dirty.count(), 0);
  },

  "the chat sends the selection along": async () => {
    await line(/1\s\/\s5/).click({ clickCount: 3 });
    await keyboard.press("Control+Alt+j");
    await chat.getByText("tax.js:5").waitFor();
    await chat.locator("textarea:focus").fill("why a fraction?");
    await keyboard.press("Enter");
    await chat.getByText("You asked for one.").waitFor();
  },

  "todos are added, ticked and deleted": async () => {
    await run("Jarvis: Add a Todo…");
    await ui.answer("What is there to do?", "Ship it");
    await row("Ship it").getByRole("checkbox").click();
    await until("it is ticked", () => jarvis("todo", "--status", "completed").includes("Ship it"));
    await row("Ship it").hover();
    await row("Ship it").getByRole("button", { name: "Delete the Todo" }).click();
    await gone(row("Ship it"));
  },

  "each folder has a daemon, for as long as it is in the window": async () => {
    writeFileSync("shop.code-workspace", JSON.stringify({ folders: [{ path: "." }, { path: "docs" }] }));
    // VS Code now and then opens a workspace file that it has not seen before without its folders.
    await until("the Explorer has the folders", async () => {
      await page.goto(`${ui.env.ADDRESS}?workspace=${process.cwd()}/shop.code-workspace`);
      await status("Jarvis").waitFor();
      return row("docs").isVisible();
    });
    await until("docs has an editor", () => report("docs").editors.length === 1);
    await run("Workspaces: Remove Folder from Workspace...");
    await page.getByPlaceholder("Select workspace folder").waitFor();
    await ui.pick("docs", "docs");
    await until("docs has none", () => report("docs").editors.length === 0);
    await page.locator(".statusbar-item .codicon-sparkle").waitFor();
  },

  "a missing program gives one message": async () => {
    await run("Notifications: Clear All Notifications");
    ui.configure("Machine", { "jarvis.path": "/no/such/jarvis" });
    await toast("Cannot run /no/such/jarvis. Set jarvis.path").waitFor();
    await status("Jarvis: stopped").waitFor();
    await ui.screenshot("stopped");
    assert.equal(await ui.toasts.count(), 1);
  },
});
