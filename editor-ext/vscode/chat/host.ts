// What the chat needs from the program around it: the VS Code extension, or a web page.

import type { Focus, Methods, Overview, Turn } from "../src/protocol";

/** The requests that the chat makes. A host passes on no others. */
export const chatMethods = [
  "jarvis/approval/decide",
  "jarvis/conversation/delete",
  "jarvis/conversation/get",
  "jarvis/conversation/list",
  "jarvis/conversation/prompts",
  "jarvis/conversation/rewind",
  "jarvis/daemon/status",
  "jarvis/draft/accept",
  "jarvis/draft/reject",
  "jarvis/events/read",
  "jarvis/index/complete",
  "jarvis/markdown/parse",
  "jarvis/provider/list",
  "jarvis/question/answer",
  "jarvis/queue/drop",
  "jarvis/turn/cancel",
  "jarvis/turn/rate",
  "jarvis/turn/start",
] as const satisfies readonly (keyof Methods)[];

export type ChatMethod = (typeof chatMethods)[number];

/** What the chat remembers across a reload. The host also applies the pickers to turns that it begins itself. */
export interface ChatState {
  conversation?: string;
  provider?: string;
  model?: string;
  approval?: string;
}

/** What the host tells the chat. */
export type Notice =
  | { kind: "overview"; overview: Overview }
  /** The selection in the editor, which the next prompt may take along. */
  | { kind: "selection"; focus?: Focus; label?: string }
  /** Show this conversation, and the turn in it. */
  | { kind: "follow"; turn: Turn }
  /** The daemon is there, perhaps anew. Or it is not, for a reason that has the remedy. */
  | { kind: "connection"; problem?: string }
  | { kind: "command"; command: "new" | "history" | "focus" };

/** What the user asks the host for, always by a click or a key. */
export type Wish =
  | { kind: "openFile"; path: string; line?: number }
  | { kind: "openDiff"; conversation: string; path?: string }
  /** Only http and https. */
  | { kind: "openLink"; url: string }
  | { kind: "connectModel" }
  | { kind: "reconnect" };

export interface Host {
  readonly state: ChatState;
  save(state: ChatState): void;
  /** The prompt being written. A host may keep it for the next time that it mounts the chat. */
  unsent?: string;
  /** Where other half-written text, such as a reason for denying, outlives a reload. */
  readonly typed?: Pick<Storage, "getItem" | "setItem">;
  /** The daemon refuses this host an approval mode that is looser than its own. */
  readonly restricted?: boolean;
  /** Rejects with an Error whose message is for the user. */
  request<M extends ChatMethod>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]>;
  /** The listener first hears how things stand: the connection, the overview and the selection. */
  listen(listener: (notice: Notice) => void): void;
  wish(wish: Wish): void;
}
