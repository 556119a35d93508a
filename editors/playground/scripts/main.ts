// `build` makes the playground in dist/. `serve` then serves it, on the port 8642 or the one that PORT names.

import fs from "node:fs";
import { buildPage, buildServer, dist } from "./build";
import { serve } from "./serve";

async function main(): Promise<void> {
  fs.rmSync(dist, { recursive: true, force: true });
  fs.mkdirSync(dist);
  console.error("Building the playground. The first time takes a few minutes.");
  buildServer(dist);
  buildPage(dist);
  if (process.argv[2] === "serve") {
    const { address } = await serve(dist, Number(process.env.PORT ?? 8642));
    console.log(`The playground is at ${address} until you press Ctrl+C.`);
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
