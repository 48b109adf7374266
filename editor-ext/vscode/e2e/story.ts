// A day with the extension. The workspace and the model's script are in cmd/jarvis/e2e_vscode_test.go.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { Draft, Status } from "../src/protocol.ts";
import * as ui from "./workbench.ts";

const { page, chat, editor, row, line, lenses, status, toast, gone, until, run } = ui;
const { keyboard } = page;

const jarvis = (...args: string[]) => execFileSync("jarvis", args, { encoding: "utf8" });
const report = (folder = ".") => JSON.parse(jarvis("status", "--json", "--workspace", folder)) as Status;
const onDisk = (file: string, text: string) => readFileSync(file, "utf8").includes(text);
const question = chat.getByRole("region", { name: "Question" });
const prompt = chat.getByLabel("Prompt", { exact: true });
const dirty = page.locator(".tab.dirty");
const proposal = editor.locator(".review-widget");

function reportUnlessDying(folder?: string): Status | undefined {
  try {
    return report(folder);
  } catch (error) {
    if (String(error).includes("lost the connection")) return undefined;
    throw error;
  }
}

async function pending(hunks: number, here = hunks): Promise<void> {
  await status(`Jarvis: ${hunks} hunk`).waitFor();
  await until(`${here} hunks have lenses`, async () => (await lenses("Accept").count()) === here);
}

/** Clicks the lens above a line. Lenses are not in the page's order. */
async function decide(name: string, text: RegExp): Promise<void> {
  await until(`${name} is clicked above ${String(text)}`, async () => {
    const top = (await line(text).boundingBox())?.y ?? 0;
    for (const lens of await lenses(name).all()) {
      const gap = top - ((await lens.boundingBox())?.y ?? 0);
      if (gap > 0 && gap < 25) return lens.click().then(() => true);
    }
    return false;
  });
}

