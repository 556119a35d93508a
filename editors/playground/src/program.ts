// Downloads the server, and unpacks and compiles it as it comes.
// Few hosts compress WebAssembly well, and not every browser lends its own Brotli to a script, so the playground brings a decoder.

import startDecoder, { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

const pieceBytes = 1 << 20;

async function download(url: URL): Promise<ReadableStream<Uint8Array>> {
  const { ok, body, status } = await fetch(url);
  if (!ok || body === null) {
    throw new Error(`its download failed with the status ${String(status)}`);
  }
  return body;
}

function unpacking(): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new DecompressStream();
  return new TransformStream({
    transform(packed, unpacked): void {
      for (let rest = packed, hasMore = true; hasMore; ) {
        const piece = decoder.decompress(rest, pieceBytes);
        unpacked.enqueue(piece.buf);
        rest = rest.subarray(piece.input_offset);
        hasMore = piece.code === BrotliStreamResultCode.NeedsMoreOutput;
        piece.free();
      }
    },
  });
}

function asWasm(bytes: ReadableStream<Uint8Array>): Response {
  return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
}

export async function loadProgram(home: string): Promise<WebAssembly.Module> {
  const [packed, decoder] = await Promise.all([download(new URL("umlls.wasm.brotli", home)), download(new URL("brotli.wasm", home))]);
  await startDecoder({ module_or_path: asWasm(decoder) });
  return WebAssembly.compileStreaming(asWasm(packed.pipeThrough(unpacking())));
}
