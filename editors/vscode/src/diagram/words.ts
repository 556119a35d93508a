// Turns a message of the server's into text and elements.

/** The server quotes code between backticks. */
export function inWords(message: string): (string | Node)[] {
  return message.split(/\B`([^`]+)`\B/).map((text, i) => (i % 2 === 0 ? text : Object.assign(document.createElement("code"), { textContent: text })));
}
