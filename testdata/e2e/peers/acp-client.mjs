// The official ACP client, against `jarvis acp`. It prints each message that it is sent, as a line of JSON.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";

const cwd = process.cwd();
const everything = fileURLToPath(new URL("node_modules/.bin/mcp-server-everything", import.meta.url));
const mcpServers = [{ name: "The Reference", command: everything, args: ["stdio"], env: [] }];
const buffers = new Map([[join(cwd, "cart.py"), "TEA = 4\nCAKE = 1\n"]]);
const print = (kind, value) => console.log(kind, JSON.stringify(value));

async function withJarvis(work) {
  // Editors start their agents anywhere, and name the folder later.
  const jarvis = spawn("jarvis", ["acp"], { cwd: "/", stdio: ["pipe", "pipe", "inherit"] });
  let heard = () => {};
  const result = await client({ name: "official client" })
    .onNotification(methods.client.session.update, ({ params }) => {
      print("update", params.update);
      heard(params.update);
    })
    .onRequest(methods.client.session.requestPermission, ({ params }) => {
      print("permission", params);
      return { outcome: { outcome: "selected", optionId: params.options[0].optionId } };
    })
    .onRequest(methods.client.fs.readTextFile, async ({ params: { path } }) => ({
      content: buffers.get(path) ?? (await readFile(path, "utf8")),
    }))
    .onRequest(methods.client.fs.writeTextFile, ({ params: { path, content } }) => {
      buffers.set(path, content);
      return {};
    })
    .connectWith(ndJsonStream(Writable.toWeb(jarvis.stdin), Readable.toWeb(jarvis.stdout)), async (agent) => {
      const clientCapabilities = { fs: { readTextFile: true, writeTextFile: true } };
      await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
      return work(agent, (listener) => (heard = listener));
    });
  jarvis.stdin.end();
  print("exit", await once(jarvis, "exit"));
  return result;
}

const sessionId = await withJarvis(async (agent, listen) => {
  const { sessionId, modes } = await agent.request(methods.agent.session.new, { cwd, mcpServers });
  const prompt = async (text) =>
    print("ended", await agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: "text", text }] }));
  print("modes", modes.currentModeId);
  await prompt("price the cake");
  print("buffers", [...buffers.values()]);

  await agent.request(methods.agent.session.setMode, { sessionId, modeId: "deny" });
  listen(({ content }) => content?.text?.includes("Wait") && agent.notify(methods.agent.session.cancel, { sessionId }));
  await prompt("and the tea");
  return sessionId;
});

console.log("LOADING");
await withJarvis((agent) => agent.request(methods.agent.session.load, { sessionId, cwd, mcpServers: [] }));
