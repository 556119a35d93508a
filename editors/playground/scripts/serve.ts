// Serves a folder to this machine only, with no header that another host of static files might lack.

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** Port 0 takes any that is free. */
export async function serve(folder: string, port: number): Promise<{ server: Server; address: string }> {
  const server = createServer(sirv(folder, { dev: true })).listen(port, "127.0.0.1");
  await once(server, "listening");
  return { server, address: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/` };
}
