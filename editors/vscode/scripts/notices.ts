// Gathers the licences of the libraries in a Go program and an npm package, which ask to be passed on with them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

type Library = [name: string, folder: string];

/** The Go modules in a program, and Go itself. */
export function linkedModules(go: (...args: string[]) => string, program: string): Library[] {
  const modules = go("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}", program);
  return [["Go", go("env", "GOROOT")], ...modules.split(/\n+/).map((line) => line.split("\t") as Library)];
}

/** The npm packages that are bundled with the one in a folder. */
export function bundledPackages(root: string): Library[] {
  const lock = JSON.parse(readFileSync(path.join(root, "package-lock.json"), "utf8")) as { packages: Record<string, object> };
  const bundled = Object.entries(lock.packages).filter(([folder, entry]) => folder !== "" && !("dev" in entry));
  return bundled.map(([folder]) => [folder.replace(/.*node_modules\//, ""), path.resolve(root, folder)]);
}

export function notices(libraries: Library[]): string {
  const sections = libraries.map(([name, folder]) => {
    const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file)) : [];
    const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8").trim());
    return `${name}\n${"=".repeat(name.length)}\n\n${texts.join("\n\n") || "Its package has no licence file. See its source."}\n`;
  });
  return [...new Set(sections)].sort().join("\n\n");
}
