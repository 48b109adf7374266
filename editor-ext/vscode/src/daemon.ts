import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { basename, isAbsolute } from "node:path";
import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { ChatState } from "../chat/host";
import { Client, isRefusal } from "./client";
import type { Keys } from "./keys";
import { messageOf, notify } from "./notify";
import type { Mark, Methods, Overview, Status, Turn } from "./protocol";

/** What the daemons of a window share. */
export interface Shared {
  context: vscode.ExtensionContext;
  keys: Keys;
  log: vscode.LogOutputChannel;
}

interface Listener {
  changed(): void;
  began(turn: Turn): void;
  landed(): void;
}

const idle: Overview = { conversations: [], marks: [] };

/** Once one of these has been answered, what Jarvis has learnt may differ. */
const teaching = new Set<string>([
  ExecuteCommandRequest.method,
  "jarvis/conversation/delete",
  "jarvis/conversation/rewind",
  "jarvis/draft/accept",
  "jarvis/draft/reject",
  "jarvis/landing/redo",
  "jarvis/landing/undo",
  "jarvis/memory/forget",
  "jarvis/turn/rate",
]);

const restart = { title: "Try Again", command: "jarvis.restart" };
const showLog = { title: "Show Log", command: "jarvis.showLog" };
const connectModel = { title: "Connect a Model", command: "jarvis.connectModel" };

const beginsTurn = /^jarvis\.(ask|fix|explain|test|document|updateCallers|retry)$/;

/** The connection to one folder's daemon, and the last that it said. */
export class Daemon {
  /** Set while it is connected, and another for each connection. */
  client?: Client;
  /** Why it is not connected, with the remedy. */
  problem?: string;
  overview = idle;
  /** The prompt being written in the chat, whose page does not outlive a change of folder. */
  unsent = "";
  /** Rises whenever this window may have taught Jarvis something. */
  lessons = 0;

  private marksByURI = new Map<string, Mark[]>();
  private restartDue = false;
  private status?: Status;
  private server?: ChildProcess;
  /** Starts and stops run one at a time, and requests wait for them. */
  private settled = Promise.resolve();

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly shared: Shared,
    private readonly listener: Listener,
  ) {}

  get chat(): ChatState {
    return this.shared.context.workspaceState.get(this.folder.uri.toString(), {});
  }

  set chat(state: ChatState) {
    void this.shared.context.workspaceState.update(this.folder.uri.toString(), state);
    this.listener.changed();
  }

  get provider(): string | undefined {
    return this.chat.provider ?? this.status?.provider;
  }

  get lacksModel(): boolean {
    return this.provider === "demo";
  }

  marksIn(uri: vscode.Uri): Mark[] {
    return this.marksByURI.get(uri.toString()) ?? [];
  }

  request<M extends keyof Methods>(method: M, params: Methods[M]["params"], token?: vscode.CancellationToken) {
    return this.send<Methods[M]["result"]>(method, params, token);
  }

  /** Runs one of the daemon's editor commands. A turn that it begins uses the chat's pickers. */
  async execute(command: string, argument: object = {}): Promise<void> {
    const { provider, model, approval } = this.chat;
    const overrides = beginsTurn.test(command) ? { provider, model, approval } : undefined;
    await this.send(ExecuteCommandRequest.method, { command, arguments: [{ ...argument, overrides }] });
  }

  restart(): Promise<void> {
    return (this.settled = this.stop().then(() => this.connect()));
  }

  /** Waits for running turns, since leaving would end the approvals that wait for this editor. */
  restartWhenIdle(): void {
    this.restartDue = this.overview.conversations.some(({ running }) => running);
    if (!this.restartDue) void this.restart();
  }

  stop(): Promise<void> {
    return (this.settled = this.settled.then(() => this.disconnect()));
  }

  get program(): string {
    const chosen = vscode.workspace.getConfiguration("jarvis").get<string>("path");
    return chosen || this.shared.context.asAbsolutePath("out/jarvis");
  }

  private async send<R>(method: string, params: object, token?: vscode.CancellationToken): Promise<R> {
    await this.settled;
    if (!this.client) throw new Error(this.problem ?? "The daemon is not connected.");
    const result = await (token
      ? this.client.sendRequest<R>(method, params, token)
      : this.client.sendRequest<R>(method, params));
    if (teaching.has(method)) {
      this.lessons++;
      this.listener.changed();
    }
    return result;
  }

  private async connect(): Promise<void> {
    const { program } = this;
    // A relative path would run a file of the workspace.
    if (!isAbsolute(program) && basename(program) !== program) {
      return this.fail(`jarvis.path is ${program}. Make it an absolute path, or the bare name of a program.`);
    }
    let problem = `Cannot run ${program}. Set jarvis.path to the jarvis program, or clear it and install the extension again.`;
    try {
      const env = { ...process.env, ...(await this.shared.keys.environment()) };
      this.server = spawn(program, ["lsp"], { cwd: this.folder.uri.fsPath, env });
      await once(this.server, "spawn");
      problem = `The daemon stopped while starting. To see why, run "${program} doctor" in this folder.`;
      const client: Client = new Client(this.server, this.folder, this.shared.log, {
        closed: () => this.lost(client),
        landed: () => this.listener.landed(),
        execute: (command, argument) => this.execute(command, argument),
      });
      client.on("jarvis/turn/began", (turn) => this.listener.began(turn));
      client.on("jarvis/overview/changed", (overview) => {
        this.show(overview);
        if (this.restartDue) this.restartWhenIdle();
      });
      await client.start();
      this.status = await client.sendRequest<Status>("jarvis/daemon/status", {});
      this.client = client;
      if (this.lacksModel) notify("warning", "No model is connected yet.", connectModel);
      this.listener.changed();
    } catch (error) {
      this.shared.log.error(messageOf(error));
      await this.fail(isRefusal(error) ? error.message : problem);
    }
  }

  private async disconnect(): Promise<void> {
    const { client, server } = this;
    this.client = this.server = this.problem = undefined;
    // It may be gone already.
    await client?.dispose().catch(() => undefined);
    server?.kill();
    this.restartDue = false;
    this.show(idle);
  }

  private show(overview: Overview): void {
    this.overview = overview;
    const byFile = Map.groupBy(overview.marks, (mark) => mark.uri);
    // The daemon and the editor may escape a URI differently.
    this.marksByURI = new Map([...byFile].map(([uri, marks]) => [vscode.Uri.parse(uri).toString(), marks]));
    this.listener.changed();
  }

  /** `jarvis lsp` outlives its daemons, so its own end is no passing fault. */
  private lost(client: Client): void {
    if (client === this.client) this.settled = this.fail("The connection to the daemon has ended.");
  }

  private async fail(problem: string): Promise<void> {
    await this.disconnect();
    this.problem = problem;
    notify("error", problem, restart, showLog);
    this.listener.changed();
  }
}
