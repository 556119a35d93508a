// Joins the diagram's frame to the editors and the server.

import { Director, type Stage } from "../../vscode/src/diagram/director";
import type { Diagram } from "../../vscode/src/diagram/messages";
import type { Connection } from "./connection";
import type { Desk } from "./desk";
import { part } from "./dom";
import { positionOf } from "./positions";

export function directDiagrams(desk: Desk, connection: Connection): Director {
  const frame = part("diagram") as HTMLIFrameElement;
  const view = (): Window["diagramView"] => frame.contentWindow?.diagramView;
  const stage: Stage = {
    isVisible: () => view() !== undefined,
    cursor: () => {
      const { front } = desk;
      return front && { uri: front.uri, position: positionOf(front.view.state.doc, front.view.state.selection.main.head) };
    },
    ask: (params, cancelled) => connection.ask<Diagram | null>("umlls/diagram", params, cancelled),
    post: (update) => view()?.show(update),
    reveal: desk.reveal.bind(desk),
  };
  const director = new Director(stage);
  const listen = (): void => view()?.reportTo(director.obey.bind(director));
  // The frame may have loaded before this script.
  listen();
  frame.addEventListener("load", listen);
  return director;
}
