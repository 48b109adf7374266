// One WebSocket to the server, as requests and their answers.

import type { Methods } from "../src/protocol";

interface Answer {
  id: number;
  result?: unknown;
  error?: { message: string; kind?: string };
}

/** A request that the daemon understood, and did not carry out. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly kind?: string,
  ) {
    super(message);
  }
}

const messageTooBig = 1009;

export class Socket {
  private readonly socket: WebSocket;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private readonly life = new AbortController();
  private lastID = 0;
  /** Whether it ever opened. */
  readonly opened: Promise<boolean>;
  readonly closed: Promise<void>;

  constructor(url: URL) {
    const socket = (this.socket = new WebSocket(url.href.replace(/^http/, "ws")));
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
      const answer = JSON.parse(data) as Answer;
      this.waiting.get(answer.id)?.(answer);
    });
    socket.addEventListener("close", (event) => this.abandon(event));
    this.closed = new Promise((resolve) => socket.addEventListener("close", () => resolve()));
    this.opened = new Promise((resolve) => {
      socket.addEventListener("open", () => resolve(true));
      socket.addEventListener("close", () => resolve(false));
    });
  }

  /** Aborts when the socket closes. */
  get signal(): AbortSignal {
    return this.life.signal;
  }

  request<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error("Jarvis is not connected. Try again once it is.");
      const id = ++this.lastID;
      const cancel = () => {
        this.waiting.delete(id);
        if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify({ id, cancel: true }));
        reject(signal?.reason as Error);
      };
      signal?.addEventListener("abort", cancel, { once: true });
      this.waiting.set(id, ({ result, error }) => {
        this.waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (error) reject(new Refusal(error.message, error.kind));
        else resolve(result as Methods[M]["result"]);
      });
      this.socket.send(JSON.stringify({ id, method, params }));
    });
  }

  private abandon({ code, reason }: CloseEvent): void {
    this.life.abort();
    const message =
      code === messageTooBig
        ? reason
        : "The connection was lost before Jarvis answered. See whether it took effect before you try again.";
    for (const [id, settle] of this.waiting) settle({ id, error: { message } });
  }
}
