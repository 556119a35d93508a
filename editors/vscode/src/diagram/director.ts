// Decides which diagram to ask the server for and when, and hands the answer to the view. It knows no editor.

import type { Diagram, DiagramParams, Gesture, Location, Position, Update } from "./messages";

/** How many classes or objects are drawn at first, and how many more each time that the user asks. */
const neighbourhood = 20;
/** A picture is drawn again at each keystroke, and a much larger one would lag. */
const largestLimit = 200;
/** The server refuses to pass over more valid states. */
const largestSkip = 100;

/** Milliseconds to wait for a further edit or move of the cursor. A witness costs a run of the solver. */
const pause = { usual: 50, witness: 400 };
/** How long red marks may outlast an edit, so that they do not blink while the solver finds them again. */
const grace = 800;

/** What a director needs of an editor. */
export interface Stage {
  isVisible(): boolean;
  /** The cursor of the last model that was edited. */
  cursor(): { uri: string; position: Position } | undefined;
  ask(params: DiagramParams, cancelled: AbortSignal): Promise<Diagram | null>;
  post(update: Update): void;
  reveal(location: Location): void;
}

export class Director {
  wish?: DiagramParams;
  private shown?: Diagram;
  private timer?: ReturnType<typeof setTimeout>;
  private asking?: AbortController;

  constructor(private readonly stage: Stage) {}

  /** Hears that the server has checked the text, or that the solver has added to that. */
  checked(solved: boolean): void {
    if (this.wish?.kind !== "witness") {
      this.drawAfter(pause.usual);
    } else if (!solved) {
      this.drawAfter(pause.witness);
    }
  }

  /** What the solver found stays on show, so that the user can mend it in any file. All else follows the cursor. */
  follow(uri: string): void {
    if (this.wish?.kind === "witness" || this.wish?.kind === "counterexample") {
      return;
    }
    if (this.wish?.textDocument.uri !== uri) {
      this.wish = { textDocument: { uri } };
    }
    this.drawAfter(pause.usual);
  }

  obey(gesture: Gesture): void {
    if (gesture.type === "reveal") {
      this.stage.reveal(gesture.location);
      return;
    }
    const { wish } = this;
    if (wish !== undefined && gesture.type === "show") {
      const uri = gesture.choice === undefined ? this.stage.cursor()?.uri : undefined;
      this.wish = { textDocument: { uri: uri ?? wish.textDocument.uri }, kind: gesture.kind, choice: gesture.choice };
    } else if (wish !== undefined && gesture.type === "another") {
      wish.skip = ((wish.skip ?? 0) + 1) % largestSkip;
    } else if (wish !== undefined && gesture.type === "more") {
      wish.limit = Math.min((wish.limit ?? neighbourhood) + neighbourhood, largestLimit);
    }
    this.drawAnew();
  }

  drawAnew(): void {
    this.shown = undefined;
    this.drawAfter(0);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.asking?.abort();
  }

  private drawAfter(milliseconds: number): void {
    this.stop();
    // A view that was hidden is made again, and says when it is ready.
    if (this.stage.isVisible()) {
      this.timer = setTimeout(() => void this.draw(), milliseconds);
    }
  }

  private async draw(): Promise<void> {
    const { wish, stage } = this;
    if (wish === undefined) {
      stage.post({ type: "nothing", reason: "open a model or a state to see it here" });
      return;
    }
    const cursor = stage.cursor();
    const position = cursor?.uri === wish.textDocument.uri ? cursor.position : undefined;
    const { signal } = (this.asking = new AbortController());
    if (wish.kind === "witness") {
      stage.post({ type: "waiting" });
    }
    try {
      const diagram = await stage.ask({ format: "svg", limit: neighbourhood, ...wish, position }, signal);
      if (!signal.aborted) {
        this.present(diagram, wish);
      }
    } catch (error) {
      if (!signal.aborted) {
        stage.post({ type: "nothing", reason: error instanceof Error ? error.message : String(error) });
      }
    }
  }

  private present(diagram: Diagram | null, wish: DiagramParams): void {
    const post = (update: Diagram): void => {
      this.shown = update;
      // The panel stays with the counterexample on show, so that it can say when that one is mended.
      if (update.kind === "counterexample" && update.choice !== "") {
        wish.choice = update.choice;
      }
      this.stage.post({ type: "diagram", diagram: update, wish });
    };
    const { shown } = this;
    if (diagram === null) {
      this.stage.post({ type: "nothing", reason: "umlls does not check this file" });
    } else if (diagram.solved || shown?.kind !== diagram.kind) {
      post(diagram);
    } else if (diagram.kind === "counterexample" && diagram.lack !== undefined) {
      this.stage.post({ type: "waiting" });
    } else if (diagram.kind === "classes" && shown.notes.some((note) => note.blamed)) {
      this.timer = setTimeout(post, grace, diagram);
    } else {
      post(diagram);
    }
  }
}
