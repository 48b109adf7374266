// The Memory pane: what Jarvis has learnt, and its skills. It reads them only while it is in sight.

import type { Chat } from "../chat/chat";
import { button, h, keepingFocus, reconcile } from "../chat/dom";
import { type Learnt, learningOff, pageSize, readLearnt, rereadMs, reviewsIn, type Sourced } from "../chat/learnt";
import { note } from "../chat/notes";
import type { Part } from "../chat/session";
import type { PageHost } from "./host";
import { memoryCard, skillCard } from "./memorycard";

const noMemories =
  "Nothing yet. Jarvis learns when you accept, reject or undo its work, or rate a turn, and recalls it on like tasks.";
const noSkills =
  "None yet. Jarvis forges one once several like tasks have gone well. You can write one as .agents/skills/NAME/SKILL.md.";

export class MemoryPane implements Part {
  readonly element: HTMLElement;
  private readonly off = note(learningOff, "warning");
  private readonly memories = h("ul", "");
  private readonly older = button("Show older ones", () => this.extend());
  private readonly forged = h("ul", "");
  private readonly written = h("ul", "");
  private readonly problems = h("div", "");
  private readonly none = { memories: note(noMemories), skills: note(noSkills) };
  private readonly scroller = h("div", { class: "scrolls", tabindex: "-1" });
  /** A card is drawn again when its memory changes, and should stay unfolded. */
  private readonly unfolded = new Set<string>();
  private limit = pageSize;
  private reading: AbortController | undefined;
  /** How things stood when the lists were last read. */
  private seen = "";

  constructor(
    private readonly chat: Chat,
    private readonly host: PageHost,
    private readonly inSight: () => boolean,
  ) {
    const section = (label: string, ...content: HTMLElement[]) =>
      h("section", { "aria-label": label }, h("h2", "", label), ...content);
    for (const unknown of [this.off, this.older, ...Object.values(this.none)]) unknown.hidden = true;
    this.scroller.append(
      this.off,
      section("Skills", this.forged, this.written, this.none.skills, this.problems),
      section("Memories", this.memories, this.none.memories, this.older),
    );
    this.element = h("div", "learnt", this.scroller);
    setInterval(() => document.hidden || this.reading || void this.read(), rereadMs);
  }

  update(): void {
    const { overview, lessons, problem } = this.chat.session;
    this.element.classList.toggle("unsure", Boolean(problem));
    const now = JSON.stringify([this.inSight(), problem, lessons, reviewsIn(overview)]);
    if (now === this.seen) return;
    this.seen = now;
    void this.read();
  }

  private extend(): Promise<void> {
    this.limit += pageSize;
    return this.read();
  }

  private async read(): Promise<void> {
    const { session } = this.chat;
    this.reading?.abort();
    this.reading = undefined;
    if (!this.inSight() || session.problem) return;
    const { signal } = (this.reading = new AbortController());
    try {
      for await (const learnt of readLearnt(
        (method, params) => this.host.request(method, params, signal),
        this.limit,
      )) {
        if (!signal.aborted) this.draw(learnt);
      }
    } catch (error) {
      if (!signal.aborted && !session.problem) session.fail(error);
    }
    if (!signal.aborted) this.reading = undefined;
  }

  private draw({ enabled, memories, omitted, forged, written, problems }: Learnt): void {
    const card = (memory: Sourced) => memoryCard(memory, this.chat, this.unfolded, () => this.forget(memory));
    keepingFocus(this.element, () => {
      reconcile(this.memories, memories, card);
      reconcile(this.forged, forged, card);
    });
    reconcile(this.written, written, skillCard);
    reconcile(this.problems, problems, (problem) => note(problem, "warning"));
    this.off.hidden = enabled;
    this.older.hidden = omitted === 0;
    this.none.memories.hidden = memories.length > 0 || !enabled;
    this.none.skills.hidden = forged.length + written.length > 0;
  }

  private forget({ id }: Sourced): Promise<void> {
    return this.chat.session.attempt(async () => {
      await this.host.request("jarvis/memory/forget", { id });
      this.scroller.focus({ preventScroll: true }); // its button is about to go
      void this.read();
    });
  }
}
