// A team's plan, and the lists of memories and skills.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gate, say } from "../../chat/test/model.mjs";
import { scriptTeam, write } from "../../chat/test/team.mjs";
import { shop } from "./shop.mjs";
import { open } from "./site.mjs";

test("the plan pane shows a team as a tree, and the switch outlives a reload", async (t) => {
  const site = await open(t);
  const held = gate();
  scriptTeam(site.model, held);
  await site.tabTo(site.button("Team"));
  await site.page.keyboard.press("Space");
  await site.page.reload();
  await site.send("Build a grade book");
  await site.see("Joined the draft", site.page.locator(".planned li li li"));
  await site.see("Write the routes", site.page.locator(".planned li li li"));
  await site.shoot("team");
  held.open();
  await site.ended();
  await site.see("2 hunks in 2 files");
});

test("a memory is listed at once, then worded, and leads to its source until that is deleted", async (t) => {
  const site = await open(t);
  const memories = site.region("Memories");
  const worded = gate();
  site.model.wording = [worded, say("Keep __init__.py <b>empty</b>.")];
  site.model.script(say("Like so."));
  await site.tab("Memory").click();
  await site.see("Jarvis learns when you accept", memories);
  await site.shoot("memory-empty");
  await site.send("Explain the cart");
  await site.button("Good result").click();
  await memories.locator("summary", { hasText: "Explain the cart" }).click();
  worded.open();
  await site.see("Keep __init__.py <b>empty</b>.", memories);

  await site.button("New conversation").click();
  await site.button("From “Explain the cart”").click();
  await site.see("Like so.", site.log);
  await site.button("Delete “Explain the cart”").click();
  await site.button("Delete").click();
  await site.see("From a conversation that is deleted", memories);

  await site.button("Forget “Explain the cart”").click();
  await site.button("Cancel").click();
  await site.button("Forget “Explain the cart”").click();
  await site.button("Forget").click();
  await site.see("Nothing yet.", memories);
  assert.doesNotMatch((await site.workspace.run("memory")).stdout, /Explain/);
});

test("reviews in another door forge a skill, which is listed with the written ones", async (t) => {
  const written = "---\nname: release\ndescription: Cuts a release\n---\nTag it.\n";
  const site = await open(t, {
    files: { ...shop, ".agents/skills/release/SKILL.md": written },
    settings: "learning.skill_threshold = 2\nverify.auto = false",
  });
  const skills = site.region("Skills");
  await site.workspace.run("trust");
  site.model.wording = say("---\nname: csv-export\ndescription: Adds an export\n---\n## Steps\nUse csv.writer.");
  await site.tab("Memory").click();
  await site.see("Cuts a release", skills);
  for (const [i, thing] of ["orders", "refunds"].entries()) {
    site.model.script(write(`${thing}.py`, `def export_${thing}(rows):\n    return rows\n`), say("Done."));
    await site.send(`Add a CSV export for ${thing}`);
    await site.ended(i + 1);
    await site.workspace.run("accept");
    await site.see(`Add a CSV export for ${thing}`, site.region("Memories"));
  }
  await skills.getByText("csv-export").click();
  await site.see("Use csv.writer.", skills);
  await site.see("made of 2 tasks", skills);

  site.workspace.write("orders.py", "\n");
  await site.tab("Todos").click();
  await site.tab("Memory").click();
  await site.see("expired", site.region("Memories"));
  await site.shoot("memory");
  await site.page.setViewportSize({ width: 360, height: 720 });
  await site.region("Memories").locator("summary").first().click();
  await site.shoot("memory-narrow");
  await site.button("Forget “csv-export”").click();
  await site.button("Forget").click();
  await skills.getByText("csv-export").first().waitFor({ state: "detached" });
});

test("the Memory pane says when learning is off", async (t) => {
  const site = await open(t, { settings: "learning.enabled = false" });
  await site.tab("Memory").click();
  await site.see("Learning is off");
});
