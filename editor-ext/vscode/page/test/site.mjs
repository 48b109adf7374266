// Opens the page by the link that `jarvis serve` prints.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Model } from "../../chat/test/model.mjs";
import { browser, View } from "../../chat/test/view.mjs";
import { Workspace } from "../../chat/test/workspace.mjs";
import { checked, shop } from "./shop.mjs";

/** Opens a page that lasts as long as the test. An error on it, or a request to another origin, fails the test. */
export async function open(t, { files = shop, settings = checked, variables = {}, width = 1440 } = {}) {
  const model = new Model();
  const service = createServer((request, response) => model.serve(request, response));
  await once(service.listen(0, "127.0.0.1"), "listening");
  const workspace = new Workspace(files, settings, {
    OPENAI_BASE_URL: `http://127.0.0.1:${service.address().port}/v1`,
    OPENAI_API_KEY: "scripted-key",
    ...variables,
  });
  const context = await browser.newContext({ viewport: { width, height: 860 } });
  const site = new Site(await context.newPage(), workspace, model);
  t.after(async () => {
    await context.close();
    await site.stopServing();
    await workspace.close();
    service.close().closeAllConnections();
    assert.deepEqual(site.faults, []);
  });
  await workspace.git("init", "--initial-branch=main");
  await workspace.git("add", ".");
  await workspace.git("commit", "--message=Begin");
  await site.page.goto(await site.serve("127.0.0.1:0"));
  await site.badge.locator(".pill").first().waitFor();
  return site;
}

class Site extends View {
  faults = [];
  /** Set by a test that takes the server away, since the browser logs each failed try. */
  outages = false;

  constructor(page, workspace, model) {
    super(page);
    Object.assign(this, { workspace, model });
    this.badge = page.getByRole("status", { name: "Workspace" });
    this.alert = page.getByRole("alert");
    this.conversations = page.getByRole("navigation", { name: "Conversations" });
    const stayHome = (url) =>
      new URL(url.replace(/^blob:/, "")).host === this.host || this.faults.push(`left for ${url}`);
    page.on("request", (request) => stayHome(request.url()));
    page.on("websocket", (socket) => stayHome(socket.url()));
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => {
      const expected = this.outages && /^(WebSocket connection to|Failed to load resource)/.test(message.text());
      if (message.type() === "error" && !expected) this.faults.push(message.text());
    });
  }

  /** Starts the server, by default where it was before, and gives its link. */
  async serve(address = this.host, ...flags) {
    this.server = this.workspace.spawn("serve", "--addr", address, ...flags);
    this.exited = once(this.server, "exit");
    for await (const line of createInterface(this.server.stdout)) {
      const [link] = /http:\S+/.exec(line) ?? [];
      if (!link) continue;
      this.host = new URL(link).host;
      return link;
    }
    throw new Error("jarvis serve ended without printing a link");
  }

  async stopServing() {
    this.server?.kill();
    await this.exited;
  }

  /** Puts a relay in the page's socket, which can lose the next prompt or its answer, and then the connection. */
  async unreliable() {
    const line = { loses: undefined };
    await this.page.routeWebSocket(/socket/, (page) => {
      const server = page.connectToServer();
      let doomed;
      const drop = () => {
        line.loses = undefined;
        page.onMessage(() => {}); // frames still on their way are lost too, and the browser logs a send after the close
        void page.close();
        void server.close();
      };
      page.onMessage((frame) => {
        const { id, method } = JSON.parse(frame);
        if (method === "jarvis/turn/start" && line.loses === "prompt") return drop();
        if (method === "jarvis/turn/start" && line.loses) doomed = id;
        server.send(frame);
      });
      server.onMessage((frame) => {
        if (JSON.parse(frame).id !== doomed) page.send(frame);
        else if (line.loses === "answer") drop();
        else void line.loses(); // the test goes on while the page waits
      });
    });
    await this.page.reload();
    await this.badge.locator(".pill").first().waitFor();
    return line;
  }

  tab(name) {
    return this.page.getByRole("tab", { name });
  }

  hunk(name) {
    return this.page.getByRole("article", { name });
  }

  /** Presses Tab until a control has the focus, which must then be drawn. */
  async tabTo(control) {
    await control.waitFor();
    for (let presses = 0; presses < 100; presses++) {
      if (await control.evaluate((element) => element.matches(":focus-visible"))) return;
      await this.page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${control}`);
  }

  /** With CHAT_SHOTS set to a folder, saves pictures there for a person to look at. */
  async shoot(name) {
    if (!process.env.CHAT_SHOTS) return;
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      const path = join(process.env.CHAT_SHOTS, `page-${name}-${colorScheme}.png`);
      await this.page.screenshot({ path, animations: "disabled" });
    }
  }
}
