// The script of the panel's page: joins the view to the extension.

import type { DiagramParams, Gesture, Update } from "./messages";
import { reportTo, show } from "./view";

declare function acquireVsCodeApi(): { postMessage(gesture: Gesture): void; setState(wish: DiagramParams): void };
const extension = acquireVsCodeApi();

window.addEventListener("message", ({ data }: MessageEvent<Update>) => {
  if (data.type === "diagram") {
    extension.setState(data.wish);
  }
  show(data);
});

reportTo((gesture) => {
  extension.postMessage(gesture);
});
