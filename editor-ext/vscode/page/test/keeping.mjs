// What the workspace keeps: conversations, todos, and documents that go out and come in.
/* global getComputedStyle */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { say } from "../../chat/test/model.mjs";
import { cart, mending } from "./shop.mjs";
import { open } from "./site.mjs";

test("conversations from any door are listed, searched, resumed by address and deleted", async (t) => {
  const site = await open(t);
  const { conversations, page } = site;
  site.model.script(say("They are red."), say("They are green."));
  await site.send("apples");
  await site.ended();
  const apples = page.url();
  await site.workspace.run("run", "pears");
  await conversations.getByRole("button", { name: /^pears/ }).click();
  await site.see("They are green.", site.log);
  await page.goto(apples);
  await site.see("They are red.", site.log);

  await conversations.getByLabel("Search conversations").fill("red");
  await conversations.getByText("pears").waitFor({ state: "detached" });
  await site.button("Delete “apples”").click();
  await site.button("Delete").click();
  await site.see("No conversation has these words.");
  await site.see("What shall we work on?");
  assert.equal(new URL(page.url()).hash, "");
});

test("a second tab follows the first, and says so when that deletes its conversation", async (t) => {
  const site = await open(t);
  site.model.script(...mending());
  await site.send("Mend");
  await site.ended();
  await site.prompt.fill("and then");
  const other = await site.page.context().newPage();
  await other.goto(site.page.url());
  await site.button("Accept", other).first().click();
  await site.see("1 hunk in 1 file");
  await site.button("Delete “Mend”", other).click();
  await site.button("Delete", other).click();
  await site.see("has been deleted", site.alert);
  await site.see("No pending changes");
  assert.equal(await site.prompt.inputValue(), "and then");
});

test("the colours follow the system until they are switched, which outlives a reload", async (t) => {
  const { page } = await open(t);
  const background = () => page.locator(".jarvis-page").evaluate((root) => getComputedStyle(root).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByLabel("Switch between light and dark").click();
  await page.reload();
  assert.equal(await background(), light);
});

test("the todo board follows the terminal, and adds, moves, edits and deletes", async (t) => {
  const site = await open(t);
  const { page, workspace } = site;
  const listed = async () => {
    const printed = JSON.parse((await workspace.run("todo", "list", "--json")).stdout);
    return (printed.todos ?? printed).map(({ title, status, notes = "" }) => [title, status, notes]).sort();
  };
  await site.tab("Todos").click();
  await workspace.run("todo", "add", "Support discount codes");
  await site.see("Support discount codes", site.region("Pending"));
  await page.getByLabel("New todo").fill("Round the total");
  await page.keyboard.press("Enter");
  await page.getByLabel("Move “Round the total”").selectOption("In progress");
  await site.see("Round the total", site.region("In progress"));
  await page.getByText("Support discount codes").dragTo(site.region("Blocked"));
  await site.see("Support discount codes", site.region("Blocked"));

  await site.button("Edit “Round the total”").click();
  await page.getByLabel("Notes").fill("To whole");
  await workspace.run("todo", "add", "Drop the old label");
  await site.see("Drop the old label");
  await page.keyboard.type(" cents\n");
  await site.see("To whole cents", page.locator(".face"));
  await site.shoot("todos");
  await site.button("Delete “Drop the old label”").click();
  await site.button("Delete").click();
  await page.getByText("Drop the old label").waitFor({ state: "detached" });
  assert.deepEqual(await listed(), [
    ["Round the total", "in_progress", "To whole cents"],
    ["Support discount codes", "blocked", ""],
  ]);
});

test("each export is the terminal's, and an import becomes a draft", async (t) => {
  const site = await open(t);
  const { page, workspace } = site;
  const upload = async (files) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), site.button("Import").click()]);
    await chooser.setFiles(files);
  };
  site.model.script(...mending());
  await site.send("Mend the cart");
  await site.ended();
  const saved = {};
  for (const [what, name] of Object.entries({
    patch: /^Patch/,
    changes: /^Change set/,
    log: /^Log/,
    snapshot: /^Snapshot/,
  })) {
    await site.button("Export").click();
    if (what === "patch") await site.shoot("export");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
    saved[what] = await download.path();
    assert.equal(readFileSync(saved[what], "utf8"), (await workspace.run("export", what)).stdout);
  }
  await site.button("Reject all").click();
  await site.see("No pending changes");

  await upload({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("no patch") });
  await site.see("notes.txt", site.alert);
  await upload(saved.log);
  await site.see("holds no draft", site.alert);
  await upload(saved.changes);
  await site.see("2 hunks in 1 file");
  await site.button("Reject all").click();
  await site.see("No pending changes");
  await upload(saved.patch);
  await site.see("Imported 2 hunks", site.alert);
  assert.equal(workspace.read("orders/cart.py"), cart);
  await site.button("Accept all").click();
  await site.see("2 hunks accepted");
  assert.match(workspace.read("orders/cart.py"), /item\.quantity[^]*} items/);

  await upload(saved.snapshot);
  await site.see("2 hunks in 1 file");
  await site.button("Accept all").click();
  await site.see("No pending changes");
  assert.equal(workspace.read("orders/cart.py"), cart);
});
