import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import * as vscode from "vscode";
import { chatMethods, type Notice, type Wish } from "../../chat/host";
import type { FromPage, ToPage } from "../../webview/messages";
import { attempt } from "../commands";
import type { Daemon } from "../daemon";
import { openDiff } from "../editor/diff";
import { reveal } from "../editor/places";
import { messageOf } from "../notify";

/** One load of the chat's page, for one folder. It shows a model's text, so it is given no more than it needs. */
export class Page {
  private readonly requests = new Map<number, vscode.CancellationTokenSource>();
  private readonly listening: vscode.Disposable;
  /** What there is to tell, until the page can hear. */
  private backlog?: Notice[] = [];

  constructor(
    private readonly webview: vscode.Webview,
    files: vscode.Uri,
    readonly daemon: Daemon | undefined,
    private readonly loaded: () => void,
  ) {
    this.listening = webview.onDidReceiveMessage((message: FromPage) => attempt(() => this.receive(message)));
    webview.options = { enableScripts: true, localResourceRoots: [files] };
    webview.html = html(webview, files);
  }

  tell(notice: Notice): void {
    if (this.backlog) this.backlog.push(notice);
    else this.post({ kind: "notice", notice });
  }

  dispose(): void {
    this.listening.dispose();
    this.abandon();
  }

  private post(message: ToPage): void {
    void this.webview.postMessage(message);
  }

  private abandon(): void {
    for (const source of this.requests.values()) source.cancel();
    this.requests.clear();
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "loaded":
        this.mount();
        break;
      case "request":
        await this.relay(message);
        break;
      case "cancel":
        this.requests.get(message.id)?.cancel();
        break;
      case "save":
        if (this.daemon) this.daemon.chat = message.state;
        break;
      case "unsent":
        // Until this page has loaded, it is the last folder's that speaks.
        if (this.daemon && !this.backlog) this.daemon.unsent = message.text;
        break;
      case "wish":
        await grant(message.wish, this.daemon);
    }
  }

  /** Happens again when the view is dragged elsewhere. */
  private mount(): void {
    const asked = (this.backlog ?? []).filter(({ kind }) => kind === "command");
    this.backlog = undefined;
    this.abandon();
    this.post({ kind: "mount", state: this.daemon?.chat ?? {}, unsent: this.daemon?.unsent ?? "" });
    this.loaded();
    for (const notice of asked) this.tell(notice);
  }

  private async relay({ id, method, params }: FromPage & { kind: "request" }): Promise<void> {
    const source = new vscode.CancellationTokenSource();
    this.requests.set(id, source);
    let reply;
    try {
      if (!chatMethods.includes(method)) throw new Error(`The chat may not call ${method}.`);
      if (!this.daemon) throw new Error("Jarvis is not running in this window.");
      reply = { result: await this.daemon.request(method, params, source.token) };
    } catch (error) {
      reply = { error: messageOf(error) };
    }
    // A page that has loaded since counts its requests from 1 again.
    if (this.requests.get(id) !== source) return;
    this.requests.delete(id);
    this.post({ kind: "reply", id, ...reply });
  }
}

function grant(wish: Wish, daemon: Daemon | undefined): Thenable<unknown> | undefined {
  if (!daemon) {
    const remedy = vscode.workspace.isTrusted ? "vscode.openFolder" : "workbench.trust.manage";
    return vscode.commands.executeCommand(remedy);
  }
  switch (wish.kind) {
    case "openFile": {
      // A new file is nowhere but in the draft.
      const mark = daemon.overview.marks.find(({ path }) => path === wish.path);
      if (mark && (!wish.line || mark.kind === "create")) return reveal({ daemon, marks: [mark] });
      const line = Math.max((wish.line ?? 1) - 1, 0);
      const file = vscode.Uri.file(resolve(daemon.folder.uri.fsPath, wish.path));
      return vscode.window.showTextDocument(file, { selection: new vscode.Range(line, 0, line, 0) });
    }
    case "openDiff": {
      const marks = daemon.overview.marks.filter(
        ({ conversation, path }) => conversation === wish.conversation && path === (wish.path ?? path),
      );
      return openDiff({ daemon, marks });
    }
    case "openLink":
      return /^https?:\/\//i.test(wish.url) ? vscode.env.openExternal(vscode.Uri.parse(wish.url)) : undefined;
    case "connectModel":
      return vscode.commands.executeCommand("jarvis.connectModel");
    case "reconnect":
      return daemon.restart();
  }
}

function html(webview: vscode.Webview, files: vscode.Uri): string {
  const nonce = randomUUID();
  const link = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(files, name)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: blob:; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" nonce="${nonce}" href="${link("theme.css")}">
    <title>Jarvis</title>
  </head>
  <body><script nonce="${nonce}" src="${link("main.js")}"></script></body>
</html>`;
}
