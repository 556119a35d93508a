// The panel beside the text: decides what to ask the server for and when, and hands the answer to the page.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Diagram, DiagramParams, Gesture, Location, Update } from "./messages";

/** How many classes or objects are drawn at first, and how many more each time that the user asks. */
const neighbourhood = 20;
/** A picture is drawn again at each keystroke, and a much larger one would lag. */
const largestLimit = 200;
/** The server refuses to pass over more valid states. */
const largestSkip = 100;

/** Milliseconds to wait for a further edit or move of the cursor. A witness costs a run of the solver. */
const pause = { usual: 50, witness: 400 };
/** How long red marks may outlast an edit, so that they do not blink while the solver finds them again. */
const grace = 800;

/** VS Code restores a panel by this name, which package.json lists among the activation events. */
export const viewType = "umlls.diagram";

export class DiagramPanel implements vscode.Disposable {
  private view?: vscode.WebviewPanel;
  private wish?: DiagramParams;
  private shown?: Diagram;
  /** The last editor with a model in it. The active one is gone once the panel has the focus. */
  private editor?: vscode.TextEditor;
  private timer?: NodeJS.Timeout;
  private asking?: vscode.CancellationTokenSource;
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
    this.wish = offered ?? (uri === undefined ? undefined : { textDocument: { uri } });
    if (this.view === undefined) {
      this.adopt(vscode.window.createWebviewPanel(viewType, "Diagram", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }));
    } else {
      this.view.reveal(undefined, true);
      this.drawAnew();
    }
  }

  /** Takes over the panel that was open when the window was closed or reloaded, with what it showed. */
  restore(view: vscode.WebviewPanel, wish: DiagramParams | undefined): void {
    // VS Code restores a hidden panel only when it is shown, and the user may have opened another by then.
    this.view?.dispose();
    this.editor ??= vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === wish?.textDocument.uri);
    this.wish = wish ?? this.wish;
    this.adopt(view);
    this.follow(vscode.window.activeTextEditor);
  }

  /** Hears that the server has checked the text, or that the solver has added to that. */
  checked(solved: boolean): void {
    if (this.wish?.kind !== "witness") {
      this.drawAfter(pause.usual);
    } else if (!solved) {
      this.drawAfter(pause.witness);
    }
  }

  dispose(): void {
    this.view?.dispose();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private adopt(view: vscode.WebviewPanel): void {
    const folders = ["out", "media"].map((name) => vscode.Uri.joinPath(this.extension, name));
    view.webview.options = { enableScripts: true, localResourceRoots: folders };
    view.webview.onDidReceiveMessage((gesture: Gesture) => this.obey(gesture));
    view.onDidDispose(() => {
      this.stopDrawing();
      this.view = this.shown = undefined;
    });
    view.webview.html = page(view.webview, this.extension);
    this.view = view;
  }

  /** What the solver found stays on show, so that the user can mend it in any file. All else follows the cursor. */
  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor === undefined || editor !== vscode.window.activeTextEditor || vscode.languages.match(this.documents, editor.document) === 0) {
      return;
    }
    this.editor = editor;
    if (this.wish?.kind === "witness" || this.wish?.kind === "counterexample") {
      return;
    }
    const uri = editor.document.uri.toString();
    if (this.wish?.textDocument.uri !== uri) {
      this.wish = { textDocument: { uri } };
    }
    this.drawAfter(pause.usual);
  }

  private async obey(gesture: Gesture): Promise<void> {
    if (gesture.type === "reveal") {
      await this.reveal(gesture.location);
      return;
    }
    const { wish } = this;
    if (wish !== undefined && gesture.type === "show") {
      const uri = gesture.choice === undefined ? this.editor?.document.uri.toString() : undefined;
      this.wish = { textDocument: { uri: uri ?? wish.textDocument.uri }, kind: gesture.kind, choice: gesture.choice };
    } else if (wish !== undefined && gesture.type === "another") {
      wish.skip = ((wish.skip ?? 0) + 1) % largestSkip;
    } else if (wish !== undefined && gesture.type === "more") {
      wish.limit = Math.min((wish.limit ?? neighbourhood) + neighbourhood, largestLimit);
    }
    this.drawAnew();
  }

  private async reveal({ uri, range: { start, end } }: Location): Promise<void> {
    const beside = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri) ?? this.editor;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri, true), {
      viewColumn: beside?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }

  private drawAnew(): void {
    this.shown = undefined;
    this.drawAfter(0);
  }

  private drawAfter(milliseconds: number): void {
    this.stopDrawing();
    // A page that was hidden is made again, and says when it is ready.
    if (this.view?.visible) {
      this.timer = setTimeout(() => void this.draw(), milliseconds);
    }
  }

  private stopDrawing(): void {
    clearTimeout(this.timer);
    this.asking?.cancel();
  }

  private async draw(): Promise<void> {
    const [client, wish] = [this.client(), this.wish];
    if (client === undefined || wish === undefined) {
      this.post({ type: "nothing", reason: client === undefined ? "the umlls server is not running" : "open a model or a state to see it here" });
      return;
    }
    const cursor = this.editor?.document.uri.toString() === wish.textDocument.uri ? this.editor.selection.active : undefined;
    const position = cursor && { line: cursor.line, character: cursor.character };
    const params: DiagramParams = { format: "svg", limit: neighbourhood, ...wish, position };
    const { token } = (this.asking = new vscode.CancellationTokenSource());
    if (wish.kind === "witness") {
      this.post({ type: "waiting" });
    }
    try {
      const diagram = await client.sendRequest<Diagram | null>("umlls/diagram", params, token);
      if (!token.isCancellationRequested) {
        this.present(diagram, wish);
      }
    } catch (error) {
      if (!token.isCancellationRequested) {
        this.post({ type: "nothing", reason: error instanceof Error ? error.message : String(error) });
      }
    }
  }

  private present(diagram: Diagram | null, wish: DiagramParams): void {
    const post = (update: Diagram): void => {
      this.shown = update;
      // The panel stays with the counterexample on show, so that it can say when that one is mended.
      if (update.kind === "counterexample" && update.choice !== "") {
        wish.choice = update.choice;
      }
      this.post({ type: "diagram", diagram: update, wish });
    };
    const { shown } = this;
    if (diagram === null) {
      this.post({ type: "nothing", reason: "umlls does not check this file" });
    } else if (diagram.solved || shown?.kind !== diagram.kind) {
      post(diagram);
    } else if (diagram.kind === "counterexample" && diagram.lack !== undefined) {
      this.post({ type: "waiting" });
    } else if (diagram.kind === "classes" && shown.notes.some((note) => note.blamed)) {
      this.timer = setTimeout(post, grace, diagram);
    } else {
      post(diagram);
    }
  }

  private post(update: Update): void {
    void this.view?.webview.postMessage(update);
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
  <nav>
    <span id="kinds" role="tablist">
      <button role="tab" value="classes">Classes</button>
      <button role="tab" value="state">State</button>
      <button role="tab" value="sequence">Calls</button>
      <button role="tab" value="machine">Machine</button>
      <button role="tab" value="witness">Valid state</button>
      <button role="tab" value="counterexample">Counterexample</button>
    </span>
    <span id="zoom">
      <button id="smaller" aria-label="Zoom out" title="Zoom out">−</button>
      <button id="fit" title="Fit the picture to the panel">Fit</button>
      <button id="larger" aria-label="Zoom in" title="Zoom in">+</button>
    </span>
  </nav>
  <header>
    <h1 id="title"></h1>
    <span id="status" role="status"></span>
    <select id="choices" aria-label="What to draw" hidden></select>
    <button id="another" hidden>Find another</button>
    <button id="more" hidden>Show more</button>
  </header>
  <main id="canvas"></main>
  <ul id="notes"></ul>
  <script type="module" nonce="${nonce}" src="${address("out/diagram.js")}"></script>
</body>
</html>`;
}
