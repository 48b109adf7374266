// Finds out from the log whether a prompt arrived, when its answer was lost to a reload or with the connection.

import type { Host } from "./host";

/** A prompt, and where the daemon stood just before it was sent. */
type Sent = { prompt: string } & ({ conversation: string; after: number } | { since: number });

// A conversation that has only just begun is among this many of the latest.
const recent = 20;

export class Receipt {
  private sent: Sent | null;

  constructor(private readonly host: Host) {
    this.sent = JSON.parse(host.typed?.getItem("sent") ?? "null") as Sent | null;
  }

  /** Notes a prompt that is about to go to a conversation, or to begin one. */
  async expect(prompt: string, conversation?: string): Promise<void> {
    if (conversation) {
      const { seq } = await this.host.request("jarvis/conversation/get", { conversation });
      this.keep({ prompt, conversation, after: seq });
    } else {
      const [latest] = await this.host.request("jarvis/conversation/list", { limit: 1 });
      this.keep({ prompt, since: latest ? Date.parse(latest.prompted) : 0 });
    }
  }

  clear(): void {
    this.keep(null);
  }

  /** Gives the noted prompt, once, if the daemon has it. */
  async claim(): Promise<{ prompt: string; conversation: string } | undefined> {
    const { sent } = this;
    if (!sent) return undefined;
    const finding = "since" in sent ? this.begunBy(sent) : this.continuedBy(sent);
    const conversation = await finding.catch(() => undefined); // it may have been deleted
    if (!conversation || this.sent !== sent) return undefined;
    this.clear();
    return { prompt: sent.prompt, conversation };
  }

  private keep(sent: Sent | null): void {
    this.sent = sent;
    this.host.typed?.setItem("sent", JSON.stringify(sent));
  }

  private async begunBy({ prompt, since }: Extract<Sent, { since: number }>): Promise<string | undefined> {
    for (const { id, prompted } of await this.host.request("jarvis/conversation/list", { limit: recent })) {
      if (Date.parse(prompted) <= since) continue;
      const [first] = (await this.host.request("jarvis/conversation/prompts", { conversation: id })).prompts;
      if (first?.content.trim() === prompt.trim() && Date.parse(first.time) > since) return id;
    }
    return undefined;
  }

  private async continuedBy(sent: Extract<Sent, { after: number }>): Promise<string | undefined> {
    const { prompt, conversation } = sent;
    const { seq } = await this.host.request("jarvis/conversation/get", { conversation });
    for (let { after } = sent; after < seq;) {
      for (const event of await this.host.request("jarvis/events/read", { conversation, after })) {
        const isPrompt = event.type === "queued" || (event.type === "user_message" && !event.queued);
        if (isPrompt && event.content.trim() === prompt.trim()) return conversation;
        after = event.seq;
      }
    }
    return undefined;
  }
}
