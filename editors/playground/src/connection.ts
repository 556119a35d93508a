// The client of the server. It outlives a server that fails, and can start another.

import { LSPClient } from "@codemirror/lsp-client";
import DOMPurify from "dompurify";
import type { PublishDiagnosticsParams, ShowMessageParams } from "vscode-languageserver-protocol";
import { Server } from "./server";

/** cmd/playground has this folder. */
export const root = "file:///playground/";

/** What the server says unasked. */
export interface Listener {
  diagnosed(params: PublishDiagnosticsParams): void;
  checked(solved: boolean): void;
  said(message: string): void;
  failed(reason: string): void;
}

const clientCapabilities = {
  experimental: { diagrams: true },
  textDocument: {
    publishDiagnostics: { versionSupport: true, relatedInformation: true },
    codeAction: { disabledSupport: true, codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "refactor.rewrite"] } } },
  },
};

/** The server escapes users' text in its Markdown. This is a second guard, which leaves no link and no picture. */
function sanitizeHTML(html: string): string {
  return DOMPurify.sanitize(html, { ALLOWED_TAGS: ["p", "br", "strong", "em", "code", "pre", "ul", "li"], ALLOWED_ATTR: [] });
}

function handler(handle: (params: never) => void): (client: LSPClient, params: unknown) => boolean {
  return (_, params) => {
    handle(params as never);
    return true;
  };
}

export class Connection {
  readonly client: LSPClient;
  private server?: Server;

  constructor(private readonly listener: Listener) {
    this.client = new LSPClient({
      rootUri: root,
      // The server has time-outs of its own, and the first request also waits for the download.
      timeout: 60 * 60 * 1000,
      sanitizeHTML,
      extensions: [{ clientCapabilities }],
      notificationHandlers: {
        "textDocument/publishDiagnostics": handler((params: PublishDiagnosticsParams) => {
          listener.diagnosed(params);
        }),
        "umlls/checked": handler(({ solved }: { solved: boolean }) => {
          listener.checked(solved);
        }),
        "window/showMessage": handler(({ message }: ShowMessageParams) => {
          listener.said(message);
        }),
      },
    });
    this.restart();
  }

  get isRunning(): boolean {
    return this.server !== undefined;
  }

  restart(): void {
    this.stop();
    this.server = new Server((reason) => {
      this.stop();
      this.listener.failed(reason);
    });
    this.client.connect(this.server);
  }

  /** Asks about the text as it is now. */
  async ask<Result>(method: string, params: object, cancelled?: AbortSignal): Promise<Result> {
    if (!this.isRunning) {
      throw new Error("the checker is not running");
    }
    this.client.sync();
    cancelled?.addEventListener("abort", () => {
      this.client.cancelRequest(params);
    });
    try {
      return await this.client.request<object, Result>(method, params);
    } catch (error) {
      // The client hands on the server's error as plain data.
      throw new Error((error as { message: string }).message, { cause: error });
    }
  }

  private stop(): void {
    this.server?.stop();
    this.server = undefined;
    this.client.disconnect();
  }
}
