// The script of the diagram's frame, which is the VS Code extension's view. The page calls it, so no other window's message is heard.

import * as view from "../../vscode/src/diagram/view";

declare global {
  interface Window {
    diagramView?: typeof view;
  }
}

window.diagramView = view;
