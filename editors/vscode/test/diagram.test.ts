// Drives the diagram panel in a real VS Code. UMLLS_SCREENSHOT=1 also saves the manual's pictures of it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import type { FrameLocator, Locator } from "playwright-core";
import { faultsOf, measure } from "./geometry";
import { Installation, repeatUntil, type Workbench } from "./workbench";

const installation = new Installation({ "editor.fontSize": 13, "editor.lineHeight": 19, "editor.lightbulb.enabled": "off", "editor.autoClosingBrackets": "never" });
let workbench: Workbench;
let panel: FrameLocator;

before(
  async () => {
    workbench = await installation.open(path.resolve(__dirname, "../../../examples"));
    await workbench.page.locator(".explorer-folders-view").getByText("regatta").waitFor();
    await workbench.command("View: Toggle Primary Side Bar Visibility");
    panel = workbench.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  },
  { timeout: 300_000 },
);

after(() => installation.close());

const drawn = (text: string): Locator => panel.locator("svg text", { hasText: text });
const blamed = (text: string): Locator => panel.locator("svg .blamed > text", { hasText: text });
const lens = (editor: Locator, title: string): Locator => editor.locator(".codelens-decoration a", { hasText: title });
const colourOf = (text: Locator): Promise<string> => text.evaluate((element) => getComputedStyle(element).fill);
const cursorAt = (place: string): Promise<void> => workbench.page.locator(".statusbar").getByText(place).waitFor();

async function screenshot(name: string, height = 810): Promise<void> {
  const { page } = workbench;
  await page.setViewportSize({ width: 1400, height });
  await page.mouse.move(150, 15);
  await page.locator(".statusbar").getByText("Solving").waitFor({ state: "detached" });
  await workbench.screenshot(name);
  await page.setViewportSize({ width: 1400, height: 810 });
}

/** How much of the panel's width or height the picture takes, whichever is more. */
function shareOfPanel(): Promise<number> {
  return panel.locator("#canvas").evaluate((canvas) => {
    const picture = canvas.querySelector("svg")?.getBoundingClientRect() ?? new DOMRect();
    return Math.max(picture.width / canvas.clientWidth, picture.height / canvas.clientHeight);
  });
}

async function untilFitted(): Promise<void> {
  for (let attemptsLeft = 200; ; attemptsLeft--) {
    await workbench.page.waitForTimeout(250);
    const share = await shareOfPanel();
    if (share > 0.95 && share <= 1) {
      return;
    }
    assert.ok(attemptsLeft > 0, `the picture takes ${String(share)} of the panel`);
  }
}

async function theme(name: string, kind: string): Promise<void> {
  await workbench.command("Preferences: Color Theme");
  await workbench.choose(name);
  await panel.locator(`body.vscode-${kind}`).waitFor();
}

test("a lens opens the class diagram, with the members of a contradiction in red", async () => {
  const model = await workbench.goToFile("regatta.use");
  await lens(model, "Show diagram").click();
  for (const member of ["inv eightsOnly", "inv full", "Crew"]) {
    await blamed(member).waitFor();
  }
  assert.equal(await blamed("lightweight").count(), 0);
  assert.notEqual(await colourOf(blamed("inv full")), await colourOf(drawn("seats : Integer")));
  await panel.locator("#notes", { hasText: "contradict each other" }).waitFor();
  await screenshot("contradiction.png");
});

test("a click in the picture goes to the source", async () => {
  await drawn("inv full").click();
  await cursorAt("Ln 33, Col 11 (4 selected)");
  await panel.locator("svg .focus", { hasText: "Boat" }).waitFor();
  await drawn("Entry").click();
  await cursorAt("Ln 18, Col 18 (5 selected)");
});

test("the picture follows the typing, and users' text stays text", async () => {
  const { keyboard } = workbench.page;
  await keyboard.press("Home");
  await keyboard.type("class Oar end\n");
  await drawn("Oar").waitFor();

  await keyboard.press("Control+End");
  await keyboard.insertText("context Oar inv odd: '<img src=x>' = '\\\\N&amp;'\n");
  await blamed("'<img src=x>' = '\\\\N&amp;'").waitFor();
  assert.equal(await panel.locator("img").count(), 0);
  await workbench.command("File: Revert File");
  await drawn("Oar").first().waitFor({ state: "detached" });
});

test("a large model is drawn around the cursor", async () => {
  const chain = Array.from({ length: 40 }, (_, i) => `class Hull${String(i + 1)} < Hull${String(i)} end`);
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.insertText(["class Hull0 end", ...chain].join("\n"));
  await panel.getByText("20 of 47 classes, around Hull40").waitFor();
  await drawn("Hull21").click();
  await panel.getByText("20 of 47 classes, around Hull21").waitFor();
  assert.equal(await drawn("Hull40").count(), 0);
  await panel.getByRole("button", { name: "Show more" }).click();
  await drawn("Hull40").waitFor();
  await workbench.command("View: Focus First Editor Group");
  await workbench.command("File: Revert File");
  await drawn("Hull21").waitFor({ state: "detached" });
});

