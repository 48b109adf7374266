import * as vscode from "vscode";
import type { Notice } from "../../chat/host";
import { register } from "../commands";
import type { Daemon } from "../daemon";
import type { Folders } from "../folders";
import { Page } from "./page";

const viewID = "jarvis.chat";

type Command = (Notice & { kind: "command" })["command"];

/** The Chat view. It keeps a page for the current folder, and tells it what changes around it. */
export class Chat implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private page?: Page;
  private told: { connection?: unknown; overview?: unknown; selection?: unknown } = {};
  private readonly visibility = new vscode.EventEmitter<void>();
  readonly onDidChangeVisibility = this.visibility.event;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly folders: Folders,
  ) {}

  register(): vscode.Disposable[] {
    return [
      // Hiding the view must not lose a half-written prompt.
      vscode.window.registerWebviewViewProvider(viewID, this, { webviewOptions: { retainContextWhenHidden: true } }),
      vscode.window.onDidChangeTextEditorSelection(() => this.update()),
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
      this.folders.onChange(() => this.update()),
      this.folders.onFollow((turn) => {
        this.page?.tell({ kind: "follow", turn });
        void vscode.commands.executeCommand(`${viewID}.focus`, { preserveFocus: true });
      }),
      ...register({
        openChat: () => this.open("focus"),
        newChat: () => this.open("new"),
        history: () => this.open("history"),
      }),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.onDidChangeVisibility(() => this.visibility.fire());
    view.onDidDispose(() => {
      this.page?.dispose();
      this.view = this.page = undefined;
      this.visibility.fire();
    });
    this.update();
    this.visibility.fire();
  }

  shows(daemon: Daemon, conversation: string): boolean {
    return this.view?.visible === true && daemon === this.folders.current && daemon.chat.conversation === conversation;
  }

  async open(command: Command): Promise<void> {
    const resolved = this.view ?? new Promise((resolve) => this.onDidChangeVisibility(resolve));
    await Promise.all([vscode.commands.executeCommand(`${viewID}.focus`), resolved]);
    this.page?.tell({ kind: "command", command });
  }

  private update(): void {
    const { current, problem, daemons } = this.folders;
    if (!this.view) return;
    if (!this.page || this.page.daemon !== current) this.load(this.view);
    this.view.description = daemons.length > 1 ? current?.folder.name : undefined;

    const connection = current?.client ?? problem;
    const selection = this.selection();
    if (connection) this.tellOnce(connection, { kind: "connection", problem });
    // Where a mark is changes with each keystroke, and the chat only counts them.
    const marks = (current?.overview.marks ?? []).map((mark) => ({ ...mark, version: 0, line: 0, old: [], new: [] }));
    const overview = { conversations: current?.overview.conversations ?? [], marks };
    this.tellOnce(JSON.stringify(overview), { kind: "overview", overview });
    this.tellOnce(JSON.stringify(selection), selection);
  }

  private load(view: vscode.WebviewView): void {
    this.page?.dispose();
    this.page = new Page(view.webview, vscode.Uri.joinPath(this.extension, "out"), this.folders.current, () => {
      this.told = {};
      this.update();
    });
  }

  private tellOnce(identity: unknown, notice: Notice & { kind: keyof Chat["told"] }): void {
    if (this.told[notice.kind] === identity) return;
    this.told[notice.kind] = identity;
    this.page?.tell(notice);
  }

  private selection(): Notice & { kind: "selection" } {
    const editor = vscode.window.activeTextEditor;
    const daemon = editor && this.folders.of(editor.document.uri);
    if (!daemon || daemon !== this.folders.current || editor.selection.isEmpty) return { kind: "selection" };
    const { start, end } = editor.selection;
    const { uri } = editor.document;
    // Selecting whole lines leaves the cursor at the start of the next.
    const [first, last] = [start.line + 1, end.character === 0 ? end.line : end.line + 1];
    return {
      kind: "selection",
      focus: { path: uri.toString(), first_line: first, last_line: last },
      label: `${vscode.workspace.asRelativePath(uri, false)}:${first === last ? first : `${first}–${last}`}`,
    };
  }
}
