// Puts the server's lenses above their lines, and its hints within them.

import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { CodeLens, Command, InlayHint } from "vscode-languageserver-protocol";
import type { DiagramParams } from "../../vscode/src/diagram/messages";
import type { Connection } from "./connection";
import type { Editor } from "./desk";
import { button, element } from "./dom";
import { offsetOf, positionOf } from "./positions";

type ShowDiagram = (wish: DiagramParams) => void;

/** Two widgets with one key look and act alike. */
class Widget extends WidgetType {
  constructor(
    readonly key: string,
    private readonly make: () => HTMLElement,
  ) {
    super();
  }

  override eq(other: Widget): boolean {
    return other.key === this.key;
  }

  toDOM(): HTMLElement {
    return this.make();
  }
}

const replace = StateEffect.define<DecorationSet>();

export const annotations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function lensOf({ title, arguments: wishes }: Command, showDiagram: ShowDiagram): HTMLElement {
  const wish = wishes?.[0] as DiagramParams | undefined;
  if (wish === undefined) {
    return element("span", "", title);
  }
  const lens = button("link", showDiagram.bind(null, wish), title);
  // Tab should leave the editor at once, and the diagram's own controls offer the same.
  lens.tabIndex = -1;
  return lens;
}

function lensRows(text: Text, lenses: CodeLens[], showDiagram: ShowDiagram): Range<Decoration>[] {
  const lines = new Set(lenses.map(({ range }) => range.start.line));
  return [...lines].map((line) => {
    const commands = lenses.flatMap(({ range, command }) => (range.start.line === line && command ? [command] : []));
    const make = (): HTMLElement => element("div", "lenses", ...commands.map((command) => lensOf(command, showDiagram)));
    const widget = new Widget(JSON.stringify(commands), make);
    return Decoration.widget({ widget, block: true, side: -1 }).range(offsetOf(text, { line, character: 0 }));
  });
}

function hintOf(text: Text, { label, position }: InlayHint): Range<Decoration> {
  const words = typeof label === "string" ? label : label.map(({ value }) => value).join("");
  return Decoration.widget({ widget: new Widget(words, () => element("span", "hint", words)), side: 1 }).range(offsetOf(text, position));
}

/** Asks for an editor's annotations, and shows them unless its text has changed meanwhile. */
export async function annotate({ uri, view }: Editor, connection: Connection, showDiagram: ShowDiagram): Promise<void> {
  const text = view.state.doc;
  const textDocument = { uri };
  const range = { start: positionOf(text, 0), end: positionOf(text, text.length) };
  const [lenses, hints] = await Promise.all([
    connection.ask<CodeLens[] | null>("textDocument/codeLens", { textDocument }),
    connection.ask<InlayHint[] | null>("textDocument/inlayHint", { textDocument, range }),
  ]);
  if (view.state.doc === text) {
    const all = [...lensRows(text, lenses ?? [], showDiagram), ...(hints ?? []).map((hint) => hintOf(text, hint))];
    view.dispatch({ effects: replace.of(Decoration.set(all, true)) });
  }
}
