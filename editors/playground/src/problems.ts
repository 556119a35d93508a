// Shows the server's diagnostics as squiggles, and as a list for all files.

import { type Diagnostic as Squiggle, setDiagnostics } from "@codemirror/lint";
import type { Diagnostic, Location, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { inWords } from "../../vscode/src/diagram/words";
import type { Desk, Editor } from "./desk";
import { button, element, part, refill } from "./dom";
import { spanOf } from "./positions";

const severities = ["error", "warning", "info"] as const;

/** A state can have thousands of violations, and a longer list would slow the typing. */
const longestList = 200;
const mostPlaces = 8;

/** A diagnostic with all the places at which the server has put it. */
interface Problem {
  diagnostic: Diagnostic;
  places: Location[];
}

function severityOf({ severity = 1 }: Diagnostic): Squiggle["severity"] {
  return severities[severity - 1] ?? "info";
}

function messageOf({ message }: Diagnostic): string {
  return typeof message === "string" ? message : message.value;
}

export class Problems {
  private readonly published = new WeakMap<Editor, Diagnostic[]>();

  constructor(
    private readonly desk: Desk,
    private readonly offerFixes: () => void,
  ) {}

  /** Drops what is about older text: the server publishes again for each version. */
  receive({ uri, version, diagnostics }: PublishDiagnosticsParams): void {
    const editor = this.desk.find(uri);
    if (editor === undefined || !this.desk.isCurrent(editor, version)) {
      return;
    }
    this.published.set(editor, diagnostics);
    const squiggles = diagnostics.map((diagnostic) => this.squiggleOf(editor, diagnostic));
    editor.view.dispatch(setDiagnostics(editor.view.state, squiggles));
    this.list();
  }

  /** The server publishes for each file that it checks, and for no other. */
  hasHeardOf(editor: Editor): boolean {
    return this.published.has(editor);
  }

  list(): void {
    const problems = this.gather();
    const items = problems.slice(0, longestList).map((problem) => this.itemOf(problem));
    if (problems.length > longestList) {
      items.push(element("li", "", `and ${String(problems.length - longestList)} more`));
    }
    refill(part("problems"), items);
    part("count").textContent = problems.length === 0 ? "" : String(problems.length);
  }

  private gather(): Problem[] {
    const byMessage = new Map<string, Problem>();
    for (const editor of this.desk.editors) {
      for (const diagnostic of this.published.get(editor) ?? []) {
        const problem = byMessage.get(messageOf(diagnostic)) ?? { diagnostic, places: [] };
        problem.places.push({ uri: editor.uri, range: diagnostic.range });
        byMessage.set(messageOf(diagnostic), problem);
      }
    }
    return [...byMessage.values()].sort((a, b) => (a.diagnostic.severity ?? 1) - (b.diagnostic.severity ?? 1));
  }

  private itemOf({ diagnostic, places }: Problem): HTMLElement {
    const severity = severityOf(diagnostic);
    const links = places.slice(0, mostPlaces).map((place) => this.linkTo(place));
    const fix = (): void => {
      links[0]?.click();
      this.offerFixes();
    };
    const words = element("span", "message", ...inWords(messageOf(diagnostic)));
    const details = element("span", "details", element("span", "code", String(diagnostic.code)), ...links, button("link", fix, "Fix…"));
    return element("li", severity, element("span", "severity", severity), element("div", "", words, details));
  }

  private linkTo(place: Location): HTMLElement {
    const name = this.desk.find(place.uri)?.name ?? "line";
    return button("link", this.desk.reveal.bind(this.desk, place), `${name}:${String(place.range.start.line + 1)}`);
  }

  private squiggleOf(editor: Editor, diagnostic: Diagnostic): Squiggle {
    const renderMessage = (): HTMLElement => {
      const related = diagnostic.relatedInformation?.slice(0, mostPlaces) ?? [];
      const lines = related.map(({ location, message }) => element("div", "related", this.linkTo(location), " ", ...inWords(message)));
      return element("div", "", ...inWords(messageOf(diagnostic)), ...lines);
    };
    const apply = (_: unknown, from: number, to: number): void => {
      editor.view.dispatch({ selection: { anchor: to, head: from } });
      this.offerFixes();
    };
    return {
      ...spanOf(editor.view.state.doc, diagnostic.range),
      severity: severityOf(diagnostic),
      message: messageOf(diagnostic),
      renderMessage,
      actions: [{ name: "Fix…", apply }],
    };
  }
}
