// What Jarvis has learnt, and its skills, as the page and the extension both list them.

import type { Memory, Methods, Overview, Skill } from "../src/protocol";
import { count, dotted, spaced, when } from "./words";

type Method = "jarvis/memory/list" | "jarvis/skill/list" | "jarvis/conversation/list";
type Request = <M extends Method>(method: M, params: Methods[M]["params"]) => Promise<Methods[M]["result"]>;

export interface Sourced extends Memory {
  /** The title of its conversation, if that is still here. */
  origin?: string;
}

export interface Learnt {
  enabled: boolean;
  /** Without the forged skills. */
  memories: Sourced[];
  omitted: number;
  forged: Sourced[];
  written: Skill[];
  /** Why other skills are skipped. */
  problems: string[];
}

export const pageSize = 50;

/** The daemon announces neither an expiry nor what another door forgets, so a list in sight is read this often. */
export const rereadMs = 15_000;

/** Gives the lists as they are, and again once the model has worded what is new. */
export async function* readLearnt(request: Request, limit: number): AsyncGenerator<Learnt> {
  for (const wait of [false, true]) {
    const { memories, omitted, enabled } = await request("jarvis/memory/list", { limit, wait });
    const [forged, { skills, problems }, conversations] = await Promise.all([
      omitted > 0 ? request("jarvis/memory/list", { kind: "skill", limit }) : { memories },
      request("jarvis/skill/list", {}),
      request("jarvis/conversation/list", {}),
    ]);
    const titles = new Map(conversations.map(({ id, title }) => [id, title || "Untitled"]));
    const sourced = (memory: Memory) => ({ ...memory, origin: titles.get(memory.source.conversation) });
    yield {
      enabled,
      memories: memories.filter(({ kind }) => kind !== "skill").map(sourced),
      omitted,
      forged: forged.memories.filter(({ kind }) => kind === "skill").map(sourced),
      written: skills,
      problems,
    };
  }
}

/** Changes when a turn ends or hunks are decided, but not as the user types. */
export function reviewsIn({ conversations }: Overview): string {
  return JSON.stringify(conversations.map(({ id, running, hunks }) => [id, running, hunks]));
}

export const states: Record<string, string> = {
  doubtful: "Its code has changed much, so it is recalled with a warning.",
  expired: "Its code is gone, so it is no longer recalled.",
};

export function factsOf({ outcome, source }: Memory): string {
  const made = source.memories?.length;
  return dotted(outcome && spaced(outcome), Boolean(made) && `made of ${count(made ?? 0, "task")}`, when(source.time));
}

export const noOrigin = "From a conversation that is deleted, or another clone’s";
export const learningOff = "Learning is off, so nothing is recorded or recalled. [learning].enabled turns it on.";
