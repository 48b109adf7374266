import * as vscode from "vscode";

const showers = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

export type Level = keyof typeof showers;

/** Shows a message as text, with a button for each remedy. VS Code folds equal messages into one. */
export function notify(level: Level, message: string, ...remedies: vscode.Command[]): void {
  // A notification makes a link of [text](command:…), and a message may quote a model.
  const text = message.replace(/^(Jarvis: )?/, "Jarvis: ").replaceAll("](", "]\u200b(");
  void showers[level](text, ...remedies).then((chosen) => {
    if (chosen) void vscode.commands.executeCommand(chosen.command);
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
