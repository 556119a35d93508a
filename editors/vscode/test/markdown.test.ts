// Opens, in a real VS Code, a folder that has nothing but a README with a diagram.

import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { Installation, type Workbench } from "./workbench";

const installation = new Installation();
let workbench: Workbench;

before(
  async () => {
    workbench = await installation.open(path.resolve(__dirname, "choir"));
  },
  { timeout: 300_000 },
);
after(() => installation.close());

void test("a contradiction in a Mermaid diagram is marked, and the file stays Markdown", { timeout: 300_000 }, async () => {
  const editor = await workbench.openFile("README.md");
  await workbench.hover(editor.locator(".squiggly-error").first(), "contradict each other");
  const language = await workbench.page.locator('[id="status.editor.mode"]').innerText();
  assert.equal(language.trim(), "Markdown");
});
