// Asks, in a real VS Code, whether a counterexample can really happen.

import path from "node:path";
import { after, before, test } from "node:test";
import { Installation, type Workbench } from "./workbench";

const installation = new Installation();
let workbench: Workbench;

before(
  async () => {
    workbench = await installation.open(path.resolve(__dirname, "quarry"));
  },
  { timeout: 300_000 },
);
after(() => installation.close());

void test("a counterexample leads to a script of calls", { timeout: 300_000 }, async () => {
  const editor = await workbench.openFile("quarry.use");
  await editor.locator(".squiggly-warning").first().waitFor();
  await editor.getByText("stones@pre").or(editor.getByText("@pre")).first().click();
  await workbench.quickFix("Can it really happen?");
  const script = workbench.page.locator(".editor-group-container", { hasText: "openter" });
  await script.getByText("2 calls break Cart::bears").first().waitFor();
});
