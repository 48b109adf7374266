// Has the daemon parse Markdown and colour code.

import type { Markup } from "../src/protocol";
import type { Host } from "./host";

// Keeps a long conversation's requests far below any limit on a message's size.
const maxBatchChars = 500_000;

interface Batch {
  texts: string[];
  chars: number;
  parsed: Promise<Markup[]>;
}

export class Parser {
  private batch: Batch | undefined;

  constructor(private readonly host: Host) {}

  /** Texts given in one go share a request. It never fails: without the daemon, the tree is the text as it is. */
  async parse(text: string): Promise<Markup> {
    if (!this.batch || this.batch.chars > maxBatchChars) this.batch = this.begin();
    const { texts, parsed } = this.batch;
    const index = texts.push(text) - 1;
    this.batch.chars += text.length;
    return (await parsed)[index] ?? { kind: "document", children: [{ kind: "unparsed", text }] };
  }

  /** Cuts code into tokens, which together are its text. The language may be a file's extension. */
  async tokens(code: string, language: string): Promise<Markup[]> {
    const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
    const fence = "`".repeat(longestRun + 1);
    const { children: [block] = [] } = await this.parse(`${fence}${language}\n${code}\n${fence}`);
    const tokens = block?.children ?? [];
    return textOf({ kind: "code_block", children: tokens }) === code ? tokens : [{ kind: "text", text: code }];
  }

  private begin(): Batch {
    const texts: string[] = [];
    const send = () => {
      this.batch = undefined;
      return this.host.request("jarvis/markdown/parse", { texts }).catch(() => []);
    };
    return { texts, chars: 0, parsed: Promise.resolve().then(send) };
  }
}

export function textOf({ text = "", children = [] }: Markup): string {
  return text + children.map(textOf).join("");
}
