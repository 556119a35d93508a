// The language server in its worker, as a transport for the client.

import type { Transport } from "@codemirror/lsp-client";
import { reasonOf } from "./dom";
import type { Start } from "./worker";

/** Downloads the server, and compiles it as it comes. */
async function download(): Promise<WebAssembly.Module> {
  const { ok, body, status } = await fetch("umlls.wasm.gzipped");
  if (!ok || body === null) {
    throw new Error(`its download failed with the status ${String(status)}`);
  }
  const unpacked = body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

let program: Promise<WebAssembly.Module> | undefined;

/** Downloads the server once, or again if that has failed. */
export function loadProgram(): Promise<WebAssembly.Module> {
  program ??= download();
  program.catch(() => (program = undefined));
  return program;
}

// A worker obeys the page's Content-Security-Policy only if it starts from a blob.
const loader = `importScripts(${JSON.stringify(new URL("worker.js", location.href))})`;
const script = URL.createObjectURL(new Blob([loader], { type: "text/javascript" }));

export class Server implements Transport {
  private readonly worker = new Worker(script);
  private readonly channel = new MessageChannel();

  constructor(failed: (reason: string) => void) {
    this.worker.onerror = (event): void => {
      event.preventDefault();
      failed(event.message.replace(/^Uncaught \w*Error: /, ""));
    };
    loadProgram().then(
      (compiled) => {
        const start: Start = { program: compiled, page: this.channel.port2 };
        this.worker.postMessage(start, [start.page]);
      },
      (error: unknown) => {
        failed(reasonOf(error));
      },
    );
  }

  send(message: string): void {
    this.channel.port1.postMessage(message);
  }

  subscribe(handler: (message: string) => void): void {
    this.channel.port1.onmessage = ({ data }: MessageEvent<string>): void => {
      handler(data);
    };
  }

  unsubscribe(): void {
    this.channel.port1.onmessage = null;
  }

  stop(): void {
    this.worker.terminate();
    this.channel.port1.close();
  }
}
