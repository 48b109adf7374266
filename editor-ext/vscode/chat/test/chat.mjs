// Opens the bundled view in Chromium, under a strict CSP, joined to a daemon and a scripted model.
/* global window */

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Daemon } from "./daemon.mjs";
import { Model } from "./model.mjs";
import { browser, View } from "./view.mjs";

export const cart = "def total(items):\n    return sum(items)\n";

const html = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; style-src 'self'; img-src data:">
<link rel="stylesheet" href="chat.css"><script defer src="page.js"></script>`;

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: { page: "page.ts", chat: "../chat.css" },
  outdir: "/",
  bundle: true,
  write: false,
});
const served = new Map([["/", html], ...outputFiles.map(({ path, text }) => [path, text])]);

/** Opens a chat that lasts as long as the test. Any error on the page, or breach of the CSP, fails it. */
export async function open(t, { settings = "", connected = true } = {}) {
  const model = new Model();
  const server = createServer((request, response) => {
    if (request.method === "POST") return model.serve(request, response);
    response
      .writeHead(200, {
        "content-type": { css: "text/css", js: "text/javascript" }[request.url.split(".")[1]] ?? "text/html",
      })
      .end(served.get(request.url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const daemon = new Daemon(
    { "cart.py": cart },
    settings,
    connected ? { OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: "scripted-key" } : {},
  );
  const page = await browser.newPage({
    viewport: { width: 340, height: 720 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    await daemon.close();
    server.close().closeAllConnections();
    assert.deepEqual(errors, []);
  });
  const chat = new Chat(page, daemon, model, origin);
  await chat.start();
  return chat;
}

class Chat extends View {
  /** The latest parameters of each method. */
  asked = {};
  /** Methods that fail, as they would with an older daemon. */
  failing = new Set();

  constructor(page, daemon, model, origin) {
    super(page);
    Object.assign(this, { daemon, model, origin });
  }

  async start() {
    const { page, daemon } = this;
    await page.exposeFunction("request", async (method, params) => {
      this.asked[method] = params;
      if (this.failing.has(method)) return { refusal: `${method} is unknown` };
      try {
        return { result: await daemon.rpc.sendRequest(method, params) };
      } catch (error) {
        return { refusal: error.message };
      }
    });
    await page.exposeFunction("wish", (wish) => this.wished?.(wish));
    await page.exposeFunction("listen", () => this.greet());
    await this.connect();
    await page.goto(this.origin);
  }

  connect() {
    return this.daemon.connect((overview) => this.tell({ kind: "overview", overview }));
  }

  greet() {
    return Promise.all([
      this.tell({ kind: "connection" }),
      this.tell({ kind: "overview", overview: this.daemon.overview }),
    ]);
  }

  /** A page that is loading or closing misses a notice, as a real one would. */
  tell(notice) {
    return this.page.evaluate((notice) => window.hear?.(notice), notice).catch(() => {});
  }

  /** Clicks, and gives the next wish. */
  async wishOf(control) {
    const wished = new Promise((resolve) => (this.wished = resolve));
    await control.click();
    return wished;
  }

  /** With CHAT_SHOTS set to a folder, saves pictures there for a person to look at. */
  async shoot(name) {
    if (!process.env.CHAT_SHOTS) return;
    for (const width of [900, 340]) {
      await this.page.setViewportSize({ width, height: 720 });
      for (const colorScheme of ["dark", "light"]) {
        await this.page.emulateMedia({ colorScheme });
        await this.page.screenshot({ path: join(process.env.CHAT_SHOTS, `${name}-${width}-${colorScheme}.png`) });
      }
    }
  }
}
