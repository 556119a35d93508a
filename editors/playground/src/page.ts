// The script of the playground's page.

import { notify, part, reasonOf } from "./dom";
import { offerFileCommands } from "./files";
import { type Languages, loadLanguages } from "./languages";
import { Projects } from "./projects";
import { Workbench } from "./workbench";

const languages = await loadLanguages().catch((error: unknown): Languages => {
  notify(`The text cannot be coloured: ${reasonOf(error)}.`);
  return new Map();
});

const bench = new Workbench(languages, () => {
  projects.save();
});
const projects = new Projects(bench);
offerFileCommands(bench);
part("help").addEventListener("click", () => {
  (part("keys") as HTMLDialogElement).showModal();
});
await projects.start();
