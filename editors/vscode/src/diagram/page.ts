// The script of the panel's page: shows what the extension sends, and reports what the user does. Users' text enters it only as text.

import type { Diagram, DiagramElement, Gesture, Kind, Update } from "./messages";
import { annotate, layOut, scaleToFit, stackFrames } from "./picture";

declare function acquireVsCodeApi(): { postMessage(gesture: Gesture): void };
const extension = acquireVsCodeApi();

function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (found === null) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

const canvas = part("canvas");
const choices = part("choices") as HTMLSelectElement;
const tabs = [...part("kinds").querySelectorAll("button")];

/** Pixels for each of Graphviz's points. A fitted picture is never too small to read, and scrolls instead. */
const scales = { least: 0.2, leastFitted: 0.75, mostFitted: 1.55, most: 5, step: 1.25 };

let shown: Diagram | undefined;
let picture: SVGSVGElement | undefined;
/** The scale that the user chose, if any. */
let zoom: number | undefined;

function scale(): number {
  return zoom ?? Math.max(scales.leastFitted, Math.min(scales.mostFitted, picture ? scaleToFit(picture.viewBox.baseVal, canvas) : 1));
}

function resize(): void {
  const factor = scale();
  picture?.setAttribute("width", String(picture.viewBox.baseVal.width * factor));
  picture?.setAttribute("height", String(picture.viewBox.baseVal.height * factor));
}

function zoomBy(factor: number | undefined): void {
  zoom = factor && Math.max(scales.least, Math.min(scales.most, scale() * factor));
  resize();
}

function reveal(element: DiagramElement | undefined): void {
  if (element?.location !== undefined) {
    extension.postMessage({ type: "reveal", location: element.location });
  }
}

function say(reason: string): void {
  const words = document.createElement("p");
  words.textContent = reason.charAt(0).toUpperCase() + reason.slice(1) + ".";
  canvas.replaceChildren(words);
  picture = undefined;
}

function noteOf(note: DiagramElement): HTMLElement {
  const item = document.createElement("li");
  const words = item.appendChild(document.createElement(note.location === undefined ? "span" : "button"));
  words.textContent = note.text;
  words.addEventListener("click", () => {
    reveal(note);
  });
  item.classList.toggle("blamed", note.blamed === true);
  return item;
}

function showControls(diagram: Diagram | undefined): void {
  for (const tab of tabs) {
    const selected = tab.value === diagram?.kind;
    tab.ariaSelected = String(selected);
    // Only the solver can tell that there is no counterexample.
    if (diagram?.solved !== false || tab.value !== "counterexample") {
      tab.disabled = !selected && diagram?.kinds.includes(tab.value as Kind) !== true;
    }
  }
  const names = diagram?.choices ?? [];
  choices.replaceChildren(...names.map((name) => new Option(name, name)));
  choices.value = diagram?.choice ?? "";
  choices.hidden = names.every((name) => name === diagram?.choice);
  part("title").textContent = diagram?.title ?? "";
  part("another").hidden = diagram?.kind !== "witness" || diagram.lack !== undefined;
  part("more").hidden = !diagram?.omitted || diagram.kind === "counterexample";
  part("notes").replaceChildren(...(diagram?.notes ?? []).map(noteOf));
}

async function showPicture(diagram: Diagram, before: Diagram | undefined): Promise<void> {
  if (picture === undefined || diagram.text !== before?.text) {
    picture = await layOut(diagram);
    canvas.replaceChildren(picture);
    stackFrames(picture, canvas);
  }
  if (diagram.kind !== before?.kind || diagram.choice !== before.choice) {
    zoom = undefined;
  }
  annotate(picture, diagram);
  resize();
  if (diagram.focus !== before?.focus || diagram.text !== before?.text) {
    picture.querySelector(".focus")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

async function apply(update: Update): Promise<void> {
  const waiting = update.type === "waiting";
  canvas.ariaBusy = String(waiting);
  part("status").textContent = waiting ? "Solving…" : "";
  if (waiting) {
    return;
  }
  const before = shown;
  shown = update.type === "diagram" ? update.diagram : undefined;
  showControls(shown);
  if (update.type === "nothing") {
    say(update.reason);
  } else if (update.diagram.lack !== undefined) {
    say(update.diagram.lack);
  } else {
    await showPicture(update.diagram, before);
  }
}

/** Updates wait for each other, since the first one waits for Graphviz to load. */
let lastUpdate = Promise.resolve();
window.addEventListener("message", ({ data }: MessageEvent<Update>) => {
  lastUpdate = lastUpdate
    .then(() => apply(data))
    .catch((error: unknown) => {
      say(`the picture cannot be laid out: ${error instanceof Error ? error.message : String(error)}`);
    });
});

function revealAt({ target }: Event): void {
  const group = target instanceof Element ? target.closest<SVGElement>("[data-element]") : null;
  reveal(shown?.elements[group?.dataset.element ?? ""]);
}

canvas.addEventListener("click", revealAt);
canvas.addEventListener("keydown", (event) => {
  if (event.key === "Enter") {
    revealAt(event);
  }
});
canvas.addEventListener(
  "wheel",
  (event) => {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoomBy(Math.exp(-event.deltaY / 400));
    }
  },
  { passive: false },
);
new ResizeObserver(resize).observe(canvas);

for (const [id, factor] of Object.entries({ smaller: 1 / scales.step, fit: undefined, larger: scales.step })) {
  part(id).addEventListener("click", () => {
    zoomBy(factor);
  });
}
for (const type of ["another", "more"] as const) {
  part(type).addEventListener("click", () => {
    extension.postMessage({ type });
  });
}
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    extension.postMessage({ type: "show", kind: tab.value as Kind });
  });
}
choices.addEventListener("change", () => {
  extension.postMessage({ type: "show", kind: shown?.kind ?? "classes", choice: choices.value });
});

extension.postMessage({ type: "ready" });
