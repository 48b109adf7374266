// The real `jarvis lsp`, on a scratch workspace and home.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { createMessageConnection } from "vscode-jsonrpc/node";

const binary = fileURLToPath(new URL("../../../../bin/jarvis", import.meta.url));

export class Daemon {
  scratch = mkdtempSync(join(tmpdir(), "chat-"));
  overview = { conversations: [], marks: [] };

  constructor(files, settings, variables) {
    const { scratch } = this;
    this.options = {
      cwd: join(scratch, "work"),
      env: { PATH: process.env.PATH, HOME: join(scratch, "home"), XDG_RUNTIME_DIR: scratch, ...variables },
    };
    for (const [path, text] of Object.entries({ ...files, "../home/.config/jarvis/config.toml": settings })) {
      const file = join(this.options.cwd, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }

  read(path) {
    return readFileSync(join(this.options.cwd, path), "utf8");
  }

  async connect(changed) {
    this.child = spawn(binary, ["lsp"], { ...this.options, stdio: ["pipe", "pipe", "ignore"] });
    this.exited = once(this.child, "exit");
    this.rpc = createMessageConnection(this.child.stdout, this.child.stdin);
    this.rpc.onNotification("jarvis/overview/changed", (overview) => changed((this.overview = overview)));
    this.rpc.listen();
    await this.rpc.sendRequest("initialize", {
      rootUri: pathToFileURL(this.options.cwd).href,
      capabilities: {},
      initializationOptions: { draws: true },
    });
    await this.rpc.sendNotification("initialized", {});
  }

  async disconnect() {
    this.rpc.dispose();
    this.child.kill();
    await this.exited;
  }

  run(...args) {
    return promisify(execFile)(binary, args, this.options);
  }

  async close() {
    await this.disconnect();
    await this.run("stop");
    rmSync(this.scratch, { recursive: true, maxRetries: 10 });
  }
}
