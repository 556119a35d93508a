// A real VS Code for tests: code-server with the packaged extension, driven through Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { browserOptions, findProgram } from "./programs";

const vsix = path.resolve(__dirname, "../umlls.vsix");

const settings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.fontSize": 14,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.renderLineHighlight": "none",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.activityBar.location": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** The address that code-server announces once it listens. */
function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer): void => {
      output += chunk.toString();
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address !== undefined) {
        resolve(address);
      }
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("error", reject).on("exit", () => {
      reject(new Error(`code-server stopped:\n${output}`));
    });
  });
}

/** Owns the processes and the scratch folder of one run. */
export class Installation {
  private readonly scratch = fs.mkdtempSync(path.join(os.tmpdir(), "umlls-editor-"));
  private server?: ChildProcess;
  private browser?: Browser;

  constructor(private readonly preferences: Record<string, unknown> = {}) {}

  /** Opens a copy of a folder. */
  async open(original: string): Promise<Workbench> {
    const folder = path.join(this.scratch, path.basename(original));
    fs.cpSync(original, folder, { recursive: true });
    this.configure({});
    const address = await this.serve();
    this.browser = await chromium.launch(browserOptions());
    const page = await this.browser.newPage({ viewport: { width: 1400, height: 810 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(60_000);
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    return new Workbench(page);
  }

  /** Changes the settings of the machine that the extension runs on. */
  configure(machine: Record<string, unknown>): void {
    for (const [scope, values] of Object.entries({ User: { ...settings, ...this.preferences }, Machine: machine })) {
      const folder = path.join(this.scratch, "data", scope);
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(path.join(folder, "settings.json"), JSON.stringify(values));
    }
  }

  /** The process ids of the umlls servers that this installation runs. */
  serverIds(): number[] {
    const processes = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
    const servers = processes.filter((line) => line.includes(this.scratch) && line.endsWith("umlls serve --stdio"));
    return servers.map((line) => parseInt(line));
  }

  private serve(): Promise<string> {
    if (!fs.existsSync(vsix)) {
      throw new Error(`${vsix} is missing: run "npm run package" first`);
    }
    const config = path.join(this.scratch, "config.yaml");
    fs.writeFileSync(config, "bind-addr: 127.0.0.1:0\nauth: none\n");
    const places = [
      ...["--config", config],
      ...["--user-data-dir", path.join(this.scratch, "data")],
      ...["--extensions-dir", path.join(this.scratch, "extensions")],
    ];
    const program = findProgram("code-server");
    const env = {
      ...process.env,
      // Under any Node but the one beside it, code-server opens but starts no extension.
      PATH: [path.dirname(fs.realpathSync(program)), process.env.PATH].join(path.delimiter),
      XDG_DATA_HOME: this.scratch,
      EXTENSIONS_GALLERY: "{}",
    };
    // The launcher splits its arguments at spaces, which the path of the checkout may have.
    const copy = path.join(this.scratch, path.basename(vsix));
    fs.copyFileSync(vsix, copy);
    execFileSync(program, [...places, "--install-extension", copy], { env, stdio: "pipe" });

    const unwanted = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"];
    // Its own process group lets close() reach the children of the launcher too.
    this.server = spawn(program, [...places, ...unwanted.map((feature) => `--disable-${feature}`)], { env, detached: true });
    return addressOf(this.server);
  }

  async close(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** What a user does in the window. */
export class Workbench {
  constructor(readonly page: Page) {}

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  }

  /** Opens a file from the explorer, and gives its editor. */
  async openFile(name: string, where: "here" | "beside" = "here"): Promise<Locator> {
    const entry = this.page.locator(".explorer-folders-view").getByText(name, { exact: true });
    await entry.click({ modifiers: where === "beside" ? ["Alt"] : [] });
    const editor = this.page.locator(`.monaco-editor[data-uri$="/${name}"]`);
    await editor.locator(".view-line").first().waitFor();
    return editor;
  }

  /** Opens a file by its name, in the first group of editors. */
  async goToFile(name: string): Promise<Locator> {
    await this.command("View: Focus First Editor Group");
    await this.command("Go to File...");
    await this.choose(name);
    const editor = this.page.locator(`.monaco-editor[data-uri$="/${name}"]`);
    await editor.locator(".view-line").first().waitFor();
    return editor;
  }

  /** Picks an entry of the list that a command has opened. */
  async choose(entry: string): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(entry);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click();
  }

  /** Saves a picture for the manual, if UMLLS_SCREENSHOT is set. */
  async screenshot(name: string): Promise<void> {
    if (process.env.UMLLS_SCREENSHOT) {
      // Nothing tells when all of the window has been painted.
      await this.page.waitForTimeout(1500);
      await this.page.screenshot({ path: path.resolve(__dirname, "../../../docs/images", name), animations: "disabled" });
    }
  }

  /** Rests the mouse on something in an editor, and gives the hover once it shows a text. */
  async hover(target: Locator, text: string): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await repeatUntil(hover, async () => {
      await this.page.mouse.move(0, 0, { steps: 5 });
      // Squiggles take no mouse events, and the editor ignores a mouse that only jumps.
      await this.page.mouse.move(...(await centreOf(target)), { steps: 5 });
    });
    return hover;
  }

  /** Applies the first quick fix at the cursor, once the list has one with a title. */
  async quickFix(title: string): Promise<void> {
    const { keyboard } = this.page;
    await repeatUntil(this.page.locator(".action-widget", { hasText: title }), async () => {
      await keyboard.press("Escape");
      await keyboard.press("Control+.");
    });
    const chosen = this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
    const rows = await this.page.locator(".action-widget .monaco-list-row").count();
    for (let row = 0; row < rows && (await chosen.count()) === 0; row++) {
      await keyboard.press("ArrowDown");
    }
    await keyboard.press("Enter");
  }

  /** Drags the upper edge of the hover until all of it shows. The hover closes, but the next one has the new size. */
  async enlargeHover(): Promise<void> {
    const { mouse } = this.page;
    const [x, y] = await centreOf(this.page.locator(".monaco-resizable-hover:visible .orthogonal-edge-north"));
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x, 0, { steps: 5 });
    await mouse.up();
  }
}

/** A hover or a menu shows what was known when it opened, and closes when the editor is redrawn. So it is opened again. */
export async function repeatUntil(shown: Locator, open: () => Promise<void>): Promise<void> {
  for (let attemptsLeft = 12; ; attemptsLeft--) {
    try {
      await open();
      await shown.waitFor({ timeout: 5000 });
      return;
    } catch (error: unknown) {
      if (attemptsLeft === 0) {
        throw error;
      }
    }
  }
}

async function centreOf(target: Locator): Promise<[x: number, y: number]> {
  await target.waitFor();
  const box = await target.boundingBox();
  if (box === null) {
    throw new Error(`${target.toString()} is not on the screen`);
  }
  return [box.x + box.width / 2, box.y + box.height / 2];
}
