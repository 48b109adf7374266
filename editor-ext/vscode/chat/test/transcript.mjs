// What the transcript shows.
/* global navigator, requestAnimationFrame */

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chat.mjs";
import { call, cut, gate, say, think } from "./model.mjs";

test("a reply streams, and a retry discards its pieces", async (t) => {
  const chat = await open(t, { settings: "provider.openai.price = { input = 10.0, output = 100.0 }" });
  const [broken, rest] = [gate(), gate()];
  const code = "def total(items):\n    return sum(items, 0)  # <b>";
  chat.model.script(
    [say("A false start"), broken, cut],
    [
      think("Look at the sum."),
      say("## Totals\n\nIt **adds**"),
      rest,
      say(
        ` the \`items\`:\n\n1. once\n2. in order\n\n\`\`\`python\n${code}\n\`\`\`\n\n| Case | Total |\n|---|--:|\n| empty | 0 |`,
      ),
    ],
  );
  await chat.send("What does total do?");
  await chat.see("A false start");
  broken.open();
  await chat.see("It adds");
  await chat.see(/Retry 1 of 6 in/);
  assert.doesNotMatch(await chat.log.textContent(), /false start|Look at/);
  rest.open();
  await chat.see("1.2K in · 50% cached · 30 out · $0.0150");
  assert.equal(await chat.log.locator(".token-keyword").first().textContent(), "def");
  await chat.log.getByText("Reasoning").click();
  await chat.see("Look at the sum.");
  await chat.button("Copy").click();
  await chat.button("Copy").locator(".tick").waitFor();
  assert.equal(await chat.page.evaluate(() => navigator.clipboard.readText()), code);
  await chat.shoot("reply");
});

test("a long wait shows a clock, which a reload does not reset", async (t) => {
  const chat = await open(t);
  const answer = gate();
  const clock = chat.page.locator(".activity .clock");
  chat.model.script([answer, say("At last.")]);
  await chat.send("Think hard");
  await clock.getByText(/^\d+ s$/).waitFor();
  await chat.shoot("clock");
  await chat.page.reload();
  await clock.waitFor({ state: "attached" });
  assert(parseInt(await clock.textContent()) >= 3);
  answer.open();
  await chat.ended();
  assert.equal(await clock.count(), 0);
});

test("a reply that cannot be parsed is shown as it was written", async (t) => {
  const chat = await open(t);
  const text = "Two **lines**\nof text";
  chat.failing.add("jarvis/markdown/parse");
  chat.model.script(say(text));
  await chat.send("Say it");
  await chat.ended();
  assert.equal(await chat.log.locator(".reply").innerText(), text);
});

test("hostile Markdown stays text", async (t) => {
  const chat = await open(t);
  const url = `${chat.origin}/lure`;
  const markup = `<img src="${url}" onerror="document.title='run'"><script>document.title='run'</script>`;
  const links = `[a](javascript:void(0)) [b](command:jarvis.accept) [c](file:///cart.py) <vscode://x/y> [d](/lure) [site](${url})`;
  chat.model.script(
    [
      say(
        `${markup}\n\n![picture](${url})\n\n${links}\n\n\`\`\`html\n${markup}\n\`\`\`\n\n\`\`\`"><img>\n${markup}\n\`\`\``,
      ),
      call("fs_read", { path: markup }),
    ],
    say("End."),
  );
  await chat.send(markup);
  await chat.ended();
  assert.equal(await chat.page.locator("body :is(img, script, [href], [src], [style], [onerror])").count(), 0);
  assert.equal(await chat.log.locator(".markdown p").first().textContent(), markup);
  assert.deepEqual(await chat.log.locator("pre code").allTextContents(), [markup, markup]);
  assert.deepEqual(await chat.log.locator("a").evaluateAll((links) => links.map(({ title }) => title)), [url]);
  assert.deepEqual(await chat.wishOf(chat.log.getByRole("link", { name: "site" })), { kind: "openLink", url });
});

