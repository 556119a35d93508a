// A project is some files that are checked together.

export interface TextFile {
  name: string;
  text: string;
}

export interface Project {
  title: string;
  files: TextFile[];
}

export const limits = { files: 100, bytes: 4_000_000, name: 120 };

/** Says why a name will not do beside some others. */
export function faultOfName(name: string, others: string[]): string | undefined {
  if (others.includes(name)) {
    return `there is a file ${name} already`;
  }
  if (others.length >= limits.files) {
    return `a project can have ${String(limits.files)} files`;
  }
  if (name.length > limits.name || !name.split("/").every((step) => /^[^.\\\p{C}][^\\\p{C}]*$/u.test(step))) {
    return `a file's name has 1 to ${String(limits.name)} visible characters, no backslash, and no dot at its start`;
  }
  return undefined;
}

function isFile(value: unknown): value is TextFile {
  const { name, text } = (value ?? {}) as Record<string, unknown>;
  return typeof name === "string" && typeof text === "string";
}

/** Reads JSON that anybody may have written. */
export function parseProject(json: string): Project {
  const { title, files } = (JSON.parse(json) ?? {}) as Record<string, unknown>;
  if (typeof title !== "string" || !Array.isArray(files) || files.length === 0 || !files.every(isFile)) {
    throw new Error("it holds no files");
  }
  const names: string[] = [];
  for (const { name } of files) {
    const fault = faultOfName(name, names);
    if (fault !== undefined) {
      throw new Error(fault);
    }
    names.push(name);
  }
  return { title: title.slice(0, limits.name), files: files.map(({ name, text }) => ({ name, text })) };
}
