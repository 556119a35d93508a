// Keeps projects in the browser's storage, each under a key of its own, so that two tabs can work on two.

import { parseProject, type Project } from "./project";

/** The build fills this from examples/. */
declare const EXAMPLES: Project[];

export const examples = new Map(EXAMPLES.map((example) => [`example/${example.title}`, example]));

const projectKey = "umlls/project/";
const lastKey = "umlls/last";

/** A browser may forbid even a look at its storage. */
function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Ids sort by age. */
export function newId(): string {
  return `own/${String(Date.now())}-${Math.random().toString(36).slice(2)}`;
}

/** The project as it was last changed, if it ever was. */
export function saved(id: string): Project | undefined {
  return attempt(() => parseProject(localStorage.getItem(projectKey + id) ?? ""));
}

export function find(id: string): Project | undefined {
  return saved(id) ?? examples.get(id);
}

/** The ids of what is saved and is no example. */
export function ownIds(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(projectKey)).map((key) => key.slice(projectKey.length));
  return ids.filter((id) => !examples.has(id)).sort();
}

/** Throws if the storage is full or forbidden. */
export function save(id: string, project: Project): void {
  localStorage.setItem(projectKey + id, JSON.stringify(project));
}

export function discard(id: string): void {
  attempt(() => {
    localStorage.removeItem(projectKey + id);
  });
}

/** Notes which project a reload of this tab, or a new tab, should open. */
export function remember(id: string): void {
  attempt(() => {
    sessionStorage.setItem(lastKey, id);
    localStorage.setItem(lastKey, id);
  });
}

export function lastId(): string | undefined {
  return attempt(() => sessionStorage.getItem(lastKey) ?? localStorage.getItem(lastKey)) ?? undefined;
}

/** Hears of each project that another tab saves or discards. */
export function watch(changed: (id: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(projectKey)) {
      changed(key.slice(projectKey.length));
    }
  });
}
