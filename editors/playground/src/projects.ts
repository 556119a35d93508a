// Decides which project is open, and saves each change to it.

import { dismissNotice, notify, part, reasonOf } from "./dom";
import { carriesProject, fragmentOf, projectOf } from "./link";
import { limits, type Project } from "./project";
import * as shelf from "./shelf";
import type { Workbench } from "./workbench";

const firstExample = "example/regatta";

const firstFile = { name: "model.use", text: "model Sketch\n\nclass Thing\nattributes\n  name : String\nend\n" };

const menu = part("projects") as HTMLSelectElement;
const discardButton = part("discard") as HTMLButtonElement;

function group(label: string, options: HTMLOptionElement[]): HTMLElement[] {
  const made = Object.assign(document.createElement("optgroup"), { label });
  made.append(...options);
  return options.length === 0 ? [] : [made];
}

/** A link in the address bar would be opened again by a reload, in place of the work. */
function dropFragment(): void {
  if (location.hash !== "") {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

export class Projects {
  private id = "";
  private title = "";
  private isSaved = false;
  private savingFailed = false;

  constructor(private readonly bench: Workbench) {
    menu.addEventListener("change", () => {
      this.leaveFor(menu.value);
    });
    part("new").addEventListener("click", this.create.bind(this));
    discardButton.addEventListener("click", this.discard.bind(this));
    part("share").addEventListener("click", () => void this.share());
    addEventListener("hashchange", () => void this.openLink());
    addEventListener("beforeunload", (event) => {
      if (this.savingFailed) {
        event.preventDefault();
      }
    });
    shelf.watch(this.changedElsewhere.bind(this));
  }

  async start(): Promise<void> {
    if (!(await this.openLink())) {
      this.open(shelf.lastId() ?? firstExample);
    }
  }

  save(): void {
    const wasSaved = this.isSaved;
    try {
      shelf.save(this.id, this.project());
    } catch {
      this.savingFailed = true;
      notify("Your work is not saved: this browser's storage is full or switched off. Download the files, or share them as a link.");
      return;
    }
    this.isSaved = true;
    this.savingFailed = false;
    dropFragment();
    if (!wasSaved) {
      shelf.remember(this.id);
      this.list();
    }
  }

  private project(): Project {
    return { title: this.title, files: this.bench.desk.files };
  }

  /** A link's project gets a new id, so that it never takes the place of other work. It is saved when it is first changed. */
  private async openLink(): Promise<boolean> {
    if (!carriesProject(location.hash) || !this.mayLeave()) {
      return false;
    }
    try {
      const { title, files } = await projectOf(location.hash);
      this.lay(shelf.newId(), { title: `${title.replace(/ \(from a link\)$/, "")} (from a link)`, files });
      return true;
    } catch (error) {
      notify(`This link cannot be opened: ${reasonOf(error)}.`);
      return false;
    }
  }

  private mayLeave(): boolean {
    return !this.savingFailed || confirm("Your changes are not saved. Leave them?");
  }

  private leaveFor(id: string): void {
    if (this.mayLeave()) {
      dropFragment();
      dismissNotice();
      this.open(id);
    } else {
      menu.value = this.id;
    }
  }

  private open(id: string): void {
    const project = shelf.find(id);
    if (project === undefined) {
      this.open(firstExample);
      return;
    }
    shelf.remember(id);
    this.lay(id, project);
  }

  private lay(id: string, { title, files }: Project): void {
    const front = id === this.id ? this.bench.desk.front?.name : undefined;
    this.id = id;
    this.title = title;
    this.isSaved = shelf.saved(id) !== undefined;
    this.savingFailed = false;
    this.bench.lay(files, front);
    this.list();
  }

  /** Follows another tab, or the next edit here would undo its work. What it has discarded stays on show. */
  private changedElsewhere(id: string): void {
    const project = shelf.saved(id);
    if (id === this.id && project !== undefined && !this.savingFailed) {
      this.lay(id, project);
    } else {
      this.isSaved = shelf.saved(this.id) !== undefined;
      this.list();
    }
  }

  private list(): void {
    const isExample = shelf.examples.has(this.id);
    const ownIds = new Set([...shelf.ownIds(), ...(isExample ? [] : [this.id])]);
    const own = [...ownIds].map((id) => new Option(id === this.id ? this.title : (shelf.saved(id)?.title ?? "(unreadable)"), id));
    const examples = [...shelf.examples].map(([id, { title }]) => new Option(shelf.saved(id) ? `${title} (changed)` : title, id));
    menu.replaceChildren(...group("Your projects", own), ...group("Examples", examples));
    menu.value = this.id;
    discardButton.textContent = isExample ? "Reset example" : "Delete project";
    discardButton.disabled = !this.isSaved;
  }

  private create(): void {
    const title = this.mayLeave() ? prompt("The new project's name", "sketch")?.trim() : undefined;
    if (title) {
      this.lay(shelf.newId(), { title: title.slice(0, limits.name), files: [firstFile] });
      this.save();
      this.bench.desk.front?.view.focus();
    }
  }

  private discard(): void {
    if (confirm(shelf.examples.has(this.id) ? `Discard your changes to ${this.title}?` : `Delete ${this.title} with all its files?`)) {
      shelf.discard(this.id);
      this.open(this.id);
    }
  }

  private async share(): Promise<void> {
    const field = part("link") as HTMLInputElement;
    try {
      field.value = new URL(await fragmentOf(this.project()), location.href).href;
    } catch (error) {
      notify(`There is no link for this project: ${reasonOf(error)}.`);
      return;
    }
    (part("sharing") as HTMLDialogElement).showModal();
    field.select();
  }
}
