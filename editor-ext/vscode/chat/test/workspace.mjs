// A scratch workspace and home, and the built `jarvis` to run in them.

import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const binary = fileURLToPath(new URL("../../../../bin/jarvis", import.meta.url));

export class Workspace {
  scratch = mkdtempSync(join(tmpdir(), "jarvis-"));

  constructor(files, settings, variables) {
    const { scratch } = this;
    this.options = {
      cwd: join(scratch, "shop"),
      env: { PATH: process.env.PATH, HOME: join(scratch, "home"), XDG_RUNTIME_DIR: scratch, ...variables },
    };
    for (const [path, text] of Object.entries({ ...files, "../home/.config/jarvis/config.toml": settings })) {
      this.write(path, text);
    }
  }

  read(path) {
    return readFileSync(join(this.options.cwd, path), "utf8");
  }

  write(path, text) {
    const file = join(this.options.cwd, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  run(...args) {
    return promisify(execFile)(binary, args, this.options);
  }

  git(...args) {
    return promisify(execFile)(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args],
      this.options,
    );
  }

  spawn(...args) {
    return spawn(binary, args, { ...this.options, stdio: ["pipe", "pipe", "ignore"] });
  }

  async close() {
    await this.run("stop");
    rmSync(this.scratch, { recursive: true, maxRetries: 10 });
  }
}
