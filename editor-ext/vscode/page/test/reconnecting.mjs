// Reloads and outages, which lose and repeat nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { call, gate, say } from "../../chat/test/model.mjs";
import { mending } from "./shop.mjs";
import { open } from "./site.mjs";

const said = (site) => site.log.locator(".said, .reply").allTextContents();

test("a reload in mid-turn keeps the reply, the approval and what is half typed", async (t) => {
  const site = await open(t);
  const rest = gate();
  const reason = site.page.getByLabel("Reason for denying");
  site.model.script(
    [say("one "), rest, say("two"), call("shell_exec", { command: "uname -s", network: true })],
    say("three"),
  );
  await site.send("Count");
  await site.see("one", site.log);
  await site.prompt.fill("and then");
  await site.page.reload();
  await site.see("one", site.log);
  rest.open();
  await reason.fill("I would rath");
  await site.page.reload();
  assert.equal(await reason.inputValue(), "I would rath");
  await site.button("Approve").click();
  await site.ended();
  assert.match(site.model.heard, /Linux|Darwin/);
  assert.deepEqual(await said(site), ["Count", "one two", "three"]);
  assert.equal(await site.prompt.inputValue(), "and then");
});

test("the page outlives its daemon, with the draft and the unsent prompt", async (t) => {
  const site = await open(t);
  site.outages = true;
  site.model.script(...mending(), [say("Half a thought"), gate()], say("A whole one."));
  await site.send("Mend the cart");
  await site.ended();
  const before = await said(site);
  await site.send("Think");
  await site.see("Half a thought");
  await site.prompt.fill("Again");
  await site.workspace.run("stop");
  await site.ended(2);
  await site.workspace.run("todo", "add", "Heard after the restart");
  await site.see("1", site.tab("Todos"));
  await site.prompt.press("Enter");
  await site.ended(3);
  assert.deepEqual(await said(site), [...before, "Think", "Half a thought", "Again", "A whole one."]);
  await site.button("Accept all").click();
  await site.see("2 hunks accepted");
});

test("a reason that is half typed outlives the server", async (t) => {
  const site = await open(t, { variables: { JARVIS_TOKEN: "a-token-that-lasts-over-a-restart" } });
  const reason = site.page.getByLabel("Reason for rejecting");
  site.outages = true;
  site.model.script(...mending());
  await site.send("Mend the cart");
  await site.ended();
  await reason.fill("wrong ");
  await site.stopServing();
  await site.see("The server is gone", site.alert);
  await site.serve();
  await site.alert.waitFor({ state: "detached" });
  await site.page.keyboard.type("file");
  await site.button("Reject all").click();
  await site.see("wrong file", site.log);
});

test("a server that is gone is told from being signed out, and each is recovered from", async (t) => {
  const site = await open(t);
  site.outages = true;
  site.model.script(say("Hello."), say("Still here."));
  await site.send("Hello");
  await site.ended();
  await site.stopServing();
  await site.see("The server is gone", site.alert);
  await site.prompt.fill("Anybody?");
  await site.prompt.press("Enter");
  await site.shoot("gone");
  const link = await site.serve();
  await site.see("You are signed out", site.alert);

  const other = await site.page.context().newPage();
  await other.goto(link);
  await site.alert.waitFor({ state: "detached" });
  await site.prompt.press("Enter");
  await site.ended(2);
  assert.deepEqual(await said(site), ["Hello", "Hello.", "Anybody?", "Still here."]);
  assert.doesNotMatch(other.url(), /key|token/);
});

test("a daemon that will not start is told from a server that is gone", async (t) => {
  const site = await open(t);
  site.outages = true;
  site.workspace.write("../home/.config/jarvis/config.toml", '[persistence]\nurl = "redis://nowhere"\n');
  await site.workspace.run("stop");
  await site.see("JARVIS_DB_URL", site.alert);
});

test("a prompt whose answer is lost leaves the box, and one that is lost itself stays", async (t) => {
  const site = await open(t);
  const line = await site.unreliable();
  const rest = gate();
  site.model.script([say("one"), rest], say("two"), say("three"), say("four"));
  line.loses = "answer";
  await site.send("Next");
  await site.see("one", site.log);
  line.loses = "answer";
  await site.send("Next");
  rest.open();
  await site.ended(2);

  line.loses = "prompt";
  await site.prompt.fill("Next");
  await site.prompt.press("Enter");
  await site.see("Reconnecting", site.alert);
  await site.button("Reconnect").waitFor({ state: "detached" });
  await site.button("Send").click();
  await site.ended(3);

  const held = gate();
  line.loses = held.open;
  await site.prompt.fill("Next");
  await site.prompt.press("Enter");
  await held;
  await site.page.reload();
  await site.prompt.and(site.page.locator(":placeholder-shown")).waitFor();
  await site.ended(4);
  assert.deepEqual(await said(site), ["Next", "one", "Next", "two", "Next", "three", "Next", "four"]);
});

test("a reload keeps a todo's edit, and that the prompt is only to plan", async (t) => {
  const site = await open(t);
  const { page, workspace } = site;
  await workspace.run("todo", "add", "Round the total");
  await site.button("Plan only").click();
  await site.tab("Todos").click();
  await site.button("Edit “Round the total”").click();
  await page.getByLabel("Notes").fill("To whole cents");
  await page.reload();
  assert.equal(await site.button("Plan only").getAttribute("aria-pressed"), "true");
  await site.tab("Todos").click();
  await site.button("Save").click();
  await site.see("To whole cents", page.locator(".face"));
  await page.reload();
  await site.tab("Todos").click();
  await site.see("To whole cents", page.locator(".face"));
});

test("only the modes that the server allows can be chosen, also once it is stricter", async (t) => {
  const site = await open(t, { variables: { JARVIS_TOKEN: "a-token-that-lasts-over-a-restart" } });
  const mode = site.page.getByLabel("Approval mode");
  const offered = async (refused) => {
    await mode.locator(`[value=${refused}]:disabled`).waitFor({ state: "attached" });
    return mode.locator("option:enabled").allTextContents();
  };
  site.outages = true;
  assert.deepEqual(await offered("auto"), ["Review", "Ask", "Read only"]);
  await mode.selectOption("Ask");
  await site.stopServing();
  await site.serve(site.host, "--approval", "deny");
  assert.deepEqual(await offered("ask"), ["Read only"]);
  site.model.script(say("Heard."));
  await site.send("Hello");
  await site.see("Heard.", site.log);
});
