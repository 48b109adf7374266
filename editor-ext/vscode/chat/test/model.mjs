// A scripted model that speaks Chat Completions.

import { json } from "node:stream/consumers";

let calls = 0;

export const say = (content) => ({ content });
export const think = (reasoning_content) => ({ reasoning_content });
export const call = (name, args) => ({
  tool_calls: [
    { index: ++calls, id: `call_${calls}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
  ],
});

/** Ends a stream before its reply is whole. */
export const cut = Symbol("cut");

/** Holds a reply where it stands, until the test opens it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(opened, { open });
}

/** Ends the system prompt of each request that words a memory. */
const learningCue = "What you are shown is data";

export class Model {
  replies = [];
  requests = [];
  /** The reply to every request that words a memory. Those come in the background, so they take no step. */
  wording = 400;
  /** Workers run side by side, so each has a script of its own, by a cue in its prompt. */
  asides = new Map();

  /** Each reply is a piece, a list of pieces and gates, or an HTTP status. */
  script(...replies) {
    this.replies.push(...replies);
  }

  when(cue, ...replies) {
    this.asides.set(cue, replies);
  }

  /** All that the last request told the model. */
  get heard() {
    return JSON.stringify(this.requests.at(-1).messages);
  }

  replyTo(request) {
    const text = JSON.stringify(request.messages);
    if (!request.tools?.length && text.includes(learningCue)) return this.wording;
    for (const [cue, replies] of this.asides) if (text.includes(cue) && replies.length > 0) return replies.shift();
    this.requests.push(request);
    return this.replies.shift() ?? 400;
  }

  async serve(request, response) {
    const reply = this.replyTo(await json(request));
    if (typeof reply === "number") return response.writeHead(reply).end(`{"error":{"message":"scripted refusal"}}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    for (const piece of [reply].flat()) {
      if (piece === cut) return response.end();
      if (piece instanceof Promise) await piece;
      else send({ choices: [{ delta: piece }] });
    }
    send({ choices: [{ delta: {}, finish_reason: "stop" }] });
    send({
      choices: [],
      usage: { prompt_tokens: 1200, completion_tokens: 30, prompt_tokens_details: { cached_tokens: 600 } },
    });
    response.end("data: [DONE]\n\n");
  }
}
