import * as vscode from "vscode";
import { setContext } from "./commands";
import { Daemon, type Shared } from "./daemon";
import type { Mark, Turn } from "./protocol";

/** Hunks of one conversation, as they were shown. A command on them cannot reach text that came later. */
export interface Hunks {
  daemon: Daemon;
  marks: Mark[];
}

export interface Placed {
  daemon: Daemon;
  mark: Mark;
}

/** The daemons of the window: one for each folder, once the workspace is trusted. */
export class Folders {
  daemons: Daemon[] = [];
  /** The one whose chat, plan and todos are shown. */
  current?: Daemon;

  private landed?: Daemon;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly followed = new vscode.EventEmitter<Turn>();
  readonly onChange = this.changed.event;
  readonly onFollow = this.followed.event;

  constructor(private readonly shared: Shared) {}

  watch(): vscode.Disposable[] {
    this.match();
    return [
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.match()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.match()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("jarvis.path") && this.restart(),
      ),
      this.shared.context.secrets.onDidChange(() => this.restartWhenIdle()),
    ];
  }

  /** Why the current folder has no daemon, with the remedy. */
  get problem(): string | undefined {
    return this.current ? this.current.problem : whyNone();
  }

  /** The daemon that owns a file. */
  of(uri: vscode.Uri): Daemon | undefined {
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
    return this.daemons.find((daemon) => daemon.folder.uri.toString() === folder);
  }

  /** The daemon that a command is for: a file's, or else the current one. */
  need(uri?: vscode.Uri): Daemon {
    if (!this.current) throw new Error(whyNone());
    const daemon = uri ? this.of(uri) : this.current;
    if (!daemon) throw new Error("This file is not in the workspace. Save it there, or open its folder.");
    return daemon;
  }

  /** The marks of every folder, or those in one file. */
  marks(uri?: vscode.Uri): Placed[] {
    return this.daemons.flatMap((daemon) =>
      (uri ? daemon.marksIn(uri) : daemon.overview.marks).map((mark) => ({ daemon, mark })),
    );
  }

  /** The daemon whose files landed last. If this window has seen none do so, the user says which. */
  async lastToLand(): Promise<Daemon | undefined> {
    if (this.landed && this.daemons.includes(this.landed)) return this.landed;
    if (this.daemons.length < 2) return this.need();
    const folder = await vscode.window.showWorkspaceFolderPick({ placeHolder: "The last landing in which folder?" });
    return folder && this.need(folder.uri);
  }

  /** Makes a turn's conversation the one that is shown. */
  follow(daemon: Daemon, turn: Turn): void {
    this.current = daemon;
    daemon.chat = { ...daemon.chat, conversation: turn.conversation };
    this.followed.fire(turn);
  }

  async choose(): Promise<void> {
    const folder = await vscode.window.showWorkspaceFolderPick();
    if (folder) this.current = this.need(folder.uri);
    this.changed.fire();
  }

  restart(): Promise<unknown> {
    return Promise.all(this.daemons.map((daemon) => daemon.restart()));
  }

  restartWhenIdle(): void {
    for (const daemon of this.daemons) daemon.restartWhenIdle();
  }

  stop(): Promise<unknown> {
    return Promise.all(this.daemons.map((daemon) => daemon.stop()));
  }

  private match(): void {
    const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
    const before = this.daemons;
    this.daemons = folders
      .filter((folder) => folder.uri.scheme === "file")
      .map((folder) => this.of(folder.uri) ?? this.add(folder));
    for (const daemon of before) if (!this.daemons.includes(daemon)) void daemon.stop();
    this.current = this.daemons.find((daemon) => daemon === this.current) ?? this.daemons[0];
    setContext("folders", this.daemons.length);
    this.changed.fire();
  }

  private add(folder: vscode.WorkspaceFolder): Daemon {
    const daemon: Daemon = new Daemon(folder, this.shared, {
      changed: () => this.changed.fire(),
      landed: () => (this.landed = daemon),
      began: (turn) => this.follow(daemon, turn),
    });
    void daemon.restart();
    return daemon;
  }
}

function whyNone(): string {
  return vscode.workspace.isTrusted
    ? "Open a folder to use Jarvis."
    : "Jarvis runs a project's code, so it stays off until you trust this workspace.";
}
