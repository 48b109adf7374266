// What the user can do with a conversation's draft. Hunks are always named, so none is decided that was not shown.

import { acceptClean } from "../chat/accept";
import type { Session } from "../chat/session";
import { count } from "../chat/words";
import type { CheckResult, Draft, Hunk } from "../src/protocol";
import type { PageHost } from "./host";

export class Review {
  constructor(
    private readonly session: Session,
    private readonly host: PageHost,
    /** Says why the user rejects. */
    private readonly reason: HTMLInputElement,
  ) {}

  accept(hunks: Hunk[]): Promise<void> {
    return this.session.attempt(async () => {
      const left = await acceptClean(hunks, async (clean) =>
        this.report(await this.host.request("jarvis/draft/accept", this.select(clean))),
      );
      if (left > 0) this.session.say(`Left ${count(left, "conflict")}. Choose Keep mine, Take Jarvis’s or Redo.`);
    });
  }

  reject(hunks: Hunk[]): Promise<void> {
    return this.session.attempt(async () => {
      const reason = this.reason.value;
      this.report(await this.host.request("jarvis/draft/reject", { ...this.select(hunks), reason }));
      if (this.reason.value !== reason) return;
      this.reason.value = "";
      this.reason.dispatchEvent(new Event("input"));
    });
  }

  force(hunk: Hunk): Promise<void> {
    const params = { ...this.select([hunk]), forced: [hunk.id] };
    return this.session.attempt(async () => this.report(await this.host.request("jarvis/draft/accept", params)));
  }

  retry(hunk: Hunk): Promise<void> {
    const { approval, provider, model } = this.session.state;
    const params = { ...this.select([hunk]), attended: true, overrides: { approval, provider, model } };
    return this.session.attempt(() => this.host.request("jarvis/draft/retry", params));
  }

  /** Checks one hunk alone, or the whole draft. */
  verify(hunk?: Hunk): Promise<CheckResult> {
    return this.host.request("jarvis/draft/verify", this.select(hunk ? [hunk] : []));
  }

  async reverse(way: "undo" | "redo", partial: boolean): Promise<void> {
    const { conversation } = this.session.state;
    this.report(await this.host.request(`jarvis/landing/${way}`, { conversation, partial }));
  }

  private select(hunks: Hunk[]) {
    return { conversation: this.session.state.conversation, hunks: hunks.map(({ id }) => id) };
  }

  private report({ notes, unsaved }: Draft): void {
    const inBuffers = unsaved.length > 0 ? [`Changed in an editor, and not saved yet: ${unsaved.join(", ")}`] : [];
    this.session.say([...notes, ...inBuffers].join("\n"));
  }
}
