// Turns the server's SVG into an element in the colours of the theme. It runs in the panel's page.

import type { Diagram } from "./messages";

/** The scale at which a picture fills a room. */
export function scaleToFit({ width, height }: { width: number; height: number }, room: HTMLElement): number {
  const margin = 8;
  return Math.min((room.offsetWidth - margin) / width, (room.offsetHeight - margin) / height);
}

/** Puts after beside before or below it, whichever lets both be larger. The two have one size. */
export function arrangeFrames(svg: SVGSVGElement, room: HTMLElement): void {
  const [before, after] = svg.querySelectorAll<SVGGElement>(".frame");
  const border = before?.querySelector("rect");
  if (before === undefined || after === undefined || !border) {
    return;
  }
  const margin = before.transform.baseVal.getItem(0).matrix.e;
  const step = { x: border.width.baseVal.value + margin, y: border.height.baseVal.value + margin };
  const beside = { width: margin + 2 * step.x, height: margin + step.y };
  const below = { width: margin + step.x, height: margin + 2 * step.y };
  const size = scaleToFit(below, room) > scaleToFit(beside, room) ? below : beside;
  after.transform.baseVal.getItem(0).setTranslate(size.width - step.x, size.height - step.y);
  Object.assign(svg.viewBox.baseVal, size);
}

export function pictureOf(diagram: Diagram): SVGSVGElement {
  const svg = new DOMParser().parseFromString(diagram.text, "image/svg+xml").documentElement;
  if (!(svg instanceof SVGSVGElement)) {
    throw new Error("the server sent no SVG");
  }
  for (const [name, colour] of Object.entries(diagram.palette)) {
    for (const paint of ["fill", "stroke"] as const) {
      for (const shape of svg.querySelectorAll<SVGElement>(`[${paint}="${colour}"]`)) {
        shape.style[paint] = `var(--${name})`;
      }
    }
  }
  // A line is too thin to click.
  for (const line of svg.querySelectorAll(".line > path")) {
    const margin = document.createElementNS(svg.namespaceURI, "path");
    margin.setAttribute("d", line.getAttribute("d") ?? "");
    margin.classList.add("margin");
    line.before(margin);
  }
  for (const group of svg.querySelectorAll<SVGElement>("g[id]")) {
    group.dataset.element = group.id;
    group.removeAttribute("id");
  }
  return svg;
}

/** Says in a picture what can change while its layout stays: the focus, the tooltips and what can be clicked. */
export function annotate(svg: SVGSVGElement, diagram: Diagram): void {
  for (const group of svg.querySelectorAll<SVGElement>("[data-element]")) {
    const id = group.dataset.element ?? "";
    const element = diagram.elements[id];
    group.classList.toggle("focus", id === diagram.focus);
    group.classList.toggle("blamed", element?.blamed === true);
    if (element?.location !== undefined && group.querySelector("text") !== null) {
      group.setAttribute("role", "link");
      group.setAttribute("tabindex", "0");
    }
    const tooltip = group.querySelector(":scope > title") ?? group.appendChild(document.createElementNS(svg.namespaceURI, "title"));
    tooltip.textContent = element?.detail ?? element?.text ?? "";
  }
}
