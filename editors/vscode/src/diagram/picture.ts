// Turns the server's DOT into an SVG element in the colours of the theme. It runs in the panel's page.

import type { Diagram } from "./messages";

const viz = import("@viz-js/viz").then(({ instance }) => instance());

/** The scale at which a picture fills a room. */
export function scaleToFit({ width, height }: { width: number; height: number }, room: HTMLElement): number {
  const margin = 24;
  return Math.min((room.offsetWidth - margin) / width, (room.offsetHeight - margin) / height);
}

/** Graphviz puts after beside before. This moves it below, if both can then be larger. The picture must be in the page. */
export function stackFrames(svg: SVGSVGElement, room: HTMLElement): void {
  const [before, after] = [".frame0", ".frame1"].map((frame) => svg.querySelector<SVGGElement>(`.cluster${frame}`)?.getBBox());
  if (before === undefined || after === undefined) {
    return;
  }
  const [whole, gap] = [svg.viewBox.baseVal, 12];
  const stacked = {
    width: whole.width - (after.x + after.width - before.x) + Math.max(before.width, after.width),
    height: whole.height + gap + after.height,
  };
  if (scaleToFit(stacked, room) > scaleToFit(whole, room)) {
    const shift = [before.x - after.x, before.y + before.height + gap - after.y];
    for (const group of svg.querySelectorAll(".frame1")) {
      group.setAttribute("transform", `translate(${shift.join(" ")})`);
    }
    Object.assign(whole, stacked);
  }
}

export async function layOut(diagram: Diagram): Promise<SVGSVGElement> {
  const svg = (await viz).renderSVGElement(diagram.text);
  // Graphviz gives a row an id only as a link, and takes the names of nodes for their tooltips.
  for (const link of svg.querySelectorAll("a")) {
    link.replaceWith(...link.childNodes);
  }
  for (const title of svg.querySelectorAll("title")) {
    title.remove();
  }
  for (const [name, colour] of Object.entries(diagram.palette)) {
    for (const paint of ["fill", "stroke"] as const) {
      for (const shape of svg.querySelectorAll<SVGElement>(`[${paint}="${colour}"]`)) {
        shape.style[paint] = `var(--${name})`;
      }
    }
  }
  for (const line of svg.querySelectorAll(".edge > path")) {
    const margin = document.createElementNS(svg.namespaceURI, "path");
    margin.setAttribute("d", line.getAttribute("d") ?? "");
    margin.classList.add("margin");
    line.before(margin);
  }
  // Labels come last, so that no line is drawn across one.
  for (const edge of svg.querySelectorAll<SVGElement>(".edge")) {
    const labels = edge.cloneNode() as SVGElement;
    labels.append(...edge.querySelectorAll("text"));
    edge.parentNode?.append(labels);
  }
  for (const group of svg.querySelectorAll<SVGElement>("g[id]")) {
    const id = group.id.replace(/^a_/, "");
    group.removeAttribute("id");
    if (diagram.elements[id] !== undefined) {
      group.dataset.element = id;
    }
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
