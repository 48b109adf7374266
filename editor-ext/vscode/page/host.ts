// The browser, as a host for the chat. The address names the conversation, and the tab remembers the rest.

import type { ChatState, Host, Notice, Wish } from "../chat/host";
import type { Methods } from "../src/protocol";
import { Link } from "./link";

const retryMs = 2000;

/** A text too long for the tab's storage stays in its box, and only a reload would lose it. */
function remember(key: string, text: string): void {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    sessionStorage.removeItem(key);
  }
}

export class PageHost implements Host {
  private readonly link = new Link();
  private connection = AbortSignal.abort();
  readonly request = this.link.request.bind(this.link);
  readonly restricted = true;
  readonly typed = { getItem: (key: string) => sessionStorage.getItem(key), setItem: remember };

  constructor(
    /** Grants the wishes that depend on what the page shows. */
    private readonly grant: (wish: Wish) => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  get state(): ChatState {
    const choices = JSON.parse(sessionStorage.getItem("choices") ?? "{}") as ChatState;
    return { ...choices, conversation: location.hash.slice(1) || undefined };
  }

  save({ conversation, ...choices }: ChatState): void {
    remember("choices", JSON.stringify(choices));
    history.replaceState(null, "", conversation ? `#${conversation}` : location.pathname);
  }

  get unsent(): string {
    return sessionStorage.getItem("unsent") ?? "";
  }

  set unsent(text: string) {
    remember("unsent", text);
  }

  listen(listener: (notice: Notice) => void): void {
    const connected = (signal: AbortSignal) => {
      this.connection = signal;
      listener({ kind: "connection" });
      void this.watch("jarvis/overview/read", (overview) => listener({ kind: "overview", overview }));
    };
    void this.link.keepUp(connected, (problem) => listener({ kind: "connection", problem }));
  }

  wish(wish: Wish): void {
    if (wish.kind === "openLink") open(wish.url, "_blank", "noopener,noreferrer");
    else if (wish.kind === "reconnect") this.link.retry();
    else this.grant(wish);
  }

  /** Gives each revision of a long poll, for as long as the present connection lasts. */
  async watch<M extends "jarvis/overview/read" | "jarvis/todo/list">(
    method: M,
    changed: (result: Methods[M]["result"]) => void,
  ): Promise<void> {
    const { connection } = this;
    for (let after: string | undefined; !connection.aborted;) {
      try {
        const result = await this.request(method, { after }, connection);
        after = result.revision;
        changed(result);
      } catch (error) {
        if (error === connection.reason) return;
        this.fail(error);
        await new Promise((resolve) => setTimeout(resolve, retryMs));
      }
    }
  }
}
