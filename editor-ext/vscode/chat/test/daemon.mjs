// The real `jarvis lsp`, on a scratch workspace.

import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { Workspace } from "./workspace.mjs";

export class Daemon extends Workspace {
  overview = { conversations: [], marks: [] };

  async connect(changed) {
    this.child = this.spawn("lsp");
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

  async close() {
    await this.disconnect();
    await super.close();
  }
}
