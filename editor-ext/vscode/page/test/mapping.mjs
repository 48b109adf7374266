// The picture of the workspace.

import assert from "node:assert/strict";
import { test } from "node:test";
import { mending } from "./shop.mjs";
import { open } from "./site.mjs";

const keysOf = (modules) => modules.evaluateAll((all) => all.map(({ dataset }) => dataset.key));

test("the map lights what the draft touches, and shows a module's every edge on focus", async (t) => {
  const site = await open(t);
  const { page } = site;
  site.model.script(...mending());
  await site.send("Mend the cart");
  await site.ended();
  await site.tab("Map").click();
  await site.see("3 modules · 3 dependencies");
  assert.deepEqual(await keysOf(page.locator(".module")), ["web", "orders", "money"]);
  assert.deepEqual(await keysOf(page.locator(".module.touched")), ["orders"]);
  assert.deepEqual(await keysOf(page.locator(".module.affected")), ["web"]);
  assert.equal(await page.locator(".edge:not(.implied)").count(), 2);
  await site.shoot("map");
  await site.tabTo(page.locator("[data-key=web]"));
  await site.see("Uses money, orders");
  assert.equal(await page.locator(".edge.uses").count(), 2);

  await site.button("Reject all").click();
  await page.locator(".module.touched").waitFor({ state: "detached" });
});

test("many modules in cycles neither overlap nor leave the picture, and each opens", async (t) => {
  const names = Array.from({ length: 20 }, (_, i) => `part${i}`);
  const files = names.flatMap((name, i) => {
    const uses = [1, 3, 7, 12].map((step) => `import ${names[(i + step) % names.length]}.core`);
    return [
      [`${name}/core.py`, `${uses.join("\n")}\nimport ${name}.detail\n`],
      [`${name}/detail.py`, "x = 1\n"],
    ];
  });
  const site = await open(t, { files: Object.fromEntries(files) });
  const { page } = site;
  await site.tab("Map").click();
  await site.see("20 modules · 80 dependencies");
  assert.ok((await page.locator(".edge:not(.implied)").count()) < 40);
  const frame = await page.locator(".picture").boundingBox();
  const boxes = await page
    .locator(".module rect")
    .evaluateAll((all) => all.map((e) => e.getBoundingClientRect().toJSON()));
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.deepEqual(
    boxes.filter((a) => boxes.some((b) => meet(a, b))),
    [],
  );
  assert.deepEqual(
    boxes.filter(({ left, right }) => left < frame.x || right > frame.x + frame.width),
    [],
  );

  await page.locator("[data-key=part7]").press("Enter");
  await page.locator("[data-key='part7/core.py']:focus").waitFor();
  await site.see("Uses detail.py");
  await page.getByRole("navigation", { name: "Folder" }).getByRole("button", { name: "shop" }).click();
  await page.locator("[data-key=part7]:focus").waitFor();

  await page.setViewportSize({ width: 390, height: 760 });
  await site.see(/^12 modules/);
});
