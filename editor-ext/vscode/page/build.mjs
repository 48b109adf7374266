// Bundles the web page into daemon/web/ui, which the binary embeds. With --check, it only says whether that is stale.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const outdir = fileURLToPath(new URL("../../../daemon/web/ui", import.meta.url));

const { outputFiles, metafile } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: [
    { in: "main.ts", out: "page" },
    { in: "page.css", out: "page" },
    { in: "index.html", out: "index" },
    { in: "icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  banner: Object.fromEntries(
    ["js", "css"].map((kind) => [kind, "/* Generated from editor-ext/vscode/page by `make page`. Do not edit. */"]),
  ),
  outdir,
  bundle: true,
  minify: true,
  target: "es2023",
  metafile: true,
  write: false,
});

function fail(message) {
  console.error(message);
  process.exit(1);
}

const foreign = Object.keys(metafile.inputs).find((path) => path.includes("node_modules"));
if (foreign) fail(`The page may hold no third-party code, since it is committed; remove the import of ${foreign}.`);

if (process.argv.includes("--check")) {
  const built = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  const kept = new Map(readdirSync(outdir).map((name) => [name, readFileSync(join(outdir, name), "utf8")]));
  const stale = [...built.keys(), ...kept.keys()].find((name) => built.get(name) !== kept.get(name));
  if (stale) fail(`daemon/web/ui/${stale} is stale; run \`make page\`.`);
} else {
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
}