await ui.tell({
  "nothing starts until the workspace is trusted": async () => {
    await page.goto(`${ui.env.ADDRESS}?folder=${process.cwd()}`);
    await status("Jarvis").locator(".codicon-circle-slash").waitFor();
    await page.locator(".activitybar").getByRole("tab", { name: "Jarvis" }).click();
    await page.getByText("stays off until you trust this workspace").waitFor();
    assert.match(jarvis("stop"), /No daemon is running/);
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
    await editor.locator(".squiggly-error").click({ force: true });
    // The key would ask for the actions afresh, which a late diagnostic cancels. The bulb has them already.
    const bulb = editor.locator(".lightBulbWidget");
    await until("the bulb is on that line", async () => {
      const [at, wanted] = [await bulb.boundingBox(), await line(/item\.cost/).boundingBox()];
      return at !== null && wanted !== null && Math.abs(at.y - wanted.y) < wanted.height / 2;
    });
    await bulb.click();
    const fix = page.locator(".action-widget .monaco-list-row", { hasText: "Fix with Jarvis" });
    await fix.waitFor();
    // Diagnostics come and go under the open menu.
    for (const [tax, errors] of [
      ["export {};\n", 2],
      [readFileSync("tax.js", "utf8"), 1],
    ] as const) {
      writeFileSync("tax.js", tax);
      await until(`${errors} errors show`, async () => (await editor.locator(".squiggly-error").count()) === errors);
    }
    await fix.click({ force: true });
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
    // A save that the landing had set off would be over before this comes back.
    await run("Notifications: Clear All Notifications");
    await gone(toast("already failing"));
    await decide("Verify", /things/);
    await toast("Checks").waitFor();
    assert.equal(await dirty.count(), 1);
    assert(report().unsaved.includes("cart.js"));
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
    await ui.chord("n");
    await status("Ln 26,").waitFor();
    await ui.chord("a");
    await gone(line(/things/));
    await gone(status("Jarvis: 1 hunk"));
    assert(!onDisk("cart.js", "mine"));
    await keyboard.press("Control+s");
    await until("all is saved", () =>
      ["mine", "item.price *", "Math.round", "console.log", `" items"`].every((text) => onDisk("cart.js", text)),
    );
  },

  "a new file is rejected from the keyboard, with a reason": async () => {
    const input = "--- /dev/null\n+++ b/spare.js\n@@\n+const spare = 1;\n";
    const { conversation } = JSON.parse(
      execFileSync("jarvis", ["import", "--json"], { input, encoding: "utf8" }),
    ) as Draft;
    await status("Jarvis: 1 hunk").waitFor();
    await ui.chord("n");
    await page.locator(".monaco-diff-editor .modified .view-line", { hasText: /spare/ }).click();
    await ui.chord("w");
    await ui.answer("Why? Jarvis is told.", "nothing uses it");
    await gone(status("Jarvis: 1 hunk"));
    assert(jarvis("export", "log", "--conversation", conversation).includes("nothing uses it"));
    jarvis("conversations", "delete", conversation);
  },

  "an inline edit uses the chat's model, and leaves the focus alone": async () => {
    await chat.getByRole("button", { name: "Model", exact: true }).click();
    await chat.getByLabel("Model name").fill("picked");
    await chat.getByRole("option", { name: "picked" }).click();
    await run("View: Toggle Secondary Side Bar Visibility");
    await ui.open("tax.js");
    await line(/TAX\s=/).click();
    await ui.chord("e");
    await ui.answer("What should change?", "write it as a fraction");
    await chat.getByText("Which fraction?").last().waitFor();
    await editor.and(page.locator(".focused")).waitFor();
  },

  "a question that is answered elsewhere withdraws": async () => {
    await question.waitFor();
    await run("View: Toggle Secondary Side Bar Visibility");
    await toast("waiting for your answer").waitFor();
    jarvis("answer", "a fifth");
    await gone(toast("waiting for your answer"));
    await run("View: Toggle Secondary Side Bar Visibility");
    await chat.getByText("It is a fraction now.").waitFor();
    await gone(question);
    await run("View: Toggle Secondary Side Bar Visibility");
  },

  "a model's Markdown stays text": async () => {
    await pending(1);
    await proposal.getByText("command:workbench.action.quit").waitFor();
    assert.equal(await proposal.locator(".comment-body").locator("a, img").count(), 0);
  },

  "going to a hunk shows its new text again": async () => {
    await proposal.getByRole("button", { name: /^Collapse/ }).click();
    await gone(proposal.getByText("command:workbench.action.quit"));
    await run("Jarvis: Next Hunk");
    await proposal.getByText("command:workbench.action.quit").waitFor();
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
      const now = reportUnlessDying(); // its socket outlives the signal by a moment
      return now?.editors.length === 1 && now.daemon.pid !== killed;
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
    await ui.chord("c");
    await chat.getByText("tax.js:5").waitFor();
    await chat.locator("textarea:focus").fill("why a fraction?");
    await keyboard.press("Enter");
    await chat.getByText("You asked for one.").waitFor();
  },

  "the next hunk may be a new file": async () => {
    await prompt.fill("use tenths, and note it");
    await prompt.press("Enter");
    await chat.getByText("It is in tenths.").waitFor();
    await pending(2, 1);
    const newFile = page.locator(".monaco-diff-editor .modified .view-line", { hasText: /tenths/ });
    await chat.getByRole("button", { name: "notes.md" }).first().click();
    await newFile.waitFor();
    await run("View: Close Editor");
    await line(/TAX\s=/).click();
    await ui.chord("n");
    await newFile.waitFor();
    await ui.chord("n");
    await ui.tab("tax.js").and(page.locator(".active")).waitFor();
  },

  "a conflict does not hold up the other hunks": async () => {
    await line(/TAX\s=/).click();
    await keyboard.press("End");
    await keyboard.type("1");
    await lenses("Keep mine").waitFor();
    await run("Jarvis: Accept All");
    await toast("1 conflict remains").waitFor();
    await until("the new file has landed", () => existsSync("notes.md"));
    await chat.getByText("1 hunk in 1 file").waitFor();
    await chat.getByRole("button", { name: "Accept all" }).click();
    await chat.getByText("1 conflict remains").waitFor();
    await run("File: Revert File");
    await pending(1);
    await run("Notifications: Clear All Notifications");
  },

  "a draft that is not the chat's has to be picked": async () => {
    await run("Jarvis: New Conversation");
    await gone(chat.getByText("It is in tenths."));
    await run("Jarvis: Reject All");
    await page.getByPlaceholder("Which draft?").waitFor();
    await pending(1);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "tax.js" }).click();
    await gone(status("Jarvis: 1 hunk"));
    assert(onDisk("tax.js", "1 / 5"));
  },

  "a team's plan is a tree": async () => {
    await chat.getByRole("button", { name: "Team", exact: true }).click();
    await prompt.fill("write a guide");
    await prompt.press("Enter");
    await chat.getByText("The guide is written.").waitFor();
    await row("Describe the cart").and(page.locator("[aria-level='2']")).waitFor();
    await row("Joined the draft").and(page.locator("[aria-level='3']")).waitFor();
    await ui.screenshot("team");
  },

  "feedback makes a memory, which is shown, traced and forgotten": async () => {
    const toggle = (view: string) => page.locator(".sidebar .pane-header", { hasText: view }).click();
    const lesson = row(/^write a guide.*lesson/);
    for (const view of ["Plan", "Memory", "Skills"]) await toggle(view);
    await row("Cuts a release").waitFor();
    await run("Jarvis: Rate the Last Turn Bad…");
    await ui.answer("What went wrong?", "too terse");
    await chat.getByRole("button", { name: "Bad result", pressed: true }).waitFor();
    await run("Jarvis: Reject All");
    await gone(status("Jarvis: 1 hunk"));
    await run("Jarvis: New Conversation");
    await gone(chat.getByText("The guide is written."));
    await lesson.click();
    await line(/too\sterse/).waitFor();
    await lesson.getByRole("button", { name: "Open Its Conversation" }).click();
    await chat.getByText("The guide is written.").waitFor();
    await ui.screenshot("memory");
    await lesson.getByRole("button", { name: "Forget" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
    await gone(lesson);
    await gone(line(/too\sterse/));
    for (const view of ["Plan", "Memory", "Skills"]) await toggle(view);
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

  "each folder has a daemon": async () => {
    writeFileSync("shop.code-workspace", JSON.stringify({ folders: [{ path: "." }, { path: "docs" }] }));
    const load = async () => {
      await page.goto(`${ui.env.ADDRESS}?workspace=${process.cwd()}/shop.code-workspace`);
      await status("Jarvis").waitFor();
    };
    await load();
    // In a browser, VS Code first reads a workspace file from its own cache, and drops the real one if that comes
    // too soon. The cache has it from then on, so a second load is always enough.
    if (!(await row("docs").isVisible())) await load();
    await row("docs").waitFor();
    // Asking may start a daemon, which the extension's newer jarvis then replaces.
    await until("docs has an editor", () => reportUnlessDying("docs")?.editors.length === 1);
  },

  "each folder keeps its half-written prompt": async () => {
    const switchTo = async (folder: string) => {
      await run("Jarvis: Switch Folder…");
      await page.getByPlaceholder("Select workspace folder").waitFor();
      await ui.pick(folder, folder);
    };
    const holds = (text: string) =>
      until(`the prompt is "${text}"`, async () => (await prompt.inputValue().catch(() => undefined)) === text);
    await run("Jarvis: Open the Chat");
    await prompt.fill("half a thought");
    await switchTo("docs");
    await holds("");
    await switchTo(basename(process.cwd()));
    await holds("half a thought");
  },

  "undo asks for the folder when none has landed": async () => {
    await run("Jarvis: Undo the Last Landing");
    await page.getByPlaceholder("The last landing in which folder?").waitFor();
    await ui.pick(basename(process.cwd()), basename(process.cwd()));
    await until("the new file is gone", () => !existsSync("notes.md"));
  },

  "a folder that leaves the window loses its editor": async () => {
    await run("Workspaces: Remove Folder from Workspace...");
    await page.getByPlaceholder("Select workspace folder").waitFor();
    await ui.pick("docs", "docs");
    await until("docs has none", () => report("docs").editors.length === 0);
    await page.locator(".statusbar-item .codicon-sparkle").waitFor();
  },

  "a model that takes no key is set up in a terminal": async () => {
    await run("Jarvis: Connect a Model…");
    await page.getByPlaceholder("Choose a provider").waitFor();
    await ui.pick("ollama", "Another…");
    await page.locator("[id='status.runningTasks']").waitFor();
    await page.locator(".xterm-helper-textarea:focus").waitFor();
    await keyboard.type(`ollama\n${process.env.ANTHROPIC_BASE_URL ?? ""}\nlocal-one\n`);
    await until("it is set up", () => report().provider === "ollama");
  },

  "a missing program gives one message": async () => {
    await run("Notifications: Clear All Notifications");
    ui.configure("Machine", { "jarvis.path": "/no/such/jarvis" });
    await toast("Cannot run /no/such/jarvis. Set jarvis.path").waitFor();
    await status("Jarvis: stopped").waitFor();
    await ui.screenshot("stopped");
    assert.equal(await ui.toasts.count(), 1);
  },

  "a relative path is refused, and an early death has its own remedy": async () => {
    ui.configure("Machine", { "jarvis.path": "bin/jarvis" });
    await toast("Make it an absolute path").waitFor();
    ui.configure("Machine", { "jarvis.path": "false" });
    await toast("stopped while starting").waitFor();
  },
});
