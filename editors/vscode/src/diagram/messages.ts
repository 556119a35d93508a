// What the server, the extension and the panel's page say to each other. docs/reference/protocol.md describes the server's part.

export type Kind = "classes" | "state" | "witness" | "counterexample" | "sequence" | "machine";

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface DiagramParams {
  textDocument: { uri: string };
  position?: Position;
  kind?: Kind;
  choice?: string;
  format?: "svg";
  limit?: number;
  skip?: number;
}

export interface DiagramElement {
  text: string;
  detail?: string;
  blamed?: boolean;
  location?: Location;
}

export interface Diagram {
  kind: Kind;
  kinds: Kind[];
  choice: string;
  choices: string[];
  solved: boolean;
  lack?: string;
  title: string;
  /** SVG. */
  text: string;
  notes: DiagramElement[];
  elements: Record<string, DiagramElement>;
  focus?: string;
  omitted: number;
  palette: Record<string, string>;
}

/** From the extension to the page, which keeps the wish for when the window is reloaded. */
export type Update = { type: "diagram"; diagram: Diagram; wish: DiagramParams } | { type: "waiting" } | { type: "nothing"; reason: string };

/** From the page to the extension. */
export type Gesture =
  | { type: "ready" }
  | { type: "reveal"; location: Location }
  | { type: "show"; kind: Kind; choice?: string }
  | { type: "another" }
  | { type: "more" };
