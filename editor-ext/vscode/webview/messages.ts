// What the extension and the chat's page post to each other.

import type { ChatMethod, ChatState, Notice, Wish } from "../chat/host";
import type { Methods } from "../src/protocol";

export type FromPage =
  | { kind: "loaded" }
  | { kind: "request"; id: number; method: ChatMethod; params: Methods[ChatMethod]["params"] }
  | { kind: "cancel"; id: number }
  | { kind: "save"; state: ChatState }
  | { kind: "unsent"; text: string }
  | { kind: "wish"; wish: Wish };

export type ToPage =
  /** Answers `loaded`, and comes before any notice. */
  | { kind: "mount"; state: ChatState; unsent: string }
  | { kind: "notice"; notice: Notice }
  | { kind: "reply"; id: number; result?: unknown; error?: string };
