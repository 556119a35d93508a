// What the server's answers look like in the page.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { dist } from "../scripts/build";
import { fragmentOf, visit } from "./visitor";

const examples = path.resolve(__dirname, "../../../examples");

test("all the files together are under 8 MB, compressed", (t) => {
  const bytes = fs.readdirSync(dist).reduce((sum, name) => sum + gzipSync(fs.readFileSync(path.join(dist, name))).length, 0);
  t.diagnostic(`${String(bytes)} bytes`);
  assert.ok(bytes < 8e6);
});

test("a first visit shows a contradiction in the text and in the diagram, in light and dark", async (t) => {
  const visitor = await visit(t);
  const { page, diagram } = visitor;
  const shownAt = await page.waitForFunction(() => document.querySelector("#problems li") !== null && performance.now());
  t.diagnostic(`the first problem is shown after ${Number(await shownAt.jsonValue()).toFixed()} ms`);
  await visitor.seesProblem("contradict");
  await visitor.sees(".cm-lintRange-error", "eightsOnly");
  await visitor.sees(".tok-keyword", "association");
  await diagram.locator("svg .blamed").first().waitFor();

  const brightness: number[] = [];
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    for (const words of [visitor.editor, diagram.locator("h1")]) {
      brightness.push(Number(/\d+/.exec(await words.evaluate((each) => getComputedStyle(each).color))?.[0]));
    }
    await visitor.photograph(colorScheme);
  }
  assert.deepEqual(brightness.map((red) => red > 128), [false, false, true, true]);

  await diagram.getByRole("link", { name: "Cox" }).first().press("Enter");
  assert.equal(await page.evaluate(() => getSelection()?.toString()), "Cox");
});

test("each example opens with the files of its folder, and is read without an error of syntax", async (t) => {
  const visitor = await visit(t);
  for (const example of fs.readdirSync(examples)) {
    await visitor.choose(example);
    assert.deepEqual(await visitor.page.locator("#files button").allInnerTexts(), fs.readdirSync(path.join(examples, example)).sort());
    await visitor.problems();
    const codes = await visitor.page.locator("#problems .code").allInnerTexts();
    assert.deepEqual(codes.filter((code) => ["syntax", "unresolved", "unreadable"].includes(code)), [], example);
    await visitor.photograph(example);
  }
});

test("a lens finds a valid state, and a button another", async (t) => {
  const visitor = await visit(t, fragmentOf({ "library.use": fs.readFileSync(path.join(examples, "library/library.use"), "utf8") }));
  await (await visitor.sees(".lenses button", "Find a valid state")).click();
  const picture = visitor.diagram.locator("svg", { hasText: "member1 : Member" });
  const first = await picture.textContent();
  await visitor.diagram.getByRole("button", { name: "Find another" }).click();
  await picture.filter({ hasNotText: first ?? "" }).waitFor();
});

test("a cause is shown by the mouse and by the keyboard", async (t) => {
  const visitor = await visit(t);
  await visitor.choose("library");
  await visitor.seesProblem("oldEnough");
  await visitor.page.locator(".cm-lintRange-error:visible").first().hover();
  await visitor.sees(".cm-tooltip", "Why mia breaks");
  await visitor.photograph("cause");
  await visitor.page.mouse.move(0, 0);
  await visitor.page.locator(".cm-tooltip").waitFor({ state: "hidden" });

  await visitor.editor.press("F8");
  await visitor.page.keyboard.press("ControlOrMeta+i");
  await visitor.sees(".cm-tooltip", "Why mia breaks");
  await visitor.page.keyboard.press("Escape");
  await visitor.page.locator(".cm-tooltip").waitFor({ state: "hidden" });
});

