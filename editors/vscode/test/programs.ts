// Finds the programs that the tests drive.

import fs from "node:fs";
import path from "node:path";

export function findProgram(name: string): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders.map((folder) => path.resolve(folder, name)).find((file) => fs.existsSync(file));
  if (found === undefined) {
    throw new Error(`${name} is not on PATH`);
  }
  return found;
}

/** How to launch Chromium, or the browser that CHROMIUM names, so that it calls nobody by itself. */
export function browserOptions(): { executablePath: string; args: string[] } {
  return {
    executablePath: findProgram(process.env.CHROMIUM ?? "chromium"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"],
  };
}
