// Draws a model's Markdown from the daemon's tree. It yields no raw HTML, no image, and no link that the browser would follow.

import type { Markup } from "../src/protocol";
import { copyable, token } from "./code";
import { diff } from "./diff";
import { type Child, h, onKey, reconcile } from "./dom";
import type { Host } from "./host";
import { textOf } from "./parser";
import type { Session } from "./session";

const tags = new Map<string, keyof HTMLElementTagNameMap>([
  ["paragraph", "p"],
  ["quote", "blockquote"],
  ["item", "li"],
  ["rule", "hr"],
  ["table", "table"],
  ["row", "tr"],
  ["header", "th"],
  ["cell", "td"],
  ["break", "br"],
  ["strong", "strong"],
  ["emphasis", "em"],
  ["strike", "s"],
  ["code", "code"],
]);
const headings = ["h1", "h2", "h3", "h4", "h5", "h6"] as const;

/** A text that may be growing. Only the blocks that changed are drawn again. */
export class Markdown {
  readonly element = h("div", "markdown");
  /** The text that is yet to be drawn. */
  private wanted: string | undefined;
  private parsing = false;

  constructor(private readonly session: Session) {}

  /** Shows a text once it is parsed. One request is under way at a time, and the next takes the latest text. */
  write(text: string): void {
    this.wanted = text;
    if (!this.parsing) void this.catchUp();
  }

  /** Shows a parsed text now, in place of any that is on its way. */
  show(tree: Markup): void {
    this.wanted = undefined;
    this.draw(tree);
  }

  private async catchUp(): Promise<void> {
    this.parsing = true;
    for (let text = this.wanted; text !== undefined; text = this.wanted) {
      const tree = await this.session.parser.parse(text);
      if (this.wanted === text) this.show(tree);
      else if (this.wanted !== undefined) this.draw(tree);
      await new Promise(requestAnimationFrame);
    }
    this.parsing = false;
  }

  private draw({ children = [] }: Markup): void {
    reconcile(this.element, children, (block) => h("div", "", build(block, this.session.host)));
  }
}

function build(node: Markup, host: Host): Child {
  const { kind, text, children = [], align, start } = node;
  if (kind === "text") return text;
  if (kind === "code_block") return codeBlock(node);
  const content = [text, ...children.map((child) => build(child, host))];
  switch (kind) {
    case "heading":
      return h(headings[(node.level ?? 1) - 1] ?? "h6", "", ...content);
    case "list":
      return start === undefined ? h("ul", "", ...content) : h("ol", { start: String(start) }, ...content);
    case "link":
      return link(node.url ?? "", content, host);
    case "unparsed":
      return h("p", "unparsed", text);
    default:
      return h(tags.get(kind) ?? "span", align ? `align-${align}` : "", ...content);
  }
}

function codeBlock(block: Markup): HTMLElement {
  const { language, children = [] } = block;
  const text = textOf(block);
  const isDiff = language === "diff" || language === "patch";
  return copyable(isDiff ? diff(text) : h("pre", "", h("code", "", block.text, ...children.map(token))), text);
}

function link(url: string, content: Child[], host: Host): HTMLElement {
  if (!/^https?:\/\//i.test(url)) return h("span", "", ...content);
  const element = h("a", { role: "link", tabindex: "0", title: url }, ...content);
  const open = () => host.wish({ kind: "openLink", url });
  element.addEventListener("click", open);
  onKey(element, "Enter", open);
  return element;
}
