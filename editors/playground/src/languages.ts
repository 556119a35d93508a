// Colours text with the TextMate grammars of the VS Code extension.

import { StreamLanguage, type StreamParser } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import type { Extension } from "@codemirror/state";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, type IRawGrammar, type IToken, parseRawGrammar, Registry, type StateStack } from "vscode-textmate";

export interface Syntax {
  /** The JSON of each scope's grammar. */
  grammars: Record<string, string>;
  languages: { id: string; extensions: string[]; scope: string; lineComment?: string }[];
}

/** The build fills this from the extension's package.json. */
declare const SYNTAX: Syntax;

/** CodeMirror's name for the scopes that start with each prefix. The first that fits counts. */
const styles = Object.entries({
  comment: "comment",
  string: "string",
  constant: "number",
  "keyword.operator.expression": "keyword",
  "keyword.operator.word": "keyword",
  "keyword.operator": "operator",
  keyword: "keyword",
  storage: "keyword",
  "variable.language": "keyword",
  "support.type": "typeName",
  "entity.name.type": "typeName",
  "entity.name.function": "labelName",
  "variable.other.property": "propertyName",
});

/** A longer line stays plain, since a grammar could take long over it. */
const longestLine = 2000;

function styleOf(token: IToken | undefined): string | null {
  const scope = token?.scopes.at(-1) ?? "";
  return styles.find(([prefix]) => scope.startsWith(prefix))?.[1] ?? null;
}

function parserOf(grammar: IGrammar, lineComment?: string): StreamParser<{ rules: StateStack; tokens: IToken[] }> {
  return {
    languageData: { commentTokens: { line: lineComment } },
    startState: () => ({ rules: INITIAL, tokens: [] }),
    copyState: (state) => ({ ...state }),
    token(stream, state): string | null {
      if (stream.sol()) {
        const { ruleStack, tokens } = grammar.tokenizeLine(stream.string.length > longestLine ? "" : stream.string, state.rules);
        Object.assign(state, { rules: ruleStack, tokens });
      }
      const token = state.tokens.find(({ endIndex }) => endIndex > stream.pos);
      stream.pos = Math.min(token?.endIndex ?? Infinity, stream.string.length);
      return styleOf(token);
    },
  };
}

/** The language of each file ending. */
export type Languages = Map<string, Extension>;

export function endingOf(name: string): string {
  return /\.[^./]*$/.exec(name)?.[0].toLowerCase() ?? "";
}

export async function loadLanguages(): Promise<Languages> {
  await loadWASM(await (await fetch("onig.wasm")).arrayBuffer());
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: (scope): Promise<IRawGrammar | null> => {
      const json = SYNTAX.grammars[scope];
      return Promise.resolve(json === undefined ? null : parseRawGrammar(json, "grammar.json"));
    },
  });
  const languages: Languages = new Map([[".toml", StreamLanguage.define(toml)]]);
  for (const { extensions, scope, lineComment } of SYNTAX.languages.filter((language) => language.scope in SYNTAX.grammars)) {
    // The extension leaves XML to a grammar of VS Code's own.
    const grammar = scope.startsWith("text.xml") ? null : await registry.loadGrammar(scope);
    const language = grammar === null ? StreamLanguage.define(xml) : StreamLanguage.define(parserOf(grammar, lineComment));
    for (const ending of extensions) {
      languages.set(ending, language);
    }
  }
  return languages;
}
