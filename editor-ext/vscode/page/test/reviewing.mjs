// Turns, approvals and the review of a draft.
/* global document */

import assert from "node:assert/strict";
import { test } from "node:test";
import { call, say } from "../../chat/test/model.mjs";
import { cart, checked, edit, mending } from "./shop.mjs";
import { open } from "./site.mjs";

const multiplied = cart.replace("item.price for", "item.price * item.quantity for");

test("a turn's draft is verified, accepted in part, and undone", async (t) => {
  const site = await open(t);
  const { workspace } = site;
  const changes = site.page.getByRole("tabpanel", { name: "Changes" });
  await site.see("clean", site.badge);
  await site.shoot("welcome");
  site.model.script(...mending());
  await site.send("The cart's total is too low when I buy several of a thing");
  await site.ended();
  await site.see("3 of 3", site.page.getByRole("complementary"));
  await site.see("2 hunks in 1 file", changes);
  await site.see("Checks passed", changes);
  await site.hunk("Line 6").locator(".added .token-keyword", { hasText: "return" }).waitFor();
  assert.equal(await site.hunk("Line 14").locator(".added .changed").textContent(), "items");
  await site.see("2 pending hunks", site.conversations);
  await site.shoot("draft");
  assert.equal(workspace.read("orders/cart.py"), cart);

  await site.button("Verify", site.hunk("Line 6")).click();
  await site.see("Checks passed", site.hunk("Line 6"));
  await site.button("Accept", site.hunk("Line 6")).dblclick();
  await site.see("1 hunk in 1 file", changes);
  await site.see("dirty", site.badge);
  await site.page.getByLabel("Reason for rejecting").fill("things is our word");
  await site.button("Reject", site.hunk("Line 14")).click();
  await site.see("things is our word", site.log);
  await site.see("No pending changes", changes);
  assert.equal(workspace.read("orders/cart.py"), multiplied);

  await site.button("Undo the last landing").click();
  await site.see("clean", site.badge);
  assert.equal(workspace.read("orders/cart.py"), cart);
  await workspace.git("switch", "--create", "quantities");
  await site.see("quantities", site.badge);
});

test("a conflict is left out of Accept all, and settled by itself", async (t) => {
  const site = await open(t);
  site.model.script(...mending());
  await site.send("Mend the cart");
  await site.ended();
  site.workspace.write("orders/cart.py", cart.replace("} things", "} goods"));
  await site.see("goods", site.hunk("Conflict at line 14"));
  await site.shoot("conflict");
  await site.button("Accept all").click();
  await site.see("Left 1 conflict", site.alert);
  assert.equal(site.workspace.read("orders/cart.py"), multiplied.replace("} things", "} goods"));
  await site.button("Take Jarvis’s").click();
  await site.see("No pending changes");
  assert.equal(site.workspace.read("orders/cart.py"), multiplied.replace("} things", "} items"));
});

test("a conflict is redone, and an undo can leave the lines that were changed since", async (t) => {
  const site = await open(t);
  site.model.script(...mending());
  await site.send("Mend the cart");
  await site.ended();
  site.workspace.write("orders/cart.py", cart.replace("} things", "} goods"));
  site.model.script(call("fs_read", { path: "orders/cart.py" }), edit("} goods", "} fine goods"), say("Redone."));
  await site.button("Redo", site.hunk("Conflict at line 14")).click();
  await site.see("fine goods", site.hunk("py: Line 14"));
  await site.ended(2);
  await site.button("Accept orders/cart.py").click();
  await site.see("No pending changes");
  assert.equal(site.workspace.read("orders/cart.py"), multiplied.replace("} things", "} fine goods"));

  site.workspace.write("orders/cart.py", multiplied.replace("} things", "} wares"));
  await site.button("Undo the last landing").click();
  await site.see("wares", site.page.getByRole("alertdialog"));
  await site.button("Leave those lines, and do the rest").click();
  await site.see("were left as they are", site.alert);
  assert.equal(site.workspace.read("orders/cart.py"), cart.replace("} things", "} wares"));
});

test("a command's output is live, and a file's name leads to its hunks or to the map", async (t) => {
  const site = await open(t, { settings: `${checked}\napproval.allow = ["sleep"]` });
  const [reading, editing] = mending();
  site.model.script(reading, editing, [
    call("fs_read", { path: "money/tax.py" }),
    call("shell_exec", { command: "echo forty-two | tr - ' '; sleep 600" }),
  ]);
  await site.send("Mend the cart");
  await site.see("forty two", site.log);
  await site.button("Stop").click();
  await site.see("Stopped");
  await site.hunk("Line 6").waitFor();
  await site.button("orders/cart.py", site.log).last().click();
  await site.hunk("Line 6").and(site.page.locator(":focus")).waitFor();
  await site.button("money/tax.py", site.log).click();
  await site.page.locator(".module[data-key='money/tax.py']:focus").waitFor();
});

