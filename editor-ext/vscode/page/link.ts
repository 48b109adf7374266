// The page's way to the daemon, which mends itself.

import type { Methods } from "../src/protocol";
import { socketURL } from "./key";
import { Socket } from "./socket";

const firstWaitMs = 250;
const longestWaitMs = 8000;

export class Link {
  private socket: Socket | undefined;
  private wake: (() => void) | undefined;

  request<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]> {
    if (!this.socket) return Promise.reject(new Error("Jarvis is not connected yet. Try again in a moment."));
    return this.socket.request(method, params, signal);
  }

  /** Connects, and again whenever that is lost. Each connection's signal aborts at its end. */
  async keepUp(connected: (signal: AbortSignal) => void, lost: (problem: string) => void): Promise<never> {
    for (const hint of ["online", "focus", "storage"]) addEventListener(hint, () => this.retry());
    for (let waitMs = firstWaitMs; ; waitMs = Math.min(2 * waitMs, longestWaitMs)) {
      const socket = (this.socket = new Socket(socketURL()));
      if (await socket.opened) {
        const since = Date.now();
        connected(socket.signal);
        await socket.closed;
        // A server that takes each connection only to drop it is not tried ever faster.
        if (Date.now() - since > longestWaitMs) waitMs = firstWaitMs;
        lost("The connection to Jarvis was lost. Reconnecting…");
      } else {
        lost(await diagnose());
      }
      await this.pause(waitMs);
    }
  }

  /** Cuts the wait before the next try short. */
  retry(): void {
    this.wake?.();
  }

  private pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, ms);
    });
  }
}

/** A browser does not say why a WebSocket was refused, so a plain request finds out. */
async function diagnose(): Promise<string> {
  const response = await fetch(socketURL()).catch(() => undefined);
  if (response?.status === 401) return "You are signed out. Open the link that “jarvis serve” printed.";
  if (response?.status === 426)
    return "The server answers, but its WebSocket does not. A proxy must pass the Upgrade header on.";
  const refusal = (await response?.json().catch(() => undefined)) as { error?: string } | undefined;
  return refusal?.error ?? "The server is gone. Run “jarvis serve” again, and this page will reconnect.";
}
