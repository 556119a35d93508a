// The buttons that add, rename, delete and download the files of the open project.

import { element, notify, part } from "./dom";
import { faultOfName, limits, type TextFile } from "./project";
import type { Editor } from "./desk";
import type { Workbench } from "./workbench";

/** Adds a file and brings it to the front, or says why it cannot. It may take the place of another. */
function add(bench: Workbench, file: TextFile, replaced?: Editor): void {
  const others = bench.desk.editors.filter((editor) => editor !== replaced).map(({ name }) => name);
  const fault = faultOfName(file.name, others);
  if (fault !== undefined) {
    notify(`That name will not do: ${fault}.`);
    return;
  }
  if (replaced !== undefined) {
    bench.forget(replaced);
    bench.desk.remove(replaced);
  }
  const editor = bench.desk.add(file);
  bench.desk.show(editor);
  editor.view.focus();
  bench.edited();
}

function create(bench: Workbench): void {
  const name = prompt("The new file's name. Its ending says what it holds, as in shop.use, monday.soil or rules.ocl.")?.trim();
  if (name) {
    add(bench, { name, text: "" });
  }
}

function rename(bench: Workbench, front: Editor): void {
  const name = prompt(`A new name for ${front.name}`, front.name)?.trim();
  if (name && name !== front.name) {
    add(bench, { name, text: front.view.state.doc.toString() }, front);
  }
}

function remove(bench: Workbench, front: Editor): void {
  if (bench.desk.editors.length === 1) {
    notify("A project needs one file.");
  } else if (confirm(`Delete ${front.name}?`)) {
    bench.forget(front);
    bench.desk.remove(front);
    bench.desk.show(bench.desk.editors[0]);
    bench.edited();
  }
}

function download(_: Workbench, { name, view }: Editor): void {
  const href = URL.createObjectURL(new Blob([view.state.doc.toString()], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function take(bench: Workbench, file: File): Promise<void> {
  if (file.size > limits.bytes) {
    notify(`${file.name} has more than ${String(limits.bytes / 1e6)} MB.`);
    return;
  }
  try {
    add(bench, { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) });
  } catch {
    notify(`${file.name} cannot be read as UTF-8 text.`);
  }
}

export function offerFileCommands(bench: Workbench): void {
  for (const [id, command] of Object.entries({ create, rename, remove, download })) {
    part(id).addEventListener("click", () => {
      if (bench.desk.front !== undefined) {
        command(bench, bench.desk.front);
      }
    });
  }
  const picker = part("picker") as HTMLInputElement;
  part("open").addEventListener("click", picker.click.bind(picker));
  picker.addEventListener("change", () => {
    for (const file of picker.files ?? []) {
      void take(bench, file);
    }
    // Else the same file could not be chosen again.
    picker.value = "";
  });
}
