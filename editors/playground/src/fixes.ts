// Offers the quick fixes and rewrites at the cursor in a dialog, and applies the one that is chosen.

import { isolateHistory } from "@codemirror/commands";
import type { CodeAction, CodeActionParams, TextEdit } from "vscode-languageserver-protocol";
import { inWords } from "../../vscode/src/diagram/words";
import type { Connection } from "./connection";
import type { Desk, Editor } from "./desk";
import { button, element, notify, part, reasonOf } from "./dom";
import { positionOf, spanOf } from "./positions";

const dialog = part("fixes") as HTMLDialogElement;
const choices = part("choices");

choices.addEventListener("keydown", (event) => {
  const buttons = [...choices.querySelectorAll<HTMLElement>("button:enabled")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step !== undefined) {
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target as HTMLElement) + step) % buttons.length)?.focus();
  }
});

function paramsAt({ uri, view }: Editor): CodeActionParams {
  const { doc, selection } = view.state;
  const range = { start: positionOf(doc, selection.main.from), end: positionOf(doc, selection.main.to) };
  return { textDocument: { uri }, range, context: { diagnostics: [] } };
}

function applyEdits({ view }: Editor, edits: TextEdit[]): void {
  const changes = edits.map(({ range, newText }) => ({ ...spanOf(view.state.doc, range), insert: newText }));
  const anchor = Math.min(view.state.doc.length, ...changes.map(({ from }) => from));
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, annotations: isolateHistory.of("full") });
}

/** Leaves a file that was changed in front, since the fix may lie in another than its problem. */
function apply(desk: Desk, { edit }: CodeAction): void {
  const changes = edit?.changes ?? {};
  const changed = desk.editors.filter(({ uri }) => uri in changes);
  if (changed.length < Object.keys(changes).length) {
    notify("This fix changes a file that the project does not have.");
    return;
  }
  desk.show(changed.find((editor) => editor === desk.front) ?? changed[0]);
  for (const editor of changed) {
    applyEdits(editor, changes[editor.uri] ?? []);
  }
  desk.front?.view.focus();
}

export async function offerFixes(desk: Desk, connection: Connection): Promise<void> {
  if (desk.front === undefined) {
    return;
  }
  const closed = new AbortController();
  dialog.onclose = (): void => {
    closed.abort();
  };
  choices.replaceChildren(element("p", "", "Looking for fixes…"));
  desk.front.view.focus();
  dialog.showModal();

  const items = await connection.ask<CodeAction[] | null>("textDocument/codeAction", paramsAt(desk.front), closed.signal).then(
    (actions) => (actions?.length ? actions.map((action) => choiceOf(desk, action)) : [element("p", "", "There is no fix here.")]),
    (error: unknown) => [element("p", "", `The search for fixes failed: ${reasonOf(error)}.`)],
  );
  if (!closed.signal.aborted) {
    choices.replaceChildren(...items);
    choices.querySelector<HTMLElement>("button:enabled")?.focus();
  }
}

/** The fixes on offer are for one text, so whoever changes that behind the dialog calls this. */
export function withdrawFixes(): void {
  dialog.close();
}

function choiceOf(desk: Desk, action: CodeAction): HTMLElement {
  const choose = (): void => {
    dialog.close();
    apply(desk, action);
  };
  const choice = button("", choose, ...inWords(action.title + (action.disabled ? `: ${action.disabled.reason}` : "")));
  choice.disabled = action.disabled !== undefined;
  return choice;
}
