import * as vscode from "vscode";
import { register } from "./commands";
import type { Folders } from "./folders";

const noticeMs = 4000;

/** The commands that rate the last turn of the chat's conversation. */
export function feedbackCommands(folders: Folders): vscode.Disposable[] {
  async function rate(rating: string, title: string, placeHolder: string): Promise<void> {
    const daemon = folders.need();
    const { conversation } = daemon.chat;
    if (!conversation) throw new Error("The chat shows no turn to rate. Open a conversation there first.");
    // A queued turn may begin while the user writes.
    const { seq: turn } = await daemon.request("jarvis/conversation/get", { conversation });
    const content = await vscode.window.showInputBox({ title, placeHolder });
    if (content === undefined) return;
    await daemon.request("jarvis/turn/rate", { conversation, turn, rating, content });
    // A notification would cover the prompt.
    vscode.window.setStatusBarMessage(`Jarvis: rated ${rating}`, noticeMs);
  }

  return register({
    rateGood: () => rate("good", "Rate the Last Turn Good", "What was good? (optional)"),
    rateBad: () => rate("bad", "Rate the Last Turn Bad", "What went wrong? (optional)"),
  });
}
