// Drives the packaged extension in a real VS Code. UMLLS_SCREENSHOT=1 also saves the manual's picture of a hover.

import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { Installation, type Workbench } from "./workbench";

const repository = path.resolve(__dirname, "../../..");
// Room for the hover above the first line, so that it hides none of the state.
const installation = new Installation({ "[soil]": { "editor.padding.top": 450 } });
let workbench: Workbench;
let model: Locator;
let state: Locator;

before(
  async () => {
    workbench = await installation.open(path.join(repository, "examples/library"));
    model = await workbench.openFile("library.use");
    state = await workbench.openFile("library.soil", "beside");
    await workbench.command("View: Toggle Primary Side Bar Visibility");
  },
  { timeout: 300_000 },
);

after(() => installation.close());

test("a broken invariant is underlined, and its hover shows why", async () => {
  await model.click();
  await workbench.page.keyboard.press("Control+End");
  await model.locator(".squiggly-warning").first().waitFor();

  const showCause = (): Promise<Locator> => workbench.hover(state.locator(".squiggly-error"), "Why mia breaks Member::oldEnough");
  const hover = await showCause();
  assert.equal(await hover.locator("a.code-link").innerText(), "invariant-violated");
  assert.match(await hover.locator("li li li li").last().innerText(), /thriller\.audience.*adults/);

  if (process.env.UMLLS_SCREENSHOT) {
    await workbench.enlargeHover();
    await showCause();
    await workbench.screenshot("cause.png");
  }
  await workbench.page.keyboard.press("Escape");
});

test("a quick fix mends a misspelt name", async () => {
  const { page } = workbench;
  await state.getByText("age", { exact: true }).dblclick();
  await page.keyboard.insertText("allowence");
  await page.locator(".codicon-gutter-lightbulb-auto-fix, .codicon-lightbulb-autofix").first().waitFor();

  await workbench.quickFix("Change to");
  await state.locator(".view-line", { hasText: /mia\.allowance\s:=\s12/ }).waitFor();

  await workbench.command("File: Revert File");
  await state.locator(".view-line", { hasText: /mia\.age\s:=\s12/ }).waitFor();
});

test("completion offers the properties of an object, and takes the one that is chosen", async () => {
  const { page } = workbench;
  await state.locator(".view-line").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("!atlas.");
  const offers = page.locator(".suggest-widget .monaco-list-row");
  await offers.filter({ hasText: "borrower" }).waitFor();
  // A word of the text would be offered with no server at all.
  assert.equal(await offers.filter({ hasText: "name" }).count(), 0);
  await offers.filter({ hasText: "audience" }).click();
  await state.locator(".view-line", { hasText: /^!atlas\.audience/ }).waitFor();
  await workbench.command("File: Revert File");
  await state.locator(".view-line", { hasText: /^!atlas\.audience/ }).waitFor({ state: "detached" });
});

test("a rename in a state changes the declaration and the rules in the model", async () => {
  const { keyboard } = workbench.page;
  const rename = async (from: string, to: string): Promise<void> => {
    await state.getByText(from, { exact: true }).click();
    await keyboard.press("F2");
    await workbench.page.locator(".rename-box input:focus").fill(to);
    await keyboard.press("Enter");
    await state.locator(".view-line", { hasText: new RegExp(`mia\\.${to}\\s:=`) }).waitFor();
    await model.locator(".view-line", { hasText: new RegExp(`^\\s+${to}\\s:\\sInteger`) }).waitFor();
    await model.locator(".view-line", { hasText: new RegExp(`self\\.${to}\\s<\\s18`) }).waitFor();
  };
  await rename("age", "years");
  await rename("years", "age");
});

test("a server that cannot start says so, and a mended setting brings it back", async () => {
  const messages = workbench.page.locator(".notifications-toasts");
  const marked = model.locator(".squiggly-warning").first();
  await marked.waitFor();

  installation.configure({ "umlls.serverPath": "/no/such/umlls" });
  await messages.getByText("umlls cannot start its server, /no/such/umlls: there is no such program").waitFor();
  await marked.waitFor({ state: "detached" });

  installation.configure({});
  await marked.waitFor();
});

