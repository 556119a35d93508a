// Starts the umlls server and connects VS Code to it. Everything about models is the server's business.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient, type StaticFeature, TransportKind } from "vscode-languageclient/node";
import type { DiagramParams } from "./diagram/messages";
import { DiagramPanel, viewType } from "./diagram/panel";
import { Expectations } from "./expectations";
import { reach, type ReachParams } from "./reach";

const serverPathSetting = "umlls.serverPath";

// Files are chosen by name too, since they may have another language: `.cmd` is batch, and a user can make Eclipse's files XML.
const ownFiles = [
  ...["file", "untitled"].flatMap((scheme) => [
    { scheme, language: "use" },
    { scheme, language: "soil" },
    { scheme, language: "alf" },
    { scheme, language: "mavo" },
    { scheme, language: "ocl" },
    { scheme, language: "atl" },
    { scheme, language: "rules" },
  ]),
  { scheme: "file", pattern: "**/*.{use,soil,cmd,alf,ocl,ecore,uml,xmi,atl,rules,henshin,mavo}" },
  { scheme: "file", pattern: "**/umlls.toml" },
];

/** These files belong to the languages of other extensions, which go on formatting, folding and colouring them. */
const sharedFiles = { scheme: "file", pattern: "**/*.{puml,plantuml,pu,iuml,mmd,mermaid,md,markdown,mdj,oclinecore}" };

const documentSelector = [...ownFiles, sharedFiles];

/** Keeps the features of which an editor takes only one provider away from the shared files. */
function leaveSharedFiles(starting: LanguageClient): void {
  const exclusive: Pick<StaticFeature, "initialize">[] = [
    starting.getFeature("textDocument/formatting"),
    starting.getFeature("textDocument/rangeFormatting"),
    starting.getFeature("textDocument/onTypeFormatting"),
    starting.getFeature("textDocument/foldingRange"),
    starting.getFeature("textDocument/documentSymbol"),
    starting.getFeature("textDocument/semanticTokens"),
  ];
  for (const feature of exclusive) {
    const initialize = feature.initialize.bind(feature);
    feature.initialize = (capabilities): void => {
      initialize(capabilities, ownFiles);
    };
  }
}

/** Tells the server which of its commands are carried out here. */
const ownCommands: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { diagrams: true, reach: true }),
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

let client: LanguageClient | undefined;
/** Starts and stops wait for each other, so that two quick restarts leave one server. */
let lastChange: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("umlls", { log: true });
  const diagrams = new DiagramPanel(context.extensionUri, documentSelector, () => client);
  const expectations = new Expectations(() => client);
  const checked = (solved: boolean): void => {
    diagrams.checked(solved);
    expectations.checked();
  };
  const restart = (): Promise<void> =>
    (lastChange = lastChange.then(async () => {
      await stop(log);
      await start(serverPath(context), log, checked);
      expectations.checked();
    }));

  context.subscriptions.push(
    log,
    diagrams,
    expectations,
    // A lens passes what it offers, and the editor's title bar its file.
    vscode.commands.registerCommand("umlls.showDiagram", (from?: DiagramParams | vscode.Uri) => {
      diagrams.show(from instanceof vscode.Uri ? { textDocument: { uri: from.toString() } } : from);
    }),
    vscode.window.registerWebviewPanelSerializer(viewType, {
      deserializeWebviewPanel: async (view, wish: DiagramParams | undefined) => {
        await lastChange;
        diagrams.restore(view, wish);
      },
    }),
    vscode.commands.registerCommand("umlls.reach", (params: ReachParams) => reach(client, params)),
    vscode.commands.registerCommand("umlls.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(serverPathSetting)) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await lastChange;
  await client?.dispose();
}

function serverPath(context: vscode.ExtensionContext): string {
  const configured = vscode.workspace.getConfiguration().get<string>(serverPathSetting, "").trim();
  return configured || context.asAbsolutePath(process.platform === "win32" ? "bin/umlls.exe" : "bin/umlls");
}

async function start(command: string, log: vscode.LogOutputChannel, checked: (solved: boolean) => void): Promise<void> {
  try {
    // Left to the language client, a missing program makes several messages, none of which says what to do.
    await promisify(execFile)(command, ["serve", "--help"], { timeout: 30_000 });
    const server = { command, args: ["serve"], transport: TransportKind.stdio };
    const starting = new LanguageClient("umlls", "umlls", server, { documentSelector, outputChannel: log });
    starting.registerFeature(ownCommands);
    leaveSharedFiles(starting);
    starting.onNotification("umlls/checked", ({ solved }: { solved: boolean }) => {
      checked(solved);
    });
    await starting.start();
    client = starting;
  } catch (error) {
    log.error(`Cannot start ${command}`, error);
    void reportFailure(command, error, log);
  }
}

async function stop(log: vscode.LogOutputChannel): Promise<void> {
  try {
    await client?.dispose();
  } catch (error) {
    log.warn("The server did not stop when asked", error);
  }
  client = undefined;
}

async function reportFailure(command: string, error: unknown, log: vscode.LogOutputChannel): Promise<void> {
  const [openSettings, showLog] = ["Open Settings", "Show Log"];
  const choice = await vscode.window.showErrorMessage(
    `umlls cannot start its server, ${command}: ${reason(error)}. Check the setting ${serverPathSetting}.`,
    openSettings,
    showLog,
  );
  if (choice === openSettings) {
    await vscode.commands.executeCommand("workbench.action.openSettings", serverPathSetting);
  } else if (choice === showLog) {
    log.show();
  }
}

function reason(error: unknown): string {
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ENOENT":
      return "there is no such program";
    case "EACCES":
      return "it is not executable";
    default:
      return "it does not run as umlls does";
  }
}
