// Turns the protocol's positions into CodeMirror's offsets and back. Both count UTF-16 units.

import type { Text } from "@codemirror/state";
import type { Position, Range } from "vscode-languageserver-protocol";

/** A position past the end of its line, or of the text, gives that end. */
export function offsetOf(text: Text, { line, character }: Position): number {
  if (line >= text.lines) {
    return text.length;
  }
  const { from, to } = text.line(line + 1);
  return Math.min(from + character, to);
}

export function spanOf(text: Text, { start, end }: Range): { from: number; to: number } {
  return { from: offsetOf(text, start), to: offsetOf(text, end) };
}

export function positionOf(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}
