// Bundles the extension's TypeScript into out/. The result is the same for every platform.

import path from "node:path";
import { buildSync } from "esbuild";

export function bundle(): void {
  buildSync({
    absWorkingDir: path.resolve(__dirname, ".."),
    entryPoints: ["src/extension.ts"],
    outfile: "out/extension.js",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
}
