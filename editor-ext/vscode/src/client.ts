// The language client, adapted to a window that may have several.

import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { notify, type Level } from "./notify";
import type { EditorOptions, Notifications } from "./protocol";
import { Saver } from "./saver";

const levels: Partial<Record<lsp.MessageType, Level>> = {
  [lsp.MessageType.Error]: "error",
  [lsp.MessageType.Warning]: "warning",
};

export class Client extends lsp.LanguageClient {
  constructor(server: ChildProcess, folder: vscode.WorkspaceFolder, log: vscode.LogOutputChannel, closed: () => void) {
    const saver = new Saver();
    super("jarvis", "Jarvis", () => Promise.resolve(server), {
      workspaceFolder: folder,
      documentSelector: [{ scheme: "file", pattern: { baseUri: folder.uri.toString(), pattern: "**" } }],
      initializationOptions: { draws: true } satisfies EditorOptions,
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue }),
        closed: () => {
          closed();
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        workspace: { handleApplyEdit: (params, apply) => saver.apply(params, apply) },
        provideCodeActions: async (document, range, context, token, next) => {
          // Of nested folders, only the innermost offers any.
          if (vscode.workspace.getWorkspaceFolder(document.uri)?.index !== folder.index) return [];
          return (await next(document, range, context, token))?.map((action) => routed(action, document.uri));
        },
      },
    });
    this.on("jarvis/files/landed", ({ uris }) => saver.save(uris));
    this.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) =>
      notify(levels[type] ?? "info", message),
    );
  }

  on<N extends keyof Notifications>(name: N, listener: (params: Notifications[N]["params"]) => void): void {
    this.onNotification(name, listener);
  }

  /** Commands belong to the window, so each folder's copy of the daemon's would clash. `routed` stands in. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    if ("registrationType" in feature && feature.registrationType.method === lsp.ExecuteCommandRequest.method) return;
    super.registerFeature(feature);
  }

  /** Only logs. The library would show several messages for one failure, none with a remedy. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Makes a code action run its command in the daemon of the file that it was offered for. */
function routed(action: vscode.Command | vscode.CodeAction, uri: vscode.Uri): typeof action {
  if (typeof action.command === "object") {
    const { title, command } = action.command;
    action.command = { title, command: "jarvis.run", arguments: [uri, command, action.command.arguments?.[0]] };
  }
  return action;
}
