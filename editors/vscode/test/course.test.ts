// Runs the expectations of a folder in a real VS Code, and looks at the calls of its script.

import path from "node:path";
import { after, before, test } from "node:test";
import { Installation, type Workbench } from "./workbench";

const installation = new Installation();
let workbench: Workbench;

before(
  async () => {
    workbench = await installation.open(path.resolve(__dirname, "mill"));
  },
  { timeout: 300_000 },
);
after(() => installation.close());

void test("the panel draws a script's calls, and marks those that broke something", { timeout: 300_000 }, async () => {
  const editor = await workbench.openFile("day.soil");
  await editor.locator(".codelens-decoration a", { hasText: "Show calls" }).click();
  const panel = workbench.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await panel.locator("g.blamed text", { hasText: "draw(4)" }).waitFor();
  await panel.locator("g.line:not(.blamed) text", { hasText: "draw(2)" }).waitFor();
});

void test("the Test Explorer runs the expectations of scripts and models", { timeout: 300_000 }, async () => {
  const { page } = workbench;
  await workbench.command("Testing: Focus on Test Explorer View");
  const explorer = page.locator(".test-explorer");
  await explorer.getByText("mill.use").waitFor();
  await workbench.command("Test: Run All Tests");
  await explorer.getByText("4/5").waitFor();
  await page.getByText("silo breaks Silo::stocked").first().waitFor();
});
