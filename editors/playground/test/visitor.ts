// Serves the built playground under a sub-path, and visits it in real Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import type { Server } from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before, type TestContext } from "node:test";
import { gzipSync } from "node:zlib";
import { type Browser, type BrowserContextOptions, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import { browserOptions } from "../../vscode/test/programs";
import { dist } from "../scripts/build";
import { serve } from "../scripts/serve";

const subPath = "courses/uml 101";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "umlls-playground-"));
let server: Server | undefined;
let browser: Browser | undefined;
export let home = "";

before(async () => {
  assert.ok(fs.existsSync(dist), `${dist} is missing: run "npm run build" first`);
  fs.cpSync(dist, path.join(scratch, subPath), { recursive: true });
  const host = await serve(scratch, 0);
  server = host.server;
  home = `${host.address}${encodeURI(subPath)}/`;
  browser = await chromium.launch(browserOptions());
});

after(async () => {
  await browser?.close();
  server?.close();
  fs.rmSync(scratch, { recursive: true });
});

export function fragmentWith(json: string): string {
  return `#files=${gzipSync(json).toString("base64url")}`;
}

export function fragmentOf(files: Record<string, string>, title = "sample"): string {
  return fragmentWith(JSON.stringify({ title, files: Object.entries(files).map(([name, text]) => ({ name, text })) }));
}

/** Opens the playground in a fresh profile. The test fails if a page throws, or asks for anything but the playground's own files. */
export async function visit(t: TestContext, fragment = "", options: BrowserContextOptions = {}): Promise<Visitor> {
  assert.ok(browser);
  const profile = await browser.newContext({ viewport: { width: 1400, height: 810 }, ...options });
  profile.setDefaultTimeout(120_000);
  const faults: string[] = [];
  profile.on("weberror", (failure) => faults.push(String(failure.error().stack)));
  profile.on("request", (request) => {
    const url = request.url().replace(/#.*/, "");
    const isOwn = url.startsWith(home) && fs.existsSync(path.join(dist, url.slice(home.length)));
    if (request.method() !== "GET" || !(isOwn || url.startsWith("blob:"))) {
      faults.push(`${request.method()} ${url}`);
    }
  });
  t.after(async () => {
    await profile.close();
    assert.deepEqual(faults, []);
  });
  const page = await profile.newPage();
  await page.goto(home + fragment);
  return new Visitor(page);
}

export class Visitor {
  readonly editor: Locator;
  readonly diagram: FrameLocator;

  constructor(readonly page: Page) {
    this.editor = page.locator(".cm-content:visible");
    this.diagram = page.frameLocator("#diagram");
  }

  async sees(selector: string, hasText: string | RegExp): Promise<Locator> {
    const found = this.page.locator(`${selector}:visible`, { hasText }).first();
    await found.waitFor();
    return found;
  }

  async seesProblem(text: string | RegExp): Promise<Locator> {
    return this.sees("#problems li", text);
  }

  /** Waits for the solver, and gives the text of each problem. */
  async problems(): Promise<string[]> {
    await this.sees("#status", "Checked");
    return this.page.locator("#problems li").allInnerTexts();
  }

  /** The lines of the editor in front, which must be short enough to be drawn whole. */
  async text(): Promise<string> {
    await this.editor.waitFor();
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async append(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  async replace(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Presses a button, and says yes to the question that it may ask. */
  async press(name: string, answer?: string): Promise<void> {
    if (answer !== undefined) {
      this.page.once("dialog", (dialog) => void dialog.accept(answer));
    }
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async choose(label: string): Promise<void> {
    await this.page.getByLabel("Project", { exact: true }).selectOption({ label });
  }

  /** Saves a picture if UMLLS_SCREENSHOT names a folder. */
  async photograph(name: string): Promise<void> {
    if (process.env.UMLLS_SCREENSHOT !== undefined) {
      await this.page.screenshot({ path: path.join(process.env.UMLLS_SCREENSHOT, `${name}.png`) });
    }
  }
}
