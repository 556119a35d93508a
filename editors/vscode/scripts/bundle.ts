// Bundles the extension's TypeScript into out/. The result is the same for every platform.

import path from "node:path";
import { buildSync } from "esbuild";

export function bundle(): void {
  const common = { absWorkingDir: path.resolve(__dirname, ".."), bundle: true };
  buildSync({ ...common, entryPoints: ["src/extension.ts"], outfile: "out/extension.js", platform: "node", target: "node20", external: ["vscode"] });
  buildSync({ ...common, entryPoints: ["src/diagram/page.ts"], outfile: "out/diagram.js", format: "esm", target: "es2022", charset: "utf8" });
}
