// Makes the page's elements. Text enters them only as text.

export function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (found === null) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

export function element(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function button(className: string, pressed: () => void, ...children: (string | Node)[]): HTMLButtonElement {
  const made = element("button", className, ...children) as HTMLButtonElement;
  made.addEventListener("click", pressed);
  return made;
}

/** Replaces a list's items. If a button among them had the focus, the one in its place gets it. */
export function refill(list: HTMLElement, items: HTMLElement[]): void {
  const focused = [...list.querySelectorAll("button")].findIndex((each) => each === document.activeElement);
  list.replaceChildren(...items);
  list.querySelectorAll("button")[focused]?.focus();
}

/** Shows a message above the editor until the user closes it. */
export function notify(message: string): void {
  part("notice").replaceChildren(element("span", "", message), button("", dismissNotice, "Close"));
}

export function dismissNotice(): void {
  part("notice").replaceChildren();
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
