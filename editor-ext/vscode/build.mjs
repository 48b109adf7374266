// Bundles the extension and the chat's page into out/, with the licences of the packages that go into them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, metafile: true, outdir: "out", logLevel: "warning" };

const bundles = await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", target: "node22", external: ["vscode"] }),
  build({ ...shared, entryPoints: ["webview/main.ts", "webview/theme.css"], target: "es2023" }),
]);

const inputs = bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs));
const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
const notices = [...packages].sort().flatMap((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /licen[cs]e|copying|notice/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so it cannot be shipped`);
  return files.map((file) => `==== ${name}@${version}/${file} ====\n\n${readFileSync(`${folder}/${file}`, "utf8")}`);
});
writeFileSync("out/NOTICES-extension.txt", ["The extension includes this code of others.\n", ...notices].join("\n"));