test("no label of twenty classes touches anything, and Fit shows them all", async () => {
  const { page } = workbench;
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(fs.readFileSync(path.join(__dirname, "harbour/port.use"), "utf8"));
  await drawn("inspectors").waitFor();
  const frames = await measure(panel.locator("svg"));
  assert.deepEqual(frames.flatMap(faultsOf), []);
  assert.equal(frames[0]?.lines.flatMap((line) => line.labels).length, 101);
  // Its two enumerations do not count against the limit.
  assert.equal(frames[0].boxes.length, 22);
  assert.equal(await panel.locator("#notes", { hasText: "classes" }).count(), 0);

  assert.ok((await shareOfPanel()) > 1);
  await panel.getByRole("button", { name: "Fit" }).click();
  await untilFitted();
  await page.setViewportSize({ width: 900, height: 600 });
  await untilFitted();
  await page.setViewportSize({ width: 1400, height: 810 });
  await untilFitted();
  await workbench.command("View: Focus First Editor Group");
  await workbench.command("File: Revert File");
  await drawn("inspectors").waitFor({ state: "detached" });
});

test("the page runs no script but its own", async () => {
  const ran = await panel.locator("body").evaluate((body) => {
    body.appendChild(document.createElement("script")).textContent = "document.body.dataset.ran = 'yes'";
    return body.dataset.ran;
  });
  assert.equal(ran, undefined);
});

test("the panel follows the editor to a state, and to the theme", async () => {
  await workbench.goToFile("library.soil");
  await blamed("age = 12").waitFor();
  assert.equal(await blamed("Loan").count(), 1);
  const inTheDark = await colourOf(drawn("name = 'Mia'"));
  await theme("Light Modern", "light");
  assert.notEqual(await colourOf(drawn("name = 'Mia'")), inTheDark);
  await screenshot("state.png", 540);
  await theme("Dark Modern", "dark");
});

test("a lens shows a state machine, with its findings in red", async () => {
  await lens(await workbench.goToFile("canal.use"), "Show state machine").click();
  await blamed("flooded").waitFor();
  await blamed("[count >= 3] admit()").waitFor();
  assert.equal(await blamed("release()").count(), 0);
  await panel.getByRole("tab", { name: "Classes" }).click();
  await drawn("depth : Integer").waitFor();
});

test("a lens finds a valid state, and a button another", async () => {
  await lens(await workbench.goToFile("library.use"), "Find a valid state").click();
  await drawn("member1 : Member").waitFor();
  const first = await panel.locator("svg").textContent();
  await panel.getByRole("button", { name: "Find another" }).click();
  await panel.locator("svg").filter({ hasNotText: first ?? "" }).waitFor();
});

test("a counterexample shows each object in the same place before and after", async () => {
  const sheet = await workbench.goToFile("operations.alf");
  // The lenses are in no order in the page.
  await lens(sheet, "Show counterexample").nth(1).waitFor();
  await lens(sheet, "Show counterexample").first().click();
  await panel.getByRole("combobox").selectOption("Ferry::board breaks Carries::ferry");
  await blamed("Carries {new}").waitFor();
  await drawn("Before").waitFor();
  await screenshot("counterexample.png");

  const frames = await measure(panel.locator("svg"));
  const [earlier, later] = frames.map(({ boxes }) => boxes.map(({ rows, left, top }) => [rows[0]?.text, left, top]));
  assert.ok(earlier !== undefined && earlier.length >= 3);
  assert.deepEqual(later, earlier);
  assert.deepEqual(frames.flatMap(faultsOf), []);
});

test("the panel comes back with its picture when the window is reloaded", async () => {
  await panel.getByRole("combobox").selectOption("Ferry::sail breaks Ferry::neverAdrift");
  await blamed("fuel = -1").waitFor();
  await Promise.all([workbench.page.waitForEvent("load"), workbench.command("Developer: Reload Window")]);
  await blamed("fuel = -1").waitFor();
  assert.equal(await workbench.page.locator("iframe.webview").count(), 1);
});

test("the panel says that an operation is safe once it is mended", async () => {
  const sheet = await workbench.goToFile("operations.alf");
  await sheet.getByText("unload").click();
  // Just after a reload, diagnostics still arrive, and VS Code can drop the command.
  await repeatUntil(sheet.getByText("reserve"), () => workbench.command("Fix All"));
  await panel.getByText("Ferry::sail is now safe: it never breaks the model (proved).").waitFor();
});

test("code in a message is set as code", async () => {
  await workbench.goToFile("regatta.use");
  await panel.getByRole("tab", { name: "Classes" }).click();
  await workbench.command("View: Focus First Editor Group");
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.insertText("class Dinghy < Baot end");
  await panel.locator("#notes code", { hasText: "Baot" }).waitFor();
  assert.doesNotMatch(await panel.locator("#notes").innerText(), /`/);
  await workbench.command("File: Revert File");
});

test("Eclipse's models are drawn too", async () => {
  await lens(await workbench.goToFile("greenhouse.uml"), "Show diagram").first().click();
  await blamed("habitDisjoint").waitFor();
  await workbench.goToFile("garden.ecore");
  await drawn("needsDegrees : Integer").waitFor();
  await panel.getByRole("tab", { name: "State", exact: true }).click();
  await blamed("needsDegrees = 18").click();
  await workbench.page.locator('.monaco-editor.focused[data-uri$="/spring.xmi"]').waitFor();
});
