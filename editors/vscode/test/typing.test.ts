// Types a text of each notation into a real VS Code, with the default settings for typing.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import type { Locator } from "playwright-core";
import { Installation, type Workbench } from "./workbench";

// Later texts use the first. Many lines end in a word that starts a suggestion.
const texts: Record<string, string> = {
  "cars.use": `model Cars
class Car
attributes
  seats : Integer
  ending : Real
operations
  empty()
    begin
      self.seats := 0
    end
end
class Person
end
association Owns between
  Car[*] role car
  Person[1] role person
end
constraints
context Car
  inv roomy: 0 <= seats`,
  "day.soil": `!create ann : Person
!create van : Car
!insert (van, ann) into Owns
!van.seats := 2`,
  "more.ocl": `context Car
  def: spare : Integer = seats
context Person
  inv few: car->size() < 9`,
  "sheet.alf": `context Car
activity grow(in by: Integer) {
  self.seats = by;
}`,
  "moves.rules": `import 'cars.use'
rule scrap {
  match { c : Car }
  where 1 > c.seats
}`,
  "plans.mavo": `import 'cars.use'
partial Plan {
  [M] p : Person
  c : Car
}`,
  "Copy.atl": `-- @path C=cars.use
module Copy;
create OUT : C from IN : C;
rule People {
  from p : C!Person
  to q : C!Person
}`,
};

const empty = fs.mkdtempSync(path.join(os.tmpdir(), "umlls-typing-"));
// Hints would be read as a part of their lines.
const installation = new Installation({ "editor.inlayHints.enabled": "off" });
let workbench: Workbench;

before(
  async () => {
    for (const name of Object.keys(texts)) {
      fs.writeFileSync(path.join(empty, name), "");
    }
    workbench = await installation.open(empty);
    await (await workbench.openFile("cars.use")).click();
    // A squiggle shows that the server is there.
    await workbench.page.keyboard.insertText("?");
    await workbench.page.locator(".squiggly-error").waitFor();
    await workbench.page.keyboard.press("Backspace");
  },
  { timeout: 300_000 },
);

after(async () => {
  await installation.close();
  fs.rmSync(empty, { recursive: true });
});

/** The text on the screen, without blanks at its end. */
async function textOf(editor: Locator): Promise<string> {
  // The lines are found and read in one step, since the editor replaces each one that it draws again.
  const lines = await editor.evaluate((root: HTMLElement) =>
    Array.from(root.querySelectorAll<HTMLElement>(".view-line"))
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map((line) => line.textContent),
  );
  return lines.join("\n").replaceAll("\u00a0", " ").trimEnd();
}

/** Waits for the server's indentation, which a user's next key would cancel. */
async function awaitText(editor: Locator, start: string): Promise<void> {
  for (let attemptsLeft = 200; attemptsLeft > 0 && !(await textOf(editor)).startsWith(start); attemptsLeft--) {
    await workbench.page.waitForTimeout(100);
  }
  assert.equal((await textOf(editor)).slice(0, start.length), start);
}

for (const [name, text] of Object.entries(texts)) {
  test(`typing ${name} key by key gives that text, indented`, async () => {
    const { page } = workbench;
    const editor = await workbench.openFile(name);
    await editor.click();
    const lines = text.split("\n");
    let listsAtEnter = 0;
    for (const [i, line] of lines.entries()) {
      // The editor has closed each brace, on a line of its own.
      if (line === "}") {
        continue;
      }
      await page.keyboard.type(line.trimStart(), { delay: 20 });
      // A list of suggestions has time to open.
      await page.waitForTimeout(400);
      if (line.trim() === "end") {
        await awaitText(editor, lines.slice(0, i + 1).join("\n"));
      }
      listsAtEnter += await page.locator(".suggest-widget.visible").count();
      await page.keyboard.press("Enter");
      await awaitText(editor, lines.slice(0, i + 1).join("\n"));
    }
    assert.equal((await textOf(editor)).replace(/\n *\n/, "\n"), text);
    assert.ok(name !== "cars.use" || listsAtEnter > 0, "Enter was never pressed with suggestions on show");
  });
}

test("Format Document says why it leaves a text with a syntax error alone", async () => {
  const editor = await workbench.openFile("cars.use");
  await editor.locator(".view-line").first().click();
  await workbench.page.keyboard.press("End");
  await workbench.page.keyboard.insertText(" class A attributes x : end");
  await editor.locator(".squiggly-error").first().waitFor();
  await workbench.command("Format Document");
  await workbench.page.locator(".notifications-toasts").getByText("cars.use is not formatted: line 1").waitFor();
  await workbench.command("Notifications: Clear All Notifications");
});

test("the link on a code opens its page as it is meant to be read", async () => {
  const { page } = workbench;
  const hover = await workbench.hover(page.locator(".squiggly-error").first(), "syntax");
  await hover.locator("a.code-link").click();
  await page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("h1 code", { hasText: "syntax" }).waitFor();
  await workbench.command("View: Close Editor");
});
