// Scripts for a team.

import { call, say } from "./model.mjs";

export const write = (path, content) => call("fs_write", { path, content });
export const of = (id) => `Your subtask, ${id}:`;

/** A run of two subtasks. The inspector sends the first back once, and the second waits at a gate. */
export function scriptTeam(model, held) {
  const subtasks = [
    { id: "db", title: "Store the <b>grades</b>", role: "database", task: "Write db.py", paths: ["db.py"] },
    { id: "api", title: "Serve the grades", role: "backend", task: "Write api.py", paths: ["api.py"] },
  ];
  model.script(call("team_run", { kind: "feature", subtasks }), say("The grade book is built."));
  model.when(
    of("db"),
    write("db.py", "def broken(:\n"),
    say("DONE: it is written."),
    write("db.py", "GRADES = []\n"),
    say("DONE: it is mended."),
  );
  const steps = [{ id: "1", title: "Write the routes", status: "in_progress" }];
  model.when(
    of("api"),
    [call("plan_update", { items: steps }), call("fs_list", { path: "." })],
    [held, write("api.py", "ROUTES = []\n")],
    say("DONE: it serves."),
  );
}
