// The official MCP client, against `jarvis mcp-serve`. Arguments: a protocol version, and a JSON list of calls.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [version, calls] = process.argv.slice(2);
const mode = version < "2026" ? "legacy" : { pin: version };
const client = new Client({ name: "official client", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command: "jarvis", args: ["mcp-serve"], env: process.env }));

const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(calls)) {
  if (!tools.some(({ name }) => name === call.name)) throw new Error(`${call.name} is not listed`);
  const { content, isError } = await client.callTool(call);
  if (isError) throw new Error(content[0].text);
  results.push(content[0].text);
}
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion(), results }));
await client.close();
