// Opens the page at a link, for a Go test. Each line of input is [act, text], and gets a line once it is done.

import { createInterface } from "node:readline";
import { browser, View } from "../../chat/test/view.mjs";

const view = new View(await browser.newPage({ viewport: { width: 1440, height: 860 } }));
const acts = {
  see: (text) => view.see(text),
  lose: (text) => view.page.getByText(text).waitFor({ state: "hidden" }),
  click: (name) => view.page.getByRole("button", { name }).first().click(),
};

try {
  await view.page.goto(process.argv[2]);
  for await (const line of createInterface(process.stdin)) {
    const [act, text] = JSON.parse(line);
    await acts[act](text);
    console.log("done");
  }
} finally {
  await browser.close();
}
