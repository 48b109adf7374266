// The language client, adapted to a window that may have several.

import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { Buffers } from "./buffers";
import { type Execute, routed } from "./editor/actions";
import { notify, type Level } from "./notify";
import type { EditorOptions, Notifications } from "./protocol";

const levels: Partial<Record<lsp.MessageType, Level>> = {
  [lsp.MessageType.Error]: "error",
  [lsp.MessageType.Warning]: "warning",
};

export class Client extends lsp.LanguageClient {
  constructor(
    server: ChildProcess,
    folder: vscode.WorkspaceFolder,
    log: vscode.LogOutputChannel,
    listener: { closed(): void; landed(): void; execute: Execute },
  ) {
    const buffers = new Buffers(({ uri }) => this.tell("jarvis/buffer/dirty", { uri: uri.toString() }));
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
          listener.closed();
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        ...buffers.middleware,
        provideCodeActions: async (document, range, context, token, next) => {
          // Of nested folders, only the innermost offers any.
          if (vscode.workspace.getWorkspaceFolder(document.uri)?.uri.path !== folder.uri.path) return [];
          return (await next(document, range, context, token))?.map((action) => routed(action, listener.execute));
        },
      },
    });
    this.on("jarvis/files/landed", ({ uris }) => {
      listener.landed();
      buffers.saveLanded(uris);
    });
    this.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) =>
      notify(levels[type] ?? "info", message),
    );
  }

  on<N extends keyof Notifications>(name: N, listener: (params: Notifications[N]["params"]) => void): void {
    this.onNotification(name, listener);
  }

  tell<N extends keyof Notifications>(name: N, params: Notifications[N]["params"]): void {
    // If the connection is lost, the next one is told everything afresh.
    this.sendNotification(name, params).catch(() => undefined);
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

/** Whether an error is in Jarvis's own words, which have the remedy, and not the transport's. */
export function isRefusal(error: unknown): error is Error {
  const codes: number[] = [lsp.LSPErrorCodes.RequestFailed, lsp.ErrorCodes.InternalError];
  return error instanceof lsp.ResponseError && codes.includes(error.code);
}