test("a command's output is live, and neither a reconnect nor a reload loses or repeats anything", async (t) => {
  const chat = await open(t, { settings: `approval.mode = "auto"` });
  const rest = gate();
  chat.model.script([say("one "), rest, say("two"), call("shell_exec", { command: "echo $((6 * 7))x; sleep 600" })]);
  await chat.send("Count");
  await chat.see("one");
  await chat.daemon.disconnect();
  await chat.tell({ kind: "connection", problem: "The daemon has gone." });
  assert.deepEqual(await chat.wishOf(chat.button("Reconnect")), { kind: "reconnect" });
  rest.open();
  await chat.connect();
  await chat.greet();
  await chat.see("42x");
  await chat.shoot("live");
  await chat.button("Stop").click();
  await chat.see("Stopped");
  const shown = () => chat.log.locator(".said, .reply, summary, .ending").allTextContents();
  const before = await shown();
  assert.deepEqual(before.slice(0, 2), ["Count", "one two"]);
  assert.equal(before.length, 4);
  await chat.page.reload();
  await chat.ended();
  assert.deepEqual(await shown(), before);
});

test("a stopped daemon's turn ends, and the conversation goes on with the next", async (t) => {
  const chat = await open(t);
  chat.model.script([say("Half a "), say("thought"), gate()], say("A whole thought."));
  await chat.send("Think");
  await chat.see("Half a thought");
  await chat.daemon.run("stop");
  await chat.daemon.disconnect();
  await chat.connect();
  await chat.greet();
  await chat.ended();
  await chat.send("Again");
  await chat.ended(2);
  assert.equal(await chat.log.locator(".reply").last().textContent(), "A whole thought.");
});

test("a compaction is noted", async (t) => {
  const chat = await open(t, { settings: `memory = { mode = "window", tokens = 4000 }` });
  chat.model.script(say("word ".repeat(5000)), say("Short."));
  await chat.send("Say much");
  await chat.ended();
  await chat.send("Say little");
  await chat.see(/Memory compacted from [\d.]+K to/);
});

test("2,000 events open whole, and the view sticks to the bottom only while the user is there", async (t) => {
  const chat = await open(t, { settings: "agent.max_iterations = 500" });
  const steps = Array.from({ length: 100 }, (_, i) => i);
  const reads = (step) => Array.from({ length: 9 }, (_, i) => call("code_grep", { pattern: `total|${step}-${i}` }));
  chat.model.script(
    ...steps.map((i) => [say(`Step **${i}**\n\n\`\`\`go\nfunc step() int { return ${i} }\n\`\`\``), ...reads(i)]),
    say("The end."),
  );
  const scroller = chat.page.locator(".scroller");
  const atBottom = async () =>
    chat.page.waitForFunction(
      (s) => s.firstChild.getBoundingClientRect().bottom - s.getBoundingClientRect().bottom < 2,
      await scroller.elementHandle(),
    );
  const drawn = () =>
    chat.page.evaluate(() => new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))));
  await chat.send("Search a lot");
  await chat.ended();
  await atBottom();
  await chat.page.reload();
  await chat.ended();
  assert.deepEqual(await chat.log.locator("strong").allTextContents(), steps.map(String));
  assert.ok(chat.asked["jarvis/markdown/parse"].texts.length > 1, "replies are parsed in batches");
  assert.equal(await chat.log.locator(".tool .tick").count(), 900);
  assert.equal(await chat.log.locator(".tool pre").count(), 0);

  await atBottom();
  // A card shrinks, something measures the page, and the card grows again, all within one frame.
  await chat.log.evaluate((log) => {
    log.style.display = "none";
    log.getBoundingClientRect();
    log.style.display = "";
  });
  await drawn();
  assert(await chat.button("Jump to the latest").isHidden());
  await atBottom();

  const more = gate();
  chat.model.script([more, say("More.\n\n".repeat(50))]);
  await chat.send("And more");
  await chat.see("And more");
  const reading = chat.log.getByRole("strong").getByText("50", { exact: true });
  await reading.evaluate((step) => step.scrollIntoView());
  await chat.button("Jump to the latest").waitFor();
  const { y } = await reading.boundingBox();
  more.open();
  await chat.ended(2);
  await drawn();
  assert(Math.abs((await reading.boundingBox()).y - y) < 2, "the text that is being read moved");
  await chat.button("Jump to the latest").click();
  await atBottom();
});
