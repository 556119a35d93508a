// What each editor can do, and with which keys.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import * as lsp from "@codemirror/lsp-client";
import { searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { activateHover, closeHoverTooltips, type EditorView, hasHoverTooltips, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

function explain(view: EditorView): boolean {
  const { from } = view.state.selection.main;
  const isAfterWord = view.state.wordAt(from)?.to === from;
  activateHover(view, from, isAfterWord ? -1 : 1, { until: (change) => change.docChanged || change.selection !== undefined });
  return true;
}

function closeExplanation(view: EditorView): boolean {
  const wasOpen = hasHoverTooltips(view.state);
  view.dispatch({ effects: closeHoverTooltips });
  return wasOpen;
}

// Enter always breaks the line, since many lines end in a word that has completions. With none on show, Tab leaves the editor.
const completionKeys = [...completionKeymap.filter(({ key }) => key !== "Enter"), { key: "Tab", run: acceptCompletion }];

export const editing: Extension = [
  lintGutter(),
  lineNumbers(),
  history(),
  bracketMatching(),
  closeBrackets(),
  syntaxHighlighting(classHighlighter),
  autocompletion({ override: [lsp.serverCompletionSource], defaultKeymap: false }),
  lsp.hoverTooltips(),
  lsp.signatureHelp(),
  Prec.highest(keymap.of(completionKeys)),
  keymap.of([
    { key: "Mod-i", run: explain },
    { key: "Escape", run: closeExplanation },
    { key: "F8", run: nextDiagnostic },
    ...lsp.formatKeymap,
    ...lsp.renameKeymap,
    ...lsp.jumpToDefinitionKeymap,
    ...lsp.findReferencesKeymap,
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
  ]),
];
