// Gathers the licences of the libraries in the server and the extension, which ask to be passed on with them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import lock from "../package-lock.json";

/** The npm packages that are bundled, with their folders. */
export function bundledPackages(): [name: string, folder: string][] {
  const bundled = Object.entries(lock.packages).filter(([folder, entry]) => folder !== "" && !("dev" in entry));
  return bundled.map(([folder]) => [folder.replace(/.*node_modules\//, ""), path.resolve(__dirname, "..", folder)]);
}

export function notices(libraries: [name: string, folder: string][]): string {
  const sections = libraries.map(([name, folder]) => {
    const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file)) : [];
    const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8").trim());
    return `${name}\n${"=".repeat(name.length)}\n\n${texts.join("\n\n") || "Its package has no licence file. See its source."}\n`;
  });
  return [...new Set(sections)].sort().join("\n\n");
}
