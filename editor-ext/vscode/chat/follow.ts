// Reads a conversation's log as it grows.

import type { Event } from "../src/protocol";
import type { Session } from "./session";

const retryMs = 2000;

export interface Reader {
  readonly conversation: string;
  /** Of the last event that it has drawn. */
  readonly seq: number;
  /** Fetches what drawing these events takes, so that they appear whole. */
  prepare(events: Event[]): Promise<void>;
  draw(events: Event[]): void;
}

/** Gives the reader each event that it has not had, in and between turns, until the signal. */
export async function follow(session: Session, reader: Reader, signal: AbortSignal): Promise<void> {
  const { conversation } = reader;
  for (;;) {
    const events = await session.host
      .request("jarvis/events/read", { conversation, after: reader.seq }, signal)
      .catch((error: unknown) => recover(session, conversation, error, signal));
    await reader.prepare(events);
    if (signal.aborted) return;
    reader.draw(events);
  }
}

/** Leaves a conversation that was deleted, and otherwise waits before the next try. */
async function recover(session: Session, conversation: string, error: unknown, signal: AbortSignal): Promise<Event[]> {
  // With no list the connection is lost, which the host reports.
  const stored = signal.aborted
    ? undefined
    : await session.host.request("jarvis/conversation/list", {}).catch(() => undefined);
  if (stored && !signal.aborted) {
    if (stored.some(({ id }) => id === conversation)) session.fail(error);
    else leave(session);
  }
  await new Promise((resolve) => setTimeout(resolve, retryMs));
  return [];
}

function leave(session: Session): void {
  session.choose({ conversation: undefined });
  session.say("That conversation has been deleted. Your next prompt begins a new one.");
}
