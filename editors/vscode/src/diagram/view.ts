// Runs in a page that has the controls: shows each update, and reports what the user does. Users' text enters it only as text.

import type { Diagram, DiagramElement, Gesture, Kind, Update } from "./messages";
import { annotate, arrangeFrames, pictureOf, scaleToFit } from "./picture";
import { inWords } from "./words";

let report: ((gesture: Gesture) => void) | undefined;

/** Names who hears of the user's gestures, and tells it that the view is ready. */
export function reportTo(listener: (gesture: Gesture) => void): void {
  report = listener;
  report({ type: "ready" });
}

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

/** Pixels for each of the picture's units. */
const scales = { least: 0.2, legible: 0.8, mostFitted: 1.5, most: 5, step: 1.25 };

let shown: Diagram | undefined;
let picture: SVGSVGElement | undefined;
/** Until the user chooses a scale or Fit, a picture is fitted only as far as it stays legible, and scrolls beyond that. */
let zoom: number | "fit" | "legible" = "legible";

function fitted(): number {
  return Math.min(scales.mostFitted, picture ? scaleToFit(picture.viewBox.baseVal, canvas) : 1);
}

function scale(): number {
  return typeof zoom === "number" ? zoom : Math.max(fitted(), zoom === "fit" ? 0 : scales.legible);
}

function resize(): void {
  if (picture !== undefined) {
    arrangeFrames(picture, canvas);
    picture.setAttribute("width", String(picture.viewBox.baseVal.width * scale()));
    picture.setAttribute("height", String(picture.viewBox.baseVal.height * scale()));
  }
}

function zoomBy(factor: number): void {
  zoom = Math.max(Math.min(scales.least, fitted()), Math.min(scales.most, scale() * factor));
  resize();
}

function reveal(element: DiagramElement | undefined): void {
  if (element?.location !== undefined) {
    report?.({ type: "reveal", location: element.location });
  }
}

function say(reason: string, subject?: string): void {
  const words = document.createElement("p");
  // A sentence that starts with the name of an operation or rule must not change that name.
  const startsWithName = subject !== undefined && reason.startsWith(`${subject} `);
  words.append(...inWords((startsWithName ? reason : reason.charAt(0).toUpperCase() + reason.slice(1)) + "."));
  canvas.replaceChildren(words);
  picture = undefined;
}

function noteOf(note: DiagramElement): HTMLElement {
  const item = document.createElement("li");
  const words = item.appendChild(document.createElement(note.location === undefined ? "span" : "button"));
  words.append(...inWords(note.text));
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
  if (diagram?.choice === "") {
    choices.prepend(Object.assign(new Option("Show another…", ""), { disabled: true }));
  }
  choices.value = diagram?.choice ?? "";
  choices.hidden = names.every((name) => name === diagram?.choice);
  part("title").textContent = diagram?.title ?? "";
  part("another").hidden = diagram?.kind !== "witness" || diagram.lack !== undefined;
  part("more").hidden = !diagram?.omitted || diagram.kind === "counterexample";
  part("notes").replaceChildren(...(diagram?.notes ?? []).map(noteOf));
}

function showPicture(diagram: Diagram, before: Diagram | undefined): void {
  if (picture === undefined || diagram.text !== before?.text) {
    picture = pictureOf(diagram);
    canvas.replaceChildren(picture);
  }
  if (diagram.kind !== before?.kind || diagram.choice !== before.choice) {
    zoom = "legible";
  }
  annotate(picture, diagram);
  resize();
  if (diagram.focus !== before?.focus || diagram.text !== before?.text) {
    picture.querySelector(".focus")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function apply(update: Update): void {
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
    return;
  }
  if (update.diagram.lack === undefined) {
    showPicture(update.diagram, before);
  } else {
    say(update.diagram.lack, update.wish.choice?.split(" ")[0]);
  }
}

export function show(update: Update): void {
  try {
    apply(update);
  } catch (error) {
    say(`the picture cannot be shown: ${error instanceof Error ? error.message : String(error)}`);
  }
}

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

for (const [id, factor] of Object.entries({ smaller: 1 / scales.step, larger: scales.step })) {
  part(id).addEventListener("click", () => {
    zoomBy(factor);
  });
}
part("fit").addEventListener("click", () => {
  zoom = "fit";
  resize();
});
for (const type of ["another", "more"] as const) {
  part(type).addEventListener("click", () => {
    report?.({ type });
  });
}
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    report?.({ type: "show", kind: tab.value as Kind });
  });
}
choices.addEventListener("change", () => {
  report?.({ type: "show", kind: shown?.kind ?? "classes", choice: choices.value });
});
