// Joins the editors, the list of problems and the diagram to the server.

import { keymap } from "@codemirror/view";
import type { Director } from "../../vscode/src/diagram/director";
import type { DiagramParams } from "../../vscode/src/diagram/messages";
import { annotate, annotations } from "./annotations";
import { Connection } from "./connection";
import { Desk, type Editor } from "./desk";
import { directDiagrams } from "./diagrams";
import { dismissNotice, notify, part } from "./dom";
import { editing } from "./editing";
import { offerFixes, withdrawFixes } from "./fixes";
import type { Languages } from "./languages";
import { Problems } from "./problems";
import type { TextFile } from "./project";

const statuses = { loading: "Loading the checker…", checking: "Checking…", solving: "Solving…", done: "Checked", stopped: "Stopped" };

function setStatus(status: keyof typeof statuses): void {
  part("status").textContent = statuses[status];
}

export class Workbench {
  readonly desk: Desk;
  private readonly connection: Connection;
  private readonly problems: Problems;
  private readonly director: Director;
  private annotated?: Editor;

  /** `changed` hears of each change that the user makes to the files. */
  constructor(
    languages: Languages,
    private readonly changed: () => void,
  ) {
    this.connection = new Connection({
      diagnosed: (params): void => {
        this.problems.receive(params);
      },
      checked: this.checked.bind(this),
      said: notify,
      failed: (reason): void => {
        withdrawFixes();
        setStatus("stopped");
        notify(`The checker has stopped: ${reason}. It starts again when you edit.`);
      },
    });
    const features = [keymap.of([{ key: "Mod-.", run: this.offerFixes.bind(this) }]), editing, annotations];
    this.desk = new Desk(this.connection.client, languages, features, { edited: this.edited.bind(this), moved: this.moved.bind(this) });
    this.problems = new Problems(this.desk, this.offerFixes.bind(this));
    this.director = directDiagrams(this.desk, this.connection);
    part("restart").addEventListener("click", this.restart.bind(this));
  }

  /** Takes the place of all files. */
  lay(files: TextFile[], front?: string): void {
    withdrawFixes();
    this.director.wish = undefined;
    this.desk.lay(files, front);
    this.recheck(true);
  }

  /** Hears that a text has changed, or without an editor that a file has come or gone. */
  edited(editor?: Editor): void {
    this.changed();
    this.recheck(editor !== undefined && this.problems.hasHeardOf(editor));
  }

  /** Drops the diagram of a file that is going. */
  forget({ uri }: Editor): void {
    if (this.director.wish?.textDocument.uri === uri) {
      this.director.wish = undefined;
    }
  }

  private recheck(expectsAnswer: boolean): void {
    this.connection.client.sync();
    this.problems.list();
    if (!this.connection.isRunning) {
      this.restart();
    } else if (expectsAnswer && this.connection.client.serverCapabilities !== null) {
      setStatus("checking");
    }
  }

  private restart(): void {
    dismissNotice();
    setStatus("loading");
    this.connection.restart();
  }

  private checked(solved: boolean): void {
    setStatus(solved ? "done" : "solving");
    this.director.checked(solved);
    this.annotate();
  }

  private moved(editor: Editor): void {
    this.director.follow(editor.uri);
    if (editor !== this.annotated) {
      this.annotate();
    }
  }

  private annotate(): void {
    this.annotated = this.desk.front;
    if (this.annotated !== undefined && this.connection.isRunning) {
      annotate(this.annotated, this.connection, this.showDiagram.bind(this)).catch(console.error);
    }
  }

  private showDiagram(wish: DiagramParams): void {
    this.director.wish = { ...wish };
    this.director.drawAnew();
  }

  private offerFixes(): boolean {
    void offerFixes(this.desk, this.connection);
    return true;
  }
}
