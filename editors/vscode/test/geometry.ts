// Measures a diagram as the browser has rendered it, with the real glyphs.

import type { Locator } from "playwright-core";

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Text extends Area {
  text: string;
}

/** All in the picture's own units, whatever its scale. */
export interface Geometry {
  boxes: (Area & { rows: Text[] })[];
  lines: { points: Area[]; labels: Text[] }[];
}

/** Measures each frame of a picture, from that frame's corner. */
export function measure(picture: Locator): Promise<Geometry[]> {
  // This runs in the page, so it can call no function of this file.
  return picture.evaluate((svg) =>
    [...svg.querySelectorAll(".frame")].map((frame) => {
      const [boxes = [], lines = []] = [".box", ".line"].map((kind) =>
        [...frame.querySelectorAll(kind)].map((group) => {
          const areas = [...group.querySelectorAll<SVGGraphicsElement>(":scope > rect:first-child, text")].map((part) => {
            const { x, y, width, height } = part.getBBox();
            return { left: x, top: y, right: x + width, bottom: y + height, text: part.textContent };
          });
          const points = [...group.querySelectorAll<SVGGeometryElement>("path:not(.margin), polyline")].flatMap((path) =>
            Array.from({ length: path.getTotalLength() / 3 + 1 }, (_, i) => path.getPointAtLength(3 * i)),
          );
          return { areas, points: points.map(({ x, y }) => ({ left: x, top: y, right: x, bottom: y })) };
        }),
      );
      return {
        boxes: boxes.flatMap(({ areas: [outline, ...rows] }) => (outline ? [{ ...outline, rows }] : [])),
        lines: lines.map(({ areas, points }) => ({ points, labels: areas })),
      };
    }),
  );
}

function distance(a: Area, b: Area): number {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

/** Lists the labels that touch something, or that are not plainly nearest to their own line. */
export function faultsOf({ boxes, lines }: Geometry): string[] {
  const labels = lines.flatMap((line) => line.labels);
  return lines.flatMap((own) =>
    own.labels.flatMap((label) => {
      const distanceTo = (line: typeof own): number => line.points.reduce((least, point) => Math.min(least, distance(label, point)), Infinity);
      const near = distanceTo(own);
      return [
        ...boxes.filter((box) => distance(box, label) === 0).map(() => "touches a box"),
        ...labels.filter((other) => other !== label && distance(other, label) === 0).map((other) => `touches ${other.text}`),
        ...lines.filter((line) => line !== own && distanceTo(line) < near + 3).map(() => "is near another line"),
        ...(near === 0 || near > 11 ? [`is ${String(near)} from its line`] : []),
      ].map((fault) => `${label.text} ${fault}`);
    }),
  );
}
