// Feedback, recall, and what learning does in the background.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chat.mjs";
import { call, gate, say } from "./model.mjs";

const pressed = (chat, name) => chat.page.getByRole("button", { name, pressed: true });

test("a rating and its reason outlive a reload, and a like task recalls them", async (t) => {
  const chat = await open(t);
  const reason = "money is kept in <i>cents</i>";
  chat.model.script(say("Use floats."), say("Use cents."));
  await chat.send("Add a CSV export for orders");
  await chat.button("Bad result").click();
  await pressed(chat, "Bad result").waitFor();
  await chat.page.getByLabel("Reason for the rating").fill(reason);
  await chat.shoot("rating");
  await chat.page.keyboard.press("Enter");
  await chat.see(reason);
  await chat.page.reload();
  await chat.see(reason);
  await pressed(chat, "Bad result").click();
  assert.equal(await chat.page.getByLabel("Reason for the rating").inputValue(), reason);
  await chat.page.keyboard.press("Escape");

  await chat.tell({ kind: "command", command: "new" });
  await chat.send("Add a CSV export for refunds");
  await chat.log.getByText("Recalled 1 lesson").click();
  await chat.see(`The user said: ${reason}`);
  await chat.ended();
  await chat.shoot("recalled");
});

test("a turn that resumes another shares its rating", async (t) => {
  const chat = await open(t);
  chat.model.script(401, say("Done."), say("Another."));
  await chat.send("Mend the cart");
  await chat.button("Go on").click();
  await chat.ended(2);
  await chat.send("Something else");
  await chat.ended(3);
  await chat.button("Good result").nth(1).click();
  await pressed(chat, "Good result").nth(1).waitFor();
  await chat.page.reload();
  await pressed(chat, "Good result").nth(1).waitFor();
  assert.equal(await chat.button("Good result").last().getAttribute("aria-pressed"), "false");
});

test("learning during a later turn counts in the total, and disturbs nothing", async (t) => {
  const chat = await open(t);
  const [worded, rest] = [gate(), gate()];
  chat.model.wording = [worded, say("Keep it short.")];
  chat.model.script(say("First."), call("user_ask", { question: "Which?" }), [say("Half "), rest, say("and whole.")]);
  await chat.send("One");
  await chat.ended();
  await chat.send("Two");
  await chat.see("Waiting for you");
  await chat.button("Good result").click();
  await pressed(chat, "Good result").waitFor();
  await chat.see("Waiting for you");
  await chat.daemon.run("answer", "this");
  await chat.see("Half");
  worded.open();
  await chat.daemon.run("memory", "--wait");
  rest.open();
  await chat.see("In all: 4.8K in");
  await chat.see("Of that, learning: 1.2K in");
  await chat.see("2.4K in", chat.log.locator(".ending").last());
  assert.deepEqual(await chat.log.locator(".reply").allTextContents(), ["First.", "Half and whole."]);
  await chat.shoot("total");
});

test("with learning off, a turn cannot be rated", async (t) => {
  const chat = await open(t, { settings: "learning.enabled = false" });
  chat.model.script(say("Done."));
  await chat.send("Mend the cart");
  await chat.ended();
  assert.equal(await chat.button("Good result").count(), 0);
});
