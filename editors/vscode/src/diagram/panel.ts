// The panel beside the text: gives the director a page, the cursor and the server.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { controls } from "./controls";
import { Director, type Stage } from "./director";
import type { Diagram, DiagramParams, Gesture, Location } from "./messages";

/** VS Code restores a panel by this name, which package.json lists among the activation events. */
export const viewType = "umlls.diagram";

export class DiagramPanel implements vscode.Disposable {
  private view?: vscode.WebviewPanel;
  /** The last editor with a model in it. The active one is gone once the panel has the focus. */
  private editor?: vscode.TextEditor;
  private readonly stage: Stage = {
    isVisible: () => this.view?.visible === true,
    cursor: () => this.cursor(),
    ask: (params, cancelled) => this.ask(params, cancelled),
    post: (update) => void this.view?.webview.postMessage(update),
    reveal: (location) => void this.reveal(location),
  };
  private readonly director = new Director(this.stage);
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly extension: vscode.Uri,
    private readonly documents: vscode.DocumentSelector,
    private readonly client: () => LanguageClient | undefined,
  ) {
    this.listeners = [
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.follow(textEditor);
      }),
    ];
    this.follow(vscode.window.activeTextEditor);
  }

  /** Opens the panel on what a lens offers, or else on the last model that was edited. */
  show(offered?: DiagramParams): void {
    const uri = this.editor?.document.uri.toString();
    this.director.wish = offered ?? (uri === undefined ? undefined : { textDocument: { uri } });
    if (this.view === undefined) {
      this.adopt(vscode.window.createWebviewPanel(viewType, "Diagram", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }));
    } else {
      this.view.reveal(undefined, true);
      this.director.drawAnew();
    }
  }

  /** Takes over the panel that was open when the window was closed or reloaded, with what it showed. */
  restore(view: vscode.WebviewPanel, wish: DiagramParams | undefined): void {
    // VS Code restores a hidden panel only when it is shown, and the user may have opened another by then.
    this.view?.dispose();
    this.editor ??= vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === wish?.textDocument.uri);
    this.director.wish = wish ?? this.director.wish;
    this.adopt(view);
    this.follow(vscode.window.activeTextEditor);
  }

  /** Hears that the server has checked the text, or that the solver has added to that. */
  checked(solved: boolean): void {
    this.director.checked(solved);
  }

  dispose(): void {
    this.view?.dispose();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private adopt(view: vscode.WebviewPanel): void {
    const folders = ["out", "media"].map((name) => vscode.Uri.joinPath(this.extension, name));
    view.webview.options = { enableScripts: true, localResourceRoots: folders };
    view.webview.onDidReceiveMessage((gesture: Gesture) => {
      this.director.obey(gesture);
    });
    view.onDidDispose(() => {
      this.director.stop();
      this.view = undefined;
    });
    view.webview.html = page(view.webview, this.extension);
    this.view = view;
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor === undefined || editor !== vscode.window.activeTextEditor || vscode.languages.match(this.documents, editor.document) === 0) {
      return;
    }
    this.editor = editor;
    this.director.follow(editor.document.uri.toString());
  }

  private cursor(): ReturnType<Stage["cursor"]> {
    if (this.editor === undefined) {
      return undefined;
    }
    const { line, character } = this.editor.selection.active;
    return { uri: this.editor.document.uri.toString(), position: { line, character } };
  }

  private async reveal({ uri, range: { start, end } }: Location): Promise<void> {
    const beside = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri) ?? this.editor;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri, true), {
      viewColumn: beside?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }

  private async ask(params: DiagramParams, cancelled: AbortSignal): Promise<Diagram | null> {
    const client = this.client();
    if (client === undefined) {
      throw new Error("the umlls server is not running");
    }
    const asking = new vscode.CancellationTokenSource();
    cancelled.addEventListener("abort", () => {
      asking.cancel();
    });
    return client.sendRequest<Diagram | null>("umlls/diagram", params, asking.token);
  }
}

/** The page can run its one script and load its one style sheet. It can reach nothing else. */
function page(webview: vscode.Webview, extension: vscode.Uri): string {
  const nonce = randomUUID();
  const address = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(extension, path)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${address("media/diagram.css")}">
  <title>Diagram</title>
</head>
<body>
  ${controls}
  <script type="module" nonce="${nonce}" src="${address("out/diagram.js")}"></script>
</body>
</html>`;
}
