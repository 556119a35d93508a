// The files of the open project, each in an editor of its own, with their tabs. All are open, since the server has no disk.

import { type LSPClient, LSPPlugin } from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Location } from "vscode-languageserver-protocol";
import { root } from "./connection";
import { button, element, part, refill } from "./dom";
import { endingOf, type Languages } from "./languages";
import { spanOf } from "./positions";
import type { TextFile } from "./project";

export interface Editor {
  name: string;
  uri: string;
  view: EditorView;
  /** What is hidden while another file is in front. */
  holder: HTMLElement;
}

export interface DeskListener {
  edited(editor: Editor): void;
  /** The cursor has moved, perhaps to another file. */
  moved(editor: Editor): void;
}

export class Desk {
  editors: Editor[] = [];
  front?: Editor;

  constructor(
    private readonly client: LSPClient,
    private readonly languages: Languages,
    private readonly features: Extension,
    private readonly listener: DeskListener,
  ) {
    // The client's workspace would hand out an editor without bringing it to the front.
    client.workspace.displayFile = (uri): Promise<EditorView | null> => {
      const editor = this.find(uri);
      this.show(editor);
      editor?.view.focus();
      return Promise.resolve(editor?.view ?? null);
    };
  }

  get files(): TextFile[] {
    return this.editors.map(({ name, view }) => ({ name, text: view.state.doc.toString() }));
  }

  find(uri: string): Editor | undefined {
    return this.editors.find((editor) => editor.uri === uri);
  }

  /** Whether the server has been told of the text that an editor has now, under some version. */
  isCurrent({ uri, view }: Editor, version: number | undefined): boolean {
    return this.client.workspace.getFile(uri)?.version === version && LSPPlugin.get(view)?.unsyncedChanges.empty === true;
  }

  /** Takes the place of all files. The one that is named comes to the front, or else the first. */
  lay(files: TextFile[], front?: string): void {
    for (const editor of this.editors) {
      this.remove(editor);
    }
    const editors = files.map((file) => this.add(file));
    this.show(editors.find(({ name }) => name === front) ?? editors[0]);
  }

  add({ name, text }: TextFile): Editor {
    const uri = root + name.split("/").map(encodeURIComponent).join("/");
    const holder = part("editors").appendChild(element("div", "holder"));
    holder.hidden = true;
    const changes = EditorView.updateListener.of(({ docChanged, selectionSet }) => {
      if (docChanged) {
        this.listener.edited(editor);
      } else if (selectionSet && editor === this.front) {
        this.listener.moved(editor);
      }
    });
    const extensions = [
      this.features,
      this.languages.get(endingOf(name)) ?? [],
      this.client.plugin(uri, endingOf(name).slice(1)),
      EditorView.contentAttributes.of({ "aria-label": name }),
      changes,
    ];
    const editor: Editor = { name, uri, holder, view: new EditorView({ parent: holder, doc: text, extensions }) };
    this.editors = [...this.editors, editor];
    return editor;
  }

  remove(editor: Editor): void {
    editor.view.destroy();
    editor.holder.remove();
    this.editors = this.editors.filter((other) => other !== editor);
  }

  show(front: Editor | undefined): void {
    if (front === undefined) {
      return;
    }
    this.front = front;
    for (const editor of this.editors) {
      editor.holder.hidden = editor !== front;
    }
    refill(part("files"), this.editors.map(this.tabOf));
    this.listener.moved(front);
  }

  reveal({ uri, range }: Location): void {
    const editor = this.find(uri);
    if (editor === undefined) {
      return;
    }
    this.show(editor);
    const { from, to } = spanOf(editor.view.state.doc, range);
    editor.view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
    editor.view.focus();
  }

  private readonly tabOf = (editor: Editor): HTMLElement => {
    const tab = button("", this.show.bind(this, editor), editor.name);
    tab.ariaCurrent = String(editor === this.front);
    return tab;
  };
}
