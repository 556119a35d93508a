// Builds the playground as a folder of static files.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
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

export function buildServer(folder: string): void {
  const program = path.join(playground, "out", "umlls.wasm");
  go("build", "-trimpath", "-ldflags=-s -w", "-o", program, "./cmd/playground");
  // Few hosts compress WebAssembly, and some unpack what is called .gz, so the page unpacks a file of another name.
  fs.writeFileSync(path.join(folder, "umlls.wasm.gzipped"), gzipSync(fs.readFileSync(program)));
  fs.writeFileSync(path.join(folder, "THIRD-PARTY.txt"), notices([...linkedModules(go, "./cmd/playground"), ...bundledPackages(playground)]));
}

export function buildPage(folder: string): void {
  const common = { absWorkingDir: playground, outdir: folder, bundle: true, minify: true, target: "es2023" };
  const define = { EXAMPLES: JSON.stringify(examples()), SYNTAX: JSON.stringify(syntax()) };
  buildSync({ ...common, entryPoints: ["src/page.ts", "src/frame.ts"], format: "esm", define });
  buildSync({ ...common, entryPoints: ["src/worker.ts"], banner: { js: read(go("env", "GOROOT"), "lib/wasm/wasm_exec.js") } });

  fs.cpSync(path.join(playground, "static"), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "frame.html"), read(playground, "static/frame.html").replace("<!-- controls -->", controls));
  for (const file of [path.join(vscode, "media/diagram.css"), path.join(repository, "LICENSE"), require.resolve("vscode-oniguruma/release/onig.wasm")]) {
    fs.copyFileSync(file, path.join(folder, path.basename(file)));
  }
}
