// A team, and a question for one worker.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./chat.mjs";
import { call, gate, say } from "./model.mjs";
import { of, scriptTeam, write } from "./team.mjs";

test("a team shows as a tree, and its card reads the same after a reload", async (t) => {
  const chat = await open(t);
  const held = gate();
  scriptTeam(chat.model, held);
  await chat.prompt.focus();
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Space"]) await chat.page.keyboard.press(key);
  await chat.send("Build a grade book");
  assert.equal(chat.asked["jarvis/turn/start"].team, true);

  const [plan, crew] = [chat.region("Plan"), chat.log.locator(".crew")];
  await chat.see("Joined · db.py · sent back once", crew);
  await chat.see(/^List/, crew);
  await chat.see("1 of 2", plan);
  await chat.see("database Store the <b>grades</b>", plan.locator("li li"));
  await chat.see("Write the routes", plan.locator("li li", { hasText: "backend" }).locator("li"));
  await chat.prompt.fill("and then");
  await chat.shoot("team-live");
  await chat.page.setViewportSize({ width: 240, height: 720 });
  const { x, width } = await chat.button("Send").boundingBox();
  assert(x + width < 240, "the switches push Send out of a narrow view");
  held.open();
  await chat.ended();
  await chat.see("2 of 2", plan);

  const before = await crew.textContent();
  await chat.page.reload();
  await chat.ended();
  assert.equal(await crew.textContent(), before);
  await crew.getByText("Store the").click();
  await chat.see("syntax error at db.py:1", crew);
  await chat.see("DONE: it is mended.", crew);
  await chat.shoot("team-done");
});

test("a worker's changes ask to join, and a stopped team says what is left", async (t) => {
  const chat = await open(t);
  const subtask = (id, depends_on) => ({ id, title: id, role: "general", task: id, paths: [`${id}.py`], depends_on });
  chat.model.script(
    call("team_run", { kind: "feature", subtasks: [null, 7] }),
    call("team_run", { kind: "feature", subtasks: [subtask("a"), subtask("b", ["a"]), subtask("c", ["b"])] }),
  );
  chat.model.when(of("a"), write("a.py", "A = 1\n"), say("DONE: written."));
  chat.model.when(of("b"), gate());
  await chat.page.getByLabel("Approval mode").selectOption("ask");
  await chat.button("Team").click();
  await chat.send("Build it");
  await chat.see("Take this worker’s changes?");
  await chat.see("A = 1", chat.region("Approval").locator(".diff"));
  await chat.shoot("team-join");
  await chat.button("Approve").click();
  const crew = chat.log.locator(".crew").last();
  await chat.see("Working", crew);
  await chat.button("Stop").click();
  await chat.ended();
  assert.deepEqual(await crew.locator(".state").allTextContents(), ["Joined · a.py", "Stopped", "Not run this time"]);
  await chat.button("Good result").waitFor();
  assert(await chat.button("Jump to the latest").isHidden(), "the changing cards let go of the bottom");
  await chat.shoot("team-stopped");
});

test("a question for a worker shows what it reads, and then its answer", async (t) => {
  const chat = await open(t);
  const held = gate();
  chat.model.script(call("team_ask", { question: "Where is the total?" }), say("In the cart."));
  chat.model.when("Another agent asks you", call("fs_read", { path: "cart.py" }), [held, say("It is in `cart.py`.")]);
  await chat.send("Find the total");
  await chat.see("Read cart.py", chat.log);
  held.open();
  await chat.ended();
  await chat.page.reload();
  await chat.log.getByText("Ask a worker").click();
  await chat.see("cart.py", chat.log.locator(".consultation code"));
  await chat.shoot("team-ask");
});