test("the restart command starts a new server", { timeout: 120_000 }, async ({ signal }) => {
  const marked = model.locator(".squiggly-warning").first();
  await marked.waitFor();
  const old = installation.serverIds();
  assert.equal(old.length, 1);

  await workbench.command("umlls: Restart Server");
  while (installation.serverIds().every((id) => old.includes(id))) {
    await setTimeout(100, undefined, { signal });
  }
  await marked.waitFor();
});

test("the solver underlines invariants that contradict each other", async () => {
  const { keyboard } = workbench.page;
  await model.click();
  await keyboard.press("Control+End");
  // The scroll bar covers the last line on the screen.
  await keyboard.insertText("context Member inv young: self.age < 5 inv old: self.age > 90\n\n\n");

  const members = model.locator(".squiggly-error");
  await members.nth(1).waitFor();
  const hover = await workbench.hover(members.first(), "contradict each other");
  assert.match(await hover.innerText(), /Member::young/);
  assert.match(await hover.innerText(), /Member::old\b/);
});

test("the guard fix takes a warning away, and the lens follows", { timeout: 300_000 }, async (t) => {
  const second = new Installation();
  t.after(() => second.close());
  const harbour = await second.open(path.join(repository, "examples/ferry"));
  const { page } = harbour;
  const sheet = await harbour.openFile("operations.alf");
  const [warning, weak] = [sheet.locator(".squiggly-warning"), sheet.locator(".codelens-decoration", { hasText: "can break the model (weak, proved)" })];
  await weak.nth(1).waitFor();
  await warning.nth(1).waitFor();

  await sheet.getByText("litres", { exact: true }).nth(1).click();
  await page.locator(".codicon-gutter-lightbulb-auto-fix, .codicon-lightbulb-autofix").first().waitFor();
  await harbour.quickFix("Refuse calls");
  await sheet.locator(".view-line", { hasText: /if\s\(self\.fuel\s-\slitres\s<\sself\.reserve\)/ }).waitFor();
  await sheet.locator(".codelens-decoration", { hasText: "never breaks the model" }).nth(1).waitFor();
  await sheet.locator(".view-line", { hasText: /^\s+self\.fuel\s=/ }).waitFor();
  assert.equal(await weak.count(), 1);

  await harbour.command("Fix All");
  await sheet.locator(".codelens-decoration", { hasText: "never breaks the model" }).nth(2).waitFor();
  await warning.first().waitFor({ state: "detached" });
});

test("an Ecore file is coloured as XML, and an error in its OCL is underlined", { timeout: 300_000 }, async (t) => {
  const third = new Installation();
  t.after(() => third.close());
  const eclipse = await third.open(path.join(__dirname, "hive"));
  const metamodel = await eclipse.openFile("hive.ecore");
  await eclipse.hover(metamodel.locator(".squiggly-error"), "framse");
  // Plain text would be one token.
  await metamodel.getByText("eClassifiers", { exact: true }).first().waitFor();
});

test("other XML does not start the extension, but XMI does", { timeout: 300_000 }, async (t) => {
  const fourth = new Installation();
  t.after(() => fourth.close());
  const other = await fourth.open(path.join(__dirname, "other"));
  const note = await other.openFile("note.xml");
  await other.command("Developer: Show Running Extensions");
  // Emmet starts for XML, so by now that event is over.
  await other.page.locator(".runtime-extensions-editor").getByText("Emmet").waitFor();
  assert.deepEqual(fourth.serverIds(), []);

  await other.command("View: Close Editor");
  await note.click();
  await other.command("Change Language Mode");
  await other.choose("XMI");
  while (fourth.serverIds().length === 0) {
    await setTimeout(100, undefined, { signal: t.signal });
  }
});
