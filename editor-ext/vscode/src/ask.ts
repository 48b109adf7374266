import * as vscode from "vscode";
import { register } from "./commands";
import type { Folders } from "./folders";

/** The commands that begin and stop turns. */
export function askCommands(folders: Folders): vscode.Disposable[] {
  /** Fixes the selection now, since it may move while the user writes an instruction. */
  function onSelection(command: string): (more?: object) => Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("Open a file, and select some code first.");
    const { uri } = editor.document;
    const daemon = folders.need(uri);
    const range = { start: editor.selection.start, end: editor.selection.end };
    return (more) => daemon.execute(command, { uri: uri.toString(), range, ...more });
  }

  return register({
    edit: async () => {
      const ask = onSelection("jarvis.ask");
      const prompt = await vscode.window.showInputBox({
        title: "Edit with Jarvis",
        placeHolder: "What should change?",
      });
      if (prompt?.trim()) await ask({ prompt });
    },
    explain: () => onSelection("jarvis.explain")(),
    test: () => onSelection("jarvis.test")(),
    document: () => onSelection("jarvis.document")(),
    check: () => folders.need().execute("jarvis.check"),
    cancel: () => {
      const daemon = folders.need();
      return daemon.request("jarvis/turn/cancel", { conversation: daemon.chat.conversation });
    },
  });
}
