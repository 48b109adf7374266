// Draws a model's Markdown from its tokens. It yields no raw HTML, no image, and no link that the browser would follow.

import MarkdownIt from "markdown-it";
import { codeBlock } from "./code";
import { h, onKey, reconcile } from "./dom";
import type { Host } from "./host";

const parser = new MarkdownIt({ html: false, linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // main.py is a file, not a site

type Token = ReturnType<typeof parser.parse>[number];

/** Makes an element show this text. As the text grows, only the blocks that changed are drawn again. */
export function drawMarkdown(element: HTMLElement, text: string, host: Host): void {
  const blocks: Token[][] = [];
  for (const token of parser.parse(text, {})) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)?.push(token);
  }
  reconcile(element, blocks, (tokens) => build(h("div", ""), tokens, host));
}

function build(root: HTMLElement, tokens: Token[], host: Host): HTMLElement {
  let parent = root;
  for (const token of tokens) {
    if (token.hidden) continue;
    if (token.nesting > 0) parent = parent.appendChild(container(token, host));
    else if (token.nesting < 0) parent = parent.parentElement ?? root;
    else if (token.type === "inline") build(parent, token.children ?? [], host);
    else parent.append(leaf(token));
  }
  return root;
}

function container(token: Token, host: Host): HTMLElement {
  const attribute = (name: string) => String(token.attrGet(name) ?? "");
  switch (token.type) {
    case "link_open":
      return link(attribute("href"), host);
    case "ordered_list_open":
      return h("ol", { start: attribute("start") });
    case "th_open":
    case "td_open":
      return h(token.tag as "th" | "td", attribute("style").replace("text-align:", "align-"));
    default:
      return document.createElement(token.tag);
  }
}

function leaf(token: Token): Node | string {
  switch (token.type) {
    case "fence":
    case "code_block":
      return codeBlock(token.content.replace(/\n$/, ""), token.info.trim().split(/\s/)[0] ?? "");
    case "code_inline":
      return h("code", "", token.content);
    case "hr":
      return h("hr", "");
    case "softbreak":
    case "hardbreak":
      return h("br", "");
    default:
      return token.content; // of an image, its description
  }
}

function link(url: string, host: Host): HTMLElement {
  if (!/^https?:\/\//i.test(url)) return h("span", "");
  const element = h("a", { role: "link", tabindex: "0", title: url });
  const open = () => host.wish({ kind: "openLink", url });
  element.addEventListener("click", open);
  onKey(element, "Enter", open);
  return element;
}