test("an operation has a verdict, a counterexample and a fix, which can be undone", async (t) => {
  const visitor = await visit(t);
  await visitor.choose("ferry");
  await visitor.press("operations.alf");
  await visitor.sees(".lenses", "can break the model");
  await (await visitor.sees(".lenses button", "Show counterexample")).click();
  await visitor.diagram.locator("svg .frame").first().waitFor();
  const before = await visitor.text();

  await (await visitor.seesProblem("neverAdrift")).getByText("Fix…").click();
  await visitor.sees("#choices button", /./);
  await visitor.photograph("fixes");
  await visitor.page.keyboard.press("Enter");
  await visitor.diagram.getByText("is now safe").waitFor();
  assert.doesNotMatch((await visitor.problems()).join("\n"), /neverAdrift/);

  await visitor.page.keyboard.press("ControlOrMeta+z");
  assert.equal(await visitor.text(), before);
});

test("the keyboard alone completes, mends, follows and renames a name, and leaves the editor", async (t) => {
  const files = { "rules.ocl": "-- é😀\ncontext Kiln inv hot: ", "pottery.use": "model Pottery\nclass Kiln attributes degrees : Integer end\n" };
  const visitor = await visit(t, fragmentOf(files));
  const { keyboard } = visitor.page;
  await visitor.seesProblem("syntax");
  await visitor.editor.press("ControlOrMeta+End");
  await keyboard.type("self.deg");
  await visitor.sees(".cm-tooltip-autocomplete [aria-selected]", "degrees");
  // CodeMirror ignores keys for a moment after its list has changed.
  await visitor.page.waitForTimeout(500);
  await keyboard.press("Tab");
  await keyboard.insertText(" > self.degres");
  await visitor.seesProblem("degres");
  await keyboard.press("ControlOrMeta+.");
  await visitor.sees("#choices button", "degrees");
  await keyboard.press("Enter");
  assert.match(await visitor.text(), /self\.degrees > self\.degrees$/);

  await keyboard.press("F12");
  await visitor.sees("#files [aria-current=true]", "pottery.use");
  await keyboard.press("F2");
  await keyboard.type("heat");
  await keyboard.press("Enter");
  await visitor.sees(".cm-line", "heat : Integer");
  await keyboard.press("Shift+Tab");
  assert.equal(await visitor.page.locator(".cm-content:focus").count(), 0);
  await visitor.page.getByRole("button", { name: "rules.ocl", exact: true }).press("Enter");
  assert.match(await visitor.text(), /self\.heat > self\.heat$/);
});

test("files can be added, opened, renamed, downloaded and deleted", async (t) => {
  const visitor = await visit(t);
  await visitor.press("New project", "pantry");
  await visitor.replace("model Pantry\nclass Jar attributes grams : Integer end\nconstraints context Jar inv filled: grams > 0\n");
  const script = "!new Jar('jam')\n!jam.grams := 0\n?jam.grams + 41\n";
  await visitor.page.locator("#picker").setInputFiles({ name: "shelf.soil", mimeType: "text/plain", buffer: Buffer.from(script) });
  await visitor.seesProblem("filled");
  await visitor.sees(".hint", "41");

  await visitor.press("New file", "model.use");
  await visitor.sees("#notice", "there is a file model.use already");
  await visitor.press("Rename", "été (1) #2.soil");
  await visitor.seesProblem("été (1) #2.soil:");

  const saving = visitor.page.waitForEvent("download");
  await visitor.press("Download");
  assert.equal(fs.readFileSync(await (await saving).path(), "utf8"), script);

  await visitor.press("Delete", "");
  await visitor.page.locator("#problems li", { hasText: "filled" }).first().waitFor({ state: "hidden" });

  await visitor.press("New file", "notes.txt");
  await visitor.append("no model");
  await visitor.diagram.getByText("does not check this file").waitFor();
  await visitor.sees("#status", "Checked");
});

test("a diagram in Markdown is checked", async (t) => {
  const text = "# Notes\n\n```mermaid\nclassDiagram\n  Hen <|-- Egg\n  Egg <|-- Hen\n```\n";
  const visitor = await visit(t, fragmentOf({ "notes.md": text }));
  await visitor.seesProblem(/Hen[^]*notes\.md:/);
});
