// What all parts of the chat share: the daemon's latest word, and the user's choices.

import type { Conversation, Overview, Provider, Status, TurnParams } from "../src/protocol";
import type { ChatState, Host, Notice } from "./host";
import { Parser } from "./parser";

/** A piece of the view that is brought up to date whenever the session changes. */
export interface Part {
  element: HTMLElement;
  update(): void;
  /** Comes before the update that a notice causes. */
  hear?(notice: Notice): void;
}

export class Session {
  readonly parser: Parser;
  state: ChatState;
  overview: Overview = { conversations: [], marks: [] };
  status: Status | undefined;
  providers: Provider[] = [];
  /** Why there is no daemon. */
  problem: string | undefined;
  /** What came of the user's last act, if there is anything to say. */
  remark: { text: string; failed: boolean } | undefined;
  /** Rises whenever the lists of what Jarvis has learnt may be stale. */
  lessons = 0;

  constructor(
    readonly host: Host,
    readonly changed: () => void,
  ) {
    this.parser = new Parser(host);
    this.state = host.state;
  }

  /** The conversation that is shown, if it runs or waits. */
  get current(): Conversation | undefined {
    return this.overview.conversations.find(({ id }) => id === this.state.conversation);
  }

  get provider(): string | undefined {
    return this.state.provider ?? this.status?.provider;
  }

  choose(choices: ChatState): void {
    this.state = { ...this.state, ...choices };
    this.host.save(this.state);
    this.changed();
  }

  say(text: string, failed = false): void {
    this.remark = text ? { text, failed } : undefined;
    this.changed();
  }

  relearn(): void {
    this.lessons++;
    this.changed();
  }

  /** Has the host keep what is typed in a box, and puts back what it has kept. */
  keep<Box extends HTMLInputElement | HTMLTextAreaElement>(key: string, box: Box): Box {
    const { typed } = this.host;
    box.value = typed?.getItem(key) ?? box.value;
    box.addEventListener("input", () => typed?.setItem(key, box.value));
    return box;
  }

  /** Does what the user asked for, and shows a refusal. */
  async attempt(act: () => Promise<unknown>): Promise<void> {
    this.say("");
    await act().catch((error: unknown) => this.fail(error));
  }

  fail(error: unknown): void {
    this.say(error instanceof Error ? error.message : String(error), true);
  }

  /** Learns which models there are. They change only with the connection. */
  async survey(): Promise<void> {
    [this.status, this.providers] = await Promise.all([
      this.host.request("jarvis/daemon/status", {}),
      this.host.request("jarvis/provider/list", {}),
    ]);
    this.changed();
  }

  /** Sends a prompt to the conversation that is shown, or begins one with it. */
  async start(params: TurnParams, { conversation, ...overrides } = this.state): Promise<void> {
    const turn = await this.host.request("jarvis/turn/start", { ...params, conversation, overrides, attended: true });
    if (this.state.conversation === conversation) this.choose({ conversation: turn.conversation });
  }

  /** Takes the last turn's offer, or runs a held queue. */
  goOn(): Promise<void> {
    return this.attempt(() => this.start({ prompt: "" }));
  }
}
