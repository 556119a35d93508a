// Builds the playground as a folder of static files.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { buildSync } from "esbuild";
import extension from "../../vscode/package.json";
import { bundledPackages, linkedModules, notices } from "../../vscode/scripts/notices";
import { controls } from "../../vscode/src/diagram/controls";
import type { Syntax } from "../src/languages";
import type { Project } from "../src/project";

const playground = path.resolve(__dirname, "..");
const vscode = path.resolve(playground, "../vscode");
const repository = path.resolve(playground, "../..");

export const dist = path.join(playground, "dist");

function go(...args: string[]): string {
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  return execFileSync("go", args, { cwd: repository, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

function read(...steps: string[]): string {
  return fs.readFileSync(path.join(...steps), "utf8");
}

function examples(): Project[] {
  const root = path.join(repository, "examples");
  const folders = fs.readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name: title }) => {
    const paths = fs.readdirSync(path.join(root, title), { recursive: true, encoding: "utf8" }).sort();
    const names = paths.filter((name) => !name.startsWith(".") && fs.statSync(path.join(root, title, name)).isFile());
    return { title, files: names.map((name) => ({ name: name.replaceAll(path.sep, "/"), text: read(root, title, name) })) };
  });
}

/** The page colours the languages of the VS Code extension, with its grammars. */
function syntax(): Syntax {
  const { languages, grammars } = extension.contributes;
  return {
    grammars: Object.fromEntries(grammars.map((grammar) => [grammar.scopeName, read(vscode, grammar.path)])),
    languages: languages.map(({ id, extensions, configuration }) => ({
      id,
      extensions,
      scope: grammars.find((grammar) => grammar.language === id)?.scopeName ?? "",
      lineComment: (JSON.parse(read(vscode, configuration)) as { comments?: { lineComment?: string } }).comments?.lineComment,
    })),
  };
}

/** Inlining makes the download larger, so it is off where little time is spent. */
const notInlined = ["go.lsp.dev/...", "github.com/...", "umlls/server", "umlls/lang/notation/...", "umlls/lang/syntax/...", "umlls/analysis/..."];
const inlined = ["umlls/analysis/engine/eval"];

/** Brotli's best quality would take minutes. */
const packing = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };

export function buildServer(folder: string): void {
  const program = path.join(playground, "out", "umlls.wasm");
  const inlining = [...notInlined.map((pattern) => `-gcflags=${pattern}=-l`), ...inlined.map((pattern) => `-gcflags=${pattern}=`)];
  go("build", "-trimpath", "-ldflags=-s -w", ...inlining, "-o", program, "./cmd/playground");
  // Some hosts would have the browser unpack a file called .br.
  fs.writeFileSync(path.join(folder, "umlls.wasm.brotli"), brotliCompressSync(fs.readFileSync(program), { params: packing }));
  fs.writeFileSync(path.join(folder, "THIRD-PARTY.txt"), notices([...linkedModules(go, "./cmd/playground"), ...bundledPackages(playground)]));
}

export function buildPage(folder: string): void {
  const common = { absWorkingDir: playground, outdir: folder, bundle: true, minify: true, target: "es2023" };
  const define = { EXAMPLES: JSON.stringify(examples()), SYNTAX: JSON.stringify(syntax()) };
  buildSync({ ...common, entryPoints: ["src/page.ts", "src/frame.ts"], format: "esm", define });
  const banner = { js: read(go("env", "GOROOT"), "lib/wasm/wasm_exec.js") };
  buildSync({ ...common, entryPoints: ["src/worker.ts"], banner, define: { "import.meta.url": "location.href" } });

  fs.cpSync(path.join(playground, "static"), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "frame.html"), read(playground, "static/frame.html").replace("<!-- controls -->", controls));
  const borrowed = {
    "diagram.css": path.join(vscode, "media/diagram.css"),
    LICENSE: path.join(repository, "LICENSE"),
    "onig.wasm": require.resolve("vscode-oniguruma/release/onig.wasm"),
    "brotli.wasm": require.resolve("brotli-dec-wasm/web/bg.wasm"),
  };
  for (const [name, file] of Object.entries(borrowed)) {
    fs.copyFileSync(file, path.join(folder, name));
  }
}
