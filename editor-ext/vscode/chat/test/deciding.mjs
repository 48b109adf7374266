// Approvals, questions, drafts, offers and rewinding.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cart, open } from "./chat.mjs";
import { call, gate, say } from "./model.mjs";

const edit = () => call("fs_edit", { path: "cart.py", old_string: "sum(items)", new_string: "sum(items, 0)" });
const plan = (...statuses) =>
  call("plan_update", {
    items: ["Read the cart", "Start the sum at zero"].map((title, i) => ({ id: `${i}`, title, status: statuses[i] })),
  });

test("a draft is checked, rejected, accepted and rewound", async (t) => {
  const chat = await open(t, { settings: `verify.commands = ["grep -q total cart.py"]` });
  chat.model.script(
    [plan("in_progress", "pending"), call("fs_read", { path: "cart.py" }), call("fs_read", { path: "gone.py" })],
    [edit(), plan("completed", "in_progress")],
    say("The sum now starts at zero."),
  );
  await chat.send("Start at zero");
  await chat.ended();
  assert.match(await chat.region("Plan").textContent(), /1 of 2/);
  await chat.log.locator(".failed .result").getByText("gone.py").waitFor();
  assert.deepEqual(await chat.wishOf(chat.log.getByRole("button", { name: "cart.py" }).first()), {
    kind: "openFile",
    path: "cart.py",
    line: undefined,
  });
  await chat.log.getByText("Edit", { exact: true }).click();
  assert.equal(await chat.log.locator(".added").textContent(), "+sum(items, 0)\n");
  await chat.region("Draft").getByText("Checks passed").waitFor();
  await chat.region("Draft").getByText("1 hunk in 1 file").click();
  await chat.shoot("draft");
  assert.equal((await chat.wishOf(chat.button("Review"))).kind, "openDiff");
  await chat.button("Reject all").click();
  await chat.see("1 hunk rejected");
  assert.equal(chat.daemon.read("cart.py"), cart);

  chat.model.script(edit(), say("Once more."));
  await chat.send("Do it after all");
  await chat.ended(2);
  await chat.button("Accept all").waitFor();
  const shown = chat.daemon.overview.marks.map(({ id }) => id);
  await chat.button("Accept all").click();
  await chat.see("1 hunk accepted");
  assert.deepEqual(chat.asked["jarvis/draft/accept"].hunks, shown);
  assert.match(chat.daemon.read("cart.py"), /sum\(items, 0\)/);

  await chat.button("Rewind to here").last().click();
  await chat.shoot("rewind");
  await chat.button("Rewind").click();
  await chat.log.getByText("Once more.").waitFor({ state: "detached" });
  await chat.page.locator("textarea:focus").waitFor();
  assert.equal(await chat.prompt.inputValue(), "Do it after all");
  assert.deepEqual(await chat.log.locator(".said").allTextContents(), ["Start at zero"]);
  assert.equal(chat.daemon.read("cart.py"), cart);
});

test("accepting all leaves a conflict out", async (t) => {
  const chat = await open(t, { settings: `verify.commands = ["true"]` });
  chat.model.script(
    call("fs_read", { path: "cart.py" }),
    [edit(), call("fs_write", { path: "notes.md", content: "From zero.\n" })],
    say("Done."),
  );
  await chat.send("Start at zero");
  await chat.ended();
  const mine = cart.replace("sum(items)", "sum(items, 1)");
  writeFileSync(join(chat.daemon.options.cwd, "cart.py"), mine);
  await chat.region("Draft").getByText("1 conflict").waitFor();
  await chat.button("Accept all").click();
  await chat.see("1 conflict remains");
  assert.equal(chat.daemon.read("notes.md"), "From zero.\n");
  assert.equal(chat.daemon.read("cart.py"), mine);
});

test("approvals and questions wait, leave the focus alone, and withdraw", async (t) => {
  const chat = await open(t);
  const typing = gate();
  const run = (command) => call("shell_exec", { command });
  chat.model.script(
    [typing, run("uname -s # \u202e")],
    edit(),
    run("uname -m"),
    run("uname -m"),
    call("user_ask", { question: "How many?", options: ["2", "1"] }),
    call("user_ask", { question: "Named what?" }),
    say("Thanks."),
  );
  await chat.page.getByLabel("Approval mode").selectOption("Ask");
  await chat.send("Look around");
  await chat.page.keyboard.type("still ");
  typing.open();
  await chat.region("Approval").getByText("uname -s # \\u{202e}").first().waitFor();
  await chat.page.keyboard.type("typing");
  assert.equal(await chat.prompt.inputValue(), "still typing");
  await chat.page.getByLabel("Reason for denying").fill("it is Linux");
  await chat.button("Deny").click();

  await chat.region("Approval").locator(".added").waitFor();
  assert.match(chat.model.heard, /it is Linux/);
  await chat.shoot("approve-edit");
  await chat.button("Approve").click();

  await chat.region("Approval").getByText("uname -m").first().waitFor();
  await chat.tell({ kind: "command", command: "new" });
  await chat.page.getByText("Always allow").click();
  await chat.region("Approval").getByRole("listitem").getByText("uname").waitFor();
  await chat.shoot("approve-elsewhere");
  await chat.button("In this conversation").click();
  await chat.region("Question").getByRole("button", { name: "Look around" }).click();
  await chat.see("Waiting for you");
  await chat.shoot("question");
  await chat.button("2").click();
  await chat.region("Question").getByText("Named what?").waitFor();
  await chat.daemon.run("answer", "Ada");
  await chat.ended();
  await chat.region("Question").waitFor({ state: "detached" });
  assert.deepEqual(await chat.log.locator(".said").allTextContents(), ["Look around", "2", "Ada"]);
  assert.match(chat.daemon.read("cart.py"), /sum\(items, 0\)/);
});

test("a plan is carried out, and a failed turn goes on", async (t) => {
  const chat = await open(t, { settings: `verify = { commands = ["! grep -n ', 0' cart.py"], repairs = 0 }` });
  chat.model.script(plan("pending", "pending"), say("That is the plan."), 401, edit(), say("Done."));
  await chat.button("Plan only").click();
  await chat.send("Start at zero");
  await chat.button("Carry out the plan").click();
  await chat.log.getByText("scripted refusal").waitFor();
  assert.equal(await chat.button("Plan only").getAttribute("aria-pressed"), "false");
  await chat.shoot("error");
  await chat.button("Go on").click();
  await chat.ended(3);
  await chat.log.getByText("Checks failed").waitFor();
  assert.equal(await chat.log.locator(".ending > button").count(), 0);
  await chat.shoot("failed");
});
