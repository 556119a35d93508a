// Runs the grammars on the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";
import manifest from "../package.json";

async function loadRegularExpressions(): Promise<textmate.IOnigLib> {
  await oniguruma.loadWASM(await readFile(require.resolve("vscode-oniguruma/release/onig.wasm")));
  return oniguruma;
}

async function loadGrammar(scope: string): Promise<textmate.IRawGrammar> {
  const declared = manifest.contributes.grammars.find((grammar) => grammar.scopeName === scope);
  assert.ok(declared, `package.json declares no grammar for ${scope}`);
  const file = path.join(__dirname, "..", declared.path);
  return textmate.parseRawGrammar(await readFile(file, "utf8"), file);
}

const registry = new textmate.Registry({ onigLib: loadRegularExpressions(), loadGrammar });

/** The innermost scope at the last place where a text has a word. */
async function scopeOf(language: string, text: string, word: string): Promise<string> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  let scope = "";
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    const at = line.lastIndexOf(word);
    scope = tokens.find((token) => token.startIndex <= at && at + word.length <= token.endIndex)?.scopes.at(-1) ?? scope;
    state = ruleStack;
  }
  return scope;
}

const cases: [language: string, text: string, word: string, scope: string][] = [
  ["atl", "unique lazy rule Dish2Line extends Any {", "Dish2Line", "entity.name.function"],
  ["atl", "unique lazy rule Dish2Line extends Any {", "lazy", "storage.modifier"],
  ["atl", "  from d : Kitchen!Dish (d.from > 0)", "Dish", "entity.name.type"],
  ["atl", "  to l : Menu!Line (grams <- 1)", "to", "keyword.control"],
  ["atl", "  to l : Menu!Line (grams <- 1)", "<-", "keyword.operator"],
  ["atl", "helper def : heavy : Integer = 5; -- a rule", "rule", "comment.line"],
  ["rules", "dpo rule scrap {", "scrap", "entity.name.function"],
  ["rules", "  forbid { w : Wagon }", "forbid", "keyword.control"],
  ["rules", "  forbid { w : Wagon }", "Wagon", "entity.name.type"],
  ["use", "abstract class Größe < Item", "class", "storage.type"],
  ["use", "abstract class Größe < Item", "Größe", "entity.name.type"],
  ["use", "context Loan inv inTime: days <= 28", "inTime", "entity.name.function"],
  ["use", "context Loan inv inTime: days <= 28", "28", "constant.numeric"],
  ["use", "  Copy[0..*] role copies ordered", "ordered", "storage.modifier"],
  ["use", "  Copy[0..5] role copies", "5", "constant.numeric"],
  ["use", "  role : String", "role", "variable.other"],
  ["use", "  age : Integer init: 0", "init", "storage.modifier"],
  ["use", "self.loans->forAll(l | l.open)", "forAll", "entity.name.function"],
  ["use", "self.loans->union(others)", "union", "entity.name.function"],
  ["use", "a implies b", "implies", "keyword.operator"],
  ["use", "post: n = n@pre + 1", "@pre", "keyword.other"],
  ["use", "name = 'a -- b'", "-- b", "string.quoted"],
  ["use", "x -- it's a class", "class", "comment.line"],
  ["use", "/*\nclass A\n*/", "class", "comment.block"],
  ["use", "name = 'unclosed\nclass A", "class", "storage.type"],
  ["soil", "!create ada : Member", "create", "keyword.other"],
  ["soil", "!set := 1", "set", "variable.other"],
  ["soil", "!insert (ada, dune) into Borrows", "into", "keyword.other"],
  ["mavo", "partial Draft [INC] {", "Draft", "entity.name.type"],
  ["mavo", "[?S?] beds : Bed", "[?S?]", "storage.modifier"],
  ["mavo", "[M] Waters(tap, beds) -- or not", "Waters", "entity.name.function"],
  ["mavo", "forbid { [???] b : Bed }", "forbid", "keyword.control"],
  ["soil", "!ada.kind := #adult", "#adult", "variable.other.enummember"],
  ["soil", "open ../library.use -- the model", "../library.use", "string.unquoted"],
  ["alf", "public class Ferry specializes Boat {", "Ferry", "entity.name.type"],
  ["alf", "activity board(in car: Car[0..1]) {", "board", "entity.name.function"],
  ["alf", "classify this from Ferry;", "classify", "keyword.control"],
  ["alf", "cars->exists c (c.tons > 2.5)", "exists", "entity.name.function"],
  ["alf", "n--; // one less", "n", "comment.line"],
  ["alf", "n--; x = 3;", "3", "constant.numeric"],
  ["alf", 'name = "a // b";', "// b", "string.quoted"],
  ["alf", "context Ferry", "context", "storage.type"],
  ["ocl", "context Ferry inv afloat: fuel >= 0", "afloat", "entity.name.function"],
  ["ocl", "context Ferry::sail(n : Integer)", "Ferry", "entity.name.type"],
  ["ocl", "  post: fuel = fuel@pre - n", "post", "storage.modifier"],
  ["ocl", "-- context Ferry", "context", "comment.line"],
];

for (const [language, text, word, scope] of cases) {
  test(`${language}: ${word} in ${JSON.stringify(text)} is ${scope}`, async () => {
    assert.equal((await scopeOf(language, text, word)).slice(0, scope.length), scope);
  });
}
