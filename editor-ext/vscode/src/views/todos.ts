import * as vscode from "vscode";
import { spaced } from "../../chat/words";
import { attempt, register } from "../commands";
import type { Daemon } from "../daemon";
import type { Folders } from "../folders";
import type { Todo } from "../protocol";
import { poll } from "./poll";
import { Tree, type Row } from "./tree";

type TodoRow = Row & { id: string; daemon: Daemon };

const { Checked, Unchecked } = vscode.TreeItemCheckboxState;

/** The Todos view: the workspace's backlog, whoever changes it. */
export function showTodos(folders: Folders): vscode.Disposable[] {
  const tree = new Tree<TodoRow>("jarvis.todos");

  async function follow(daemon: Daemon, token: vscode.CancellationToken): Promise<void> {
    for (let after: string | undefined; ;) {
      const { todos, omitted, revision } = await daemon.request("jarvis/todo/list", { after }, token);
      if (token.isCancellationRequested) return;
      const rows = todos.map((todo) => rowOf(todo, daemon));
      tree.show(rows, omitted > 0 ? `${omitted} more are not shown.` : undefined);
      after = revision;
    }
  }

  return [
    ...poll(folders, tree, follow),
    tree.view.onDidChangeCheckboxState(({ items }) => {
      for (const [{ daemon, id }, state] of items) {
        void attempt(() =>
          daemon.request("jarvis/todo/update", { id, status: state === Checked ? "completed" : "pending" }),
        );
      }
    }),
    ...register({
      addTodo: async () => {
        const daemon = folders.need();
        const title = await vscode.window.showInputBox({ title: "Add a Todo", placeHolder: "What is there to do?" });
        if (title?.trim()) await daemon.request("jarvis/todo/add", { title });
      },
      deleteTodo: ({ daemon, id }: TodoRow) => daemon.request("jarvis/todo/delete", { ids: [id] }),
    }),
  ];
}

function rowOf({ id, title, status, notes }: Todo, daemon: Daemon): TodoRow {
  return {
    id,
    daemon,
    label: title,
    description: status === "pending" || status === "completed" ? undefined : spaced(status),
    tooltip: notes ? `${title}\n\n${notes}` : title,
    checkboxState: status === "completed" ? Checked : Unchecked,
  };
}
