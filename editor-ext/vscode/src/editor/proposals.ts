import * as vscode from "vscode";
import { count } from "../../chat/words";
import type { Folders } from "../folders";
import type { Mark } from "../protocol";
import { isCurrent, linesOf, onReveal } from "./places";
import { insertions, textOf } from "./runs";

/** Shows a hunk's new lines below its old ones. Only a comment thread can make room between an editor's lines. */
export function drawProposals(folders: Folders): vscode.Disposable[] {
  const controller = vscode.comments.createCommentController("jarvis", "Jarvis");
  let threads = new Map<string, vscode.CommentThread>();

  function draw(): void {
    const before = threads;
    threads = new Map();
    for (const document of vscode.workspace.textDocuments) {
      for (const placed of folders.marks(document.uri)) {
        const { mark } = placed;
        if (mark.kind !== "edit" || mark.added === 0 || insertions(mark)) continue;
        const key = [
          nameOf(mark),
          mark.removed,
          mark.added,
          mark.cut,
          !anchorOf(mark, document),
          textOf(mark.new),
        ].join();
        const thread = before.get(key) ?? create(mark, document);
        if (isCurrent(placed, document)) thread.range = anchorOf(mark, document);
        threads.set(key, thread);
      }
    }
    for (const [key, thread] of before) if (!threads.has(key)) thread.dispose();
  }

  function create(mark: Mark, document: vscode.TextDocument): vscode.CommentThread {
    const comment = {
      author: { name: "Jarvis" },
      label: mark.cut ? "only the start; the diff has all" : undefined,
      body: fenced(textOf(mark.new), document.languageId),
      mode: vscode.CommentMode.Preview,
    };
    // The typings allow no range only later, but by then it cannot be taken away.
    const at = anchorOf(mark, document) as vscode.Range;
    return Object.assign(controller.createCommentThread(document.uri, at, [comment]), {
      label: `${mark.removed > 0 ? "Replace with" : "Insert"} ${count(mark.added, "line")}`,
      canReply: false,
      collapsibleState: vscode.CommentThreadCollapsibleState.Expanded,
    });
  }

  /** Draws a hunk's thread anew, since the user may have collapsed it. */
  function expand(mark: Mark): void {
    for (const [key, thread] of threads) {
      if (!key.startsWith(`${nameOf(mark)},`)) continue;
      thread.dispose();
      threads.delete(key);
    }
    draw();
  }

  return [controller, folders.onChange(draw), onReveal(expand)];
}

function nameOf({ uri, conversation, id }: Mark): string {
  return [uri, conversation, id].join();
}

/** The end of the line that the new text follows. A thread with no range goes above the first. */
function anchorOf(mark: Mark, document: vscode.TextDocument): vscode.Range | undefined {
  const line = mark.line + mark.removed - 1;
  if (line === 0) return undefined;
  const { end } = linesOf({ ...mark, line, removed: 1 }, document);
  return new vscode.Range(end, end);
}

/** A fence that the text cannot close, so none of it becomes a link or an image. */
function fenced(text: string, language: string): vscode.MarkdownString {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return new vscode.MarkdownString(`${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`);
}