test("the model hears why a command was denied, and is not asked about again if that was for good", async (t) => {
  const site = await open(t);
  const deploy = () => call("shell_exec", { command: "./deploy --now" });
  site.model.script([say("I will deploy it."), deploy()], deploy(), deploy(), say("I will leave it."));
  await site.send("Ship it");
  const approval = site.page.getByRole("complementary").getByRole("region", { name: "Approval" });
  await approval.getByLabel("Reason for denying").fill("not on a Friday");
  await site.see("waiting", site.conversations);
  assert.match(await site.page.title(), /^Waiting for you · shop/);
  await site.shoot("approval");
  await site.button("Deny").click();
  await site.log.locator(".tool").nth(1).waitFor();
  assert.match(site.model.heard, /tool denied: .*not on a Friday/);
  await approval
    .filter({ has: site.page.locator("input:placeholder-shown") })
    .getByText("Always deny")
    .click();
  await site.button("In this conversation").click();
  await site.ended();
  assert.equal(await site.log.locator(".tool.failed").count(), 3);
});

test("markup stays text in an answer, a file's name, a title and a todo", async (t) => {
  const markup = `<img src=x onerror="document.title='run'">`;
  const path = `${markup}/a.py`;
  const site = await open(t, { files: { [path]: "a = 1\n", "b/b.py": "b = 1\n" }, settings: "verify.auto = false" });
  site.model.script(
    [call("fs_read", { path }), edit("1", `"${markup}"`, path), call("todo_add", { title: markup, notes: markup })],
    say(`${markup}\n\n![picture](/ui/icon.svg) <script>document.title='run'</script>`),
  );
  await site.send(markup);
  await site.ended();
  assert.equal(await site.log.locator(".markdown p").first().textContent(), markup);
  await site.see(markup, site.log.locator(".tool", { hasText: "Add todo" }));
  await site.see(markup, site.conversations);
  await site.workspace.git("switch", "--create", "<img/src=x>");
  await site.see("<img/src=x>", site.badge);
  await site.see(path, site.page.locator(".file summary"));
  await site.see(markup, site.hunk("Line 1"));
  await site.tab("Todos").click();
  await site.see(markup, site.region("Pending"));
  await site.tab("Map").click();
  await site.page.locator(".module.touched").hover();
  await site.see(markup, site.page.locator(".caption"));
  assert.equal(await site.page.locator("body :is(img:not([alt=Jarvis]), script, [onerror])").count(), 0);
});

test("the keyboard alone prompts, approves, reviews and adds a todo", async (t) => {
  const site = await open(t);
  const { keyboard } = site.page;
  site.model.script(call("shell_exec", { command: "uname -s", network: true }), ...mending());
  await keyboard.type("Mend the cart\n");
  await site.tabTo(site.button("Approve"));
  await keyboard.press("Enter");
  await site.ended();
  await site.tabTo(site.hunk("Line 6"));
  await keyboard.press("j");
  await keyboard.press("r");
  await site.hunk("Line 6").and(site.page.locator(":focus")).waitFor();
  await site.shoot("keyboard");
  await keyboard.press("a");
  await site.see("No pending changes");
  assert.equal(site.workspace.read("orders/cart.py"), multiplied);

  await site.tabTo(site.tab("Changes"));
  await keyboard.press("ArrowRight");
  await keyboard.press("Tab");
  await keyboard.type("Test it\n");
  await site.tabTo(site.page.getByRole("checkbox", { name: "Test it" }));
  await keyboard.press("Space");
  await site.region("Completed").locator("[aria-checked=true]:focus").waitFor();
});

test("a narrow window shows one pane at a time, and the approval in the chat", async (t) => {
  const site = await open(t, { width: 390 });
  const turnTo = async (name) => {
    await site.page.getByRole("navigation", { name: "Panes" }).getByRole("button", { name }).click();
    const overflows = () => [...document.querySelectorAll(".jarvis-page, .top")].some((e) => e.scrollWidth > 390);
    assert.equal(await site.page.evaluate(overflows), false);
  };
  site.model.script(call("shell_exec", { command: "uname -s", network: true }), ...mending());
  await site.send("Mend the cart");
  await site.region("Approval").waitFor();
  await site.shoot("narrow-approval");
  await site.button("Approve").click();
  await site.ended();
  await site.shoot("narrow-chat");
  await turnTo("Map");
  await site.page.locator(".module.touched").waitFor();
  await site.shoot("narrow-map");
  await turnTo("Changes");
  assert.equal(await site.prompt.isVisible(), false);
  await site.shoot("narrow-changes");
  await site.button("Accept all").click();
  await site.see("No pending changes");
  await turnTo("Conversations");
  await site.button("New conversation").click();
  await site.see("What shall we work on?");
});

test("a small window has room for the hunks under an approval, and for the root beside a long branch", async (t) => {
  const site = await open(t);
  const { page } = site;
  const [reading, editing] = mending();
  await site.workspace.git("switch", "--create", "feature/multiply-each-price-by-its-quantity");
  site.model.script(reading, editing, call("shell_exec", { command: "uname -s", network: true }));
  await page.setViewportSize({ width: 1000, height: 560 });
  await site.send("Mend the cart");
  await site.region("Approval").waitFor();
  const hunk = await site.hunk("Line 14").boundingBox();
  assert.ok((await page.locator(".changes .scrolls").boundingBox()).height >= hunk.height);

  await page.setViewportSize({ width: 390, height: 760 });
  await site.see("feature/", site.badge);
  assert.ok(await site.badge.locator("strong").evaluate((name) => name.scrollWidth <= name.clientWidth));
});
