import * as vscode from "vscode";

export interface Row extends vscode.TreeItem {
  children?: Row[];
}

/** A view that shows whatever rows it was last given. Labels and tooltips are strings, which VS Code keeps as text. */
export class Tree<R extends Row = Row> implements vscode.TreeDataProvider<R> {
  readonly view: vscode.TreeView<R>;
  private rows: R[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(id: string) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  show(rows: R[], message?: string): void {
    this.rows = rows;
    this.view.message = message;
    this.changed.fire(undefined);
  }

  getChildren(row?: R): R[] {
    return row ? ((row.children ?? []) as R[]) : this.rows;
  }

  getTreeItem(row: R): vscode.TreeItem {
    return { collapsibleState: row.children && vscode.TreeItemCollapsibleState.Expanded, ...row };
  }
}

export function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
}

const statusIcons: Record<string, vscode.ThemeIcon> = {
  passed: icon("pass-filled", "testing.iconPassed"),
  failed: icon("error", "testing.iconFailed"),
  already_failing: icon("warning", "list.warningForeground"),
  out_of_date: icon("history"),
  in_progress: icon("arrow-circle-right", "charts.blue"),
  completed: icon("pass", "testing.iconPassed"),
  cancelled: icon("circle-slash"),
  blocked: icon("warning", "list.warningForeground"),
};

/** For the status of a check or of a step. */
export function statusIcon(status: string): vscode.ThemeIcon {
  return statusIcons[status] ?? icon("circle-large-outline");
}
