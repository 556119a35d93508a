// Builds umlls.vsix, or the file that the argument names, with the server inside, for this machine or for GOOS and GOARCH.

import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { bundle } from "./bundle";
import { bundledPackages, linkedModules, notices } from "./notices";

const extension = path.resolve(__dirname, "..");
const repository = path.resolve(extension, "../..");

/** VS Code's names for systems and processors, where Go has others. */
const platformWords: Record<string, string> = { windows: "win32", amd64: "x64", arm: "armhf" };

function go(...args: string[]): string {
  return execFileSync("go", args, {
    cwd: repository,
    env: { ...process.env, CGO_ENABLED: "0" },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

async function main(): Promise<void> {
  const bin = path.join(extension, "bin");
  rmSync(bin, { recursive: true, force: true });
  go("build", "-trimpath", "-ldflags=-s -w", "-o", bin + path.sep, "./cmd/umlls");
  writeFileSync(path.join(bin, "THIRD-PARTY.txt"), notices([...linkedModules(go, "./cmd/umlls"), ...bundledPackages(extension)]));

  bundle();
  copyFileSync(path.join(repository, "LICENSE"), path.join(extension, "LICENSE"));

  const platform = go("env", "GOOS", "GOARCH").split(/\s+/);
  await createVSIX({
    cwd: extension,
    packagePath: process.argv[2] ?? path.join(extension, "umlls.vsix"),
    target: platform.map((word) => platformWords[word] ?? word).join("-"),
    dependencies: false,
    allowMissingRepository: true,
  });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
