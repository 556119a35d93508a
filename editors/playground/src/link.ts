// A link carries a project in its fragment, which a browser never sends to the host: JSON, gzipped, in base64url.

import { limits, parseProject, type Project } from "./project";

const prefix = "#files=";

const tooLarge = `a link can carry ${String(limits.bytes / 1e6)} MB of text`;

export function carriesProject(fragment: string): boolean {
  return fragment.startsWith(prefix);
}

export async function fragmentOf(project: Project): Promise<string> {
  const json = new Blob([JSON.stringify(project)]);
  if (json.size > limits.bytes) {
    throw new Error(tooLarge);
  }
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return prefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function projectOf(fragment: string): Promise<Project> {
  const json = await unpack(fragment.slice(prefix.length)).catch(() => {
    throw new Error("it is damaged or cut short");
  });
  if (json.size > limits.bytes) {
    throw new Error(tooLarge);
  }
  return parseProject(await json.text());
}

/** Stops just past the limit, since a short link can unpack to gigabytes. */
async function unpack(base64url: string): Promise<Blob> {
  const packed = Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0; size <= limits.bytes; ) {
    const { done, value } = await reader.read();
    if (done) {
      break;
    }
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Blob(chunks);
}
