// Asks the server whether calls can really break a constraint, and shows the script that it finds.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

export interface ReachParams {
  textDocument: { uri: string };
  constraint?: string;
}

interface ReachResult {
  script?: string;
  message: string;
}

export async function reach(client: LanguageClient | undefined, params: ReachParams): Promise<void> {
  const options: vscode.ProgressOptions = { location: vscode.ProgressLocation.Notification, title: "Looking for calls", cancellable: true };
  const result = await vscode.window.withProgress(options, async (_, token): Promise<ReachResult | null | undefined> => {
    try {
      return await client?.sendRequest<ReachResult | null>("umlls/reach", params, token);
    } catch (error) {
      if (token.isCancellationRequested) {
        return undefined;
      }
      throw error;
    }
  });
  if (result?.script !== undefined) {
    const script = await vscode.workspace.openTextDocument({ language: "soil", content: result.script });
    await vscode.window.showTextDocument(script, vscode.ViewColumn.Beside);
  } else if (result) {
    // Unlike a notification, a dialog makes no link of anything in the model's names.
    await vscode.window.showInformationMessage("No calls were found.", { modal: true, detail: result.message });
  }
}
