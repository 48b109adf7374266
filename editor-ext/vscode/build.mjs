// Bundles the extension and the chat's page into out/.
import { build } from "esbuild";

const shared = { bundle: true, minify: true, outdir: "out", logLevel: "warning" };

await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", target: "node22", external: ["vscode"] }),
  build({ ...shared, entryPoints: ["webview/main.ts", "webview/theme.css"], target: "es2023" }),
]);
