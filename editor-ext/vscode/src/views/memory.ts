import * as vscode from "vscode";
import { type Learnt, learningOff, pageSize, readLearnt, rereadMs, reviewsIn } from "../../chat/learnt";
import { register, setContext } from "../commands";
import type { Daemon } from "../daemon";
import { MemoryDocuments } from "../editor/memory";
import type { Folders } from "../folders";
import { messageOf } from "../notify";
import { type MemoryRow, memoryRows, skillRows } from "./memoryrows";
import { Tree } from "./tree";

/** The Memory and Skills views. They are read only while one is in sight. */
export function showMemory(folders: Folders): vscode.Disposable[] {
  const [memories, skills] = [new Tree("jarvis.memory"), new Tree("jarvis.skills")];
  const documents = new MemoryDocuments(folders);
  const inSight = () => memories.view.visible || skills.view.visible;
  let limit = pageSize;
  let reading: vscode.CancellationTokenSource | undefined;
  let seen: unknown[] = [];
  let drawn = "";

  function draw(daemon?: Daemon, learnt?: Learnt, problem?: string): void {
    // Drawing the same again would close a tooltip.
    const now = JSON.stringify([daemon?.folder.uri, learnt, problem]);
    if (now === drawn) return;
    drawn = now;
    documents.refresh();
    const rows = daemon && learnt ? memoryRows(learnt, daemon) : [];
    setContext("learningOff", learnt?.enabled === false);
    memories.show(rows, learnt?.enabled === false && rows.length > 0 ? learningOff : problem);
    skills.show(daemon && learnt ? skillRows(learnt, daemon) : [], problem);
  }

  async function read(): Promise<void> {
    const daemon = folders.current;
    reading?.cancel();
    reading = undefined;
    if (!daemon?.client) draw();
    if (!daemon?.client || !inSight()) return;
    const { token } = (reading = new vscode.CancellationTokenSource());
    try {
      for await (const learnt of readLearnt((method, params) => daemon.request(method, params, token), limit)) {
        if (!token.isCancellationRequested) draw(daemon, learnt);
      }
    } catch (error) {
      if (!token.isCancellationRequested) draw(daemon, undefined, messageOf(error));
    }
    if (!token.isCancellationRequested) reading = undefined;
  }

  function keepUp(): void {
    const daemon = folders.current;
    const now = [inSight(), daemon?.client, daemon?.lessons, daemon && reviewsIn(daemon.overview)];
    if (now.every((part, i) => part === seen[i])) return;
    seen = now;
    void read();
  }

  const timer = setInterval(() => vscode.window.state.focused && !reading && void read(), rereadMs);
  return [
    ...[memories, skills].flatMap(({ view }) => [view, view.onDidChangeVisibility(keepUp)]),
    documents.register(),
    folders.onChange(keepUp),
    new vscode.Disposable(() => {
      clearInterval(timer);
      reading?.cancel();
    }),
    ...register({
      refreshMemory: read,
      olderMemories: () => {
        limit += pageSize;
        return read();
      },
      openSource: ({ daemon, memory: { source } }: MemoryRow) =>
        folders.follow(daemon, { conversation: source.conversation, after: source.seq }),
      forget,
    }),
  ];
}

async function forget({ daemon, memory: { id, kind, title } }: MemoryRow): Promise<void> {
  const question = `Forget this ${kind}? It cannot be brought back.`;
  if (await vscode.window.showWarningMessage(question, { modal: true, detail: title }, "Forget")) {
    await daemon.request("jarvis/memory/forget", { id });
  }
}
