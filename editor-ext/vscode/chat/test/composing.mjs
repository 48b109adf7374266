// The composer, and moving between conversations.
/* global ClipboardEvent, DataTransfer, DragEvent, File, OffscreenCanvas */

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chat.mjs";
import { call, gate, say } from "./model.mjs";

async function giveImage(box, type) {
  const canvas = new OffscreenCanvas(60, 40);
  canvas.getContext("2d").fillRect(10, 10, 40, 20);
  const data = new DataTransfer();
  data.items.add(new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" }));
  box.dispatchEvent(
    type === "paste"
      ? new ClipboardEvent(type, { clipboardData: data })
      : new DragEvent(type, { dataTransfer: data, bubbles: true }),
  );
}

test("a prompt takes mentions, the selection, images and a model, by keyboard", async (t) => {
  const chat = await open(t);
  const { keyboard } = chat.page;
  await chat.page.locator("[aria-label=Model]", { hasText: "gpt" }).waitFor();
  await chat.shoot("welcome");
  await chat.button("Model").press("Enter");
  await chat.shoot("models");
  await keyboard.type("my-own-model");
  await keyboard.press("Enter");

  await chat.tell({ kind: "selection", focus: { path: "cart.py", first_line: 2, last_line: 2 }, label: "cart.py:2" });
  await chat.prompt.evaluate(giveImage, "paste");
  await chat.prompt.evaluate(giveImage, "drop");
  await chat.button("Remove the image").nth(1).click();
  await keyboard.type("Explain @tot");
  await chat.page.getByRole("option", { name: "total", selected: true }).waitFor();
  await chat.shoot("mentions");
  await keyboard.press("Enter");
  await keyboard.press("Shift+Enter");
  await keyboard.type("briefly");
  await chat.prompt.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await keyboard.type(" please");
  chat.model.script(say("It adds."));
  await keyboard.press("Enter");
  await chat.ended();
  assert.match(await chat.log.locator(".said").textContent(), /^Explain @\S*total\S* \nbriefly please/);
  assert.equal(chat.model.requests[0].model, "my-own-model");
  assert.match(chat.model.heard, /cart\.py:2|lines? 2/);
  assert.equal(chat.model.heard.match(/data:image\/png/g).length, 1);
  assert.equal(await chat.log.getByAltText("Attached image").count(), 1);
});

test("prompts queue, steer and are dropped while a turn runs", async (t) => {
  const chat = await open(t);
  const busy = gate();
  chat.model.script([busy, call("fs_list", {})], say("First done."), say("Second done."));
  await chat.send("First");
  await chat.send("Never mind");
  await chat.send("Second");
  await chat.send("Be brief", "Steer");
  await chat.button("Drop “Never mind”").click();
  await chat.page.getByText("Never mind").waitFor({ state: "detached" });
  await chat.prompt.fill("Third");
  await chat.shoot("queue");
  busy.open();
  await chat.ended(2);
  assert.deepEqual(await chat.log.locator(".said").allTextContents(), ["First", "Be brief", "Second"]);
});

test("stopping holds the queue until it is run", async (t) => {
  const chat = await open(t);
  chat.model.script([say("Busy."), gate()], say("Second done."));
  await chat.send("First");
  await chat.see("Busy.");
  await chat.send("Second");
  await chat.button("Stop").click();
  await chat.see("Held");
  await chat.button("Run the queue").click();
  await chat.see("Second done.");
});

test("with no model it says so, keeps a refused prompt, and finds past conversations", async (t) => {
  const chat = await open(t, { connected: false });
  await chat.see("No model is connected");
  await chat.shoot("unconnected");
  assert.deepEqual(await chat.wishOf(chat.button("Connect a model")), { kind: "connectModel" });

  await chat.tell({ kind: "selection", focus: { path: "../outside.py", first_line: 1, last_line: 1 } });
  await chat.prompt.fill("apples");
  await chat.prompt.press("Enter");
  await chat.page.getByRole("alert").getByText("outside.py").waitFor();
  assert.equal(await chat.prompt.inputValue(), "apples");
  await chat.button("Remove the selection").click();
  await chat.send("apples");
  await chat.ended();
  await chat.tell({ kind: "command", command: "new" });
  await chat.send("pears");
  await chat.ended();

  const past = chat.region("Past conversations");
  await chat.tell({ kind: "command", command: "history" });
  await past.getByText("pears").waitFor();
  await chat.shoot("history");
  await chat.page.keyboard.type("apples");
  await past.getByText("pears").waitFor({ state: "detached" });
  await chat.page.keyboard.press("Enter");
  await chat.log.locator(".said", { hasText: "apples" }).waitFor();

  await chat.tell({ kind: "command", command: "history" });
  await chat.button("Delete “pears”").click();
  await chat.button("Delete").click();
  await past.getByText("pears").waitFor({ state: "detached" });
  await chat.page.keyboard.press("Escape");
  const [left, ...others] = await chat.daemon.rpc.sendRequest("jarvis/conversation/list", {});
  assert.deepEqual([left.title, others], ["apples", []]);
  await chat.daemon.rpc.sendRequest("jarvis/conversation/delete", { conversation: left.id });
  await chat.see("What shall we work on?");
});
