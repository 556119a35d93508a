// Shows the `umlls:expect` comments in the Test Explorer. The server finds and checks them: see docs/reference/protocol.md.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Location } from "./diagram/messages";

interface Expectation {
  location: Location;
  expect: string;
  outcome?: "met" | "unmet" | "pending";
  message?: string;
}

/** How long typing must pause before the list is asked for again, and how often a run asks for verdicts that are not in yet. */
const pause = 500;

export class Expectations implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("umlls", "umlls");
  private timer?: NodeJS.Timeout;

  constructor(private readonly client: () => LanguageClient | undefined) {
    this.controller.refreshHandler = (): Promise<void> => this.discover();
    this.controller.createRunProfile("Check", vscode.TestRunProfileKind.Run, (request, token) => this.run(request, token), true);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.controller.dispose();
  }

  /** The server has read a new text. */
  checked(): void {
    clearTimeout(this.timer);
    // If the server does not answer, the old list stays until the next change.
    this.timer = setTimeout(() => void this.discover().catch(() => undefined), pause);
  }

  private async discover(): Promise<void> {
    this.show(await this.ask([]));
  }

  private async ask(files: string[], token?: vscode.CancellationToken): Promise<Expectation[]> {
    const params = { test: files.map((uri) => ({ uri })) };
    const client = this.client();
    const answer = token
      ? client?.sendRequest<Expectation[] | null>("umlls/expectations", params, token)
      : client?.sendRequest<Expectation[] | null>("umlls/expectations", params);
    const found = await answer;
    if (!found) {
      throw new Error("The umlls server has no answer.");
    }
    return found;
  }

  /** Makes an item for each file and each expectation. It keeps those that are there, and so their results. */
  private show(found: Expectation[]): Map<vscode.TestItem, Expectation> {
    const shown = new Map<vscode.TestItem, Expectation>();
    const files = new Map<string, vscode.TestItem[]>();
    for (const expectation of found) {
      const { start, end } = expectation.location.range;
      const uri = vscode.Uri.parse(expectation.location.uri);
      const siblings = files.get(uri.toString()) ?? [];
      const label = expectation.expect || "(empty)";
      // A line number would change with each edit above it.
      const id = `${label} #${String(siblings.filter((sibling) => sibling.label === label).length)}`;
      const item = this.controller.items.get(uri.toString())?.children.get(id) ?? this.controller.createTestItem(id, label, uri);
      item.range = new vscode.Range(start.line, start.character, end.line, end.character);
      item.description = `line ${String(start.line + 1)}`;
      files.set(uri.toString(), [...siblings, item]);
      shown.set(item, expectation);
    }
    this.controller.items.replace(
      [...files].map(([id, children]) => {
        const uri = vscode.Uri.parse(id);
        const file = this.controller.items.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri);
        file.children.replace(children);
        return file;
      }),
    );
    return shown;
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const among = (items: readonly vscode.TestItem[], item: vscode.TestItem): boolean =>
      items.some((other) => other === item || other === item.parent);
    const wanted = (item: vscode.TestItem): boolean =>
      (request.include === undefined || among(request.include, item)) && !among(request.exclude ?? [], item);
    let waiting: vscode.TestItem[] = [];
    try {
      waiting = [...this.show(await this.ask([], token)).keys()].filter(wanted);
      waiting.forEach((item) => {
        run.started(item);
      });
      while (waiting.length > 0 && !token.isCancellationRequested) {
        const files = new Set(waiting.map((item) => String(item.uri)));
        const results = this.show(await this.ask([...files], token));
        waiting = waiting.filter((item) => !report(run, item, results.get(item)));
        if (waiting.length > 0) {
          await new Promise((resolve) => setTimeout(resolve, pause));
        }
      }
    } catch (error: unknown) {
      for (const item of token.isCancellationRequested ? [] : waiting) {
        run.errored(item, new vscode.TestMessage(String(error)));
      }
    } finally {
      run.end();
    }
  }
}

/** Tells a run of an outcome, unless that is still to come. An expectation that was deleted meanwhile has none. */
function report(run: vscode.TestRun, item: vscode.TestItem, result: Expectation | undefined): boolean {
  if (result?.outcome === "met") {
    run.passed(item);
  } else if (result?.outcome === "unmet") {
    const message = new vscode.TestMessage(result.message ?? "");
    message.location = item.uri && item.range && new vscode.Location(item.uri, item.range);
    run.failed(item, message);
  } else if (result?.outcome === undefined) {
    run.skipped(item);
  }
  return result?.outcome !== "pending";
}
