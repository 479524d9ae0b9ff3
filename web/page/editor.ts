// The spec's editor, which marks mistakes as they are typed.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { puz } from "./language";
import type { Solver } from "./solver";

/** The pause in typing after which the spec is checked. */
const CHECK_DELAY_MS = 300;
/** A check that takes longer is given up, and marks nothing. */
const CHECK_LIMIT_MS = 20_000;

export class Editor {
  readonly #view: EditorView;

  /** Tab is left to move the focus, and Ctrl+Enter to run. */
  constructor(parent: HTMLElement, source: string, checker: Solver, onChange: () => void) {
    const editing = defaultKeymap.filter((binding) => binding.key !== "Mod-Enter");
    this.#view = new EditorView({
      parent,
      doc: source,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        puz,
        linter((view) => check(view.state.doc.toString(), checker), { delay: CHECK_DELAY_MS }),
        lintGutter(),
        keymap.of([...editing, ...historyKeymap, ...lintKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "Spec" }),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          checker.stop();
          onChange();
        }),
      ],
    });
  }

  get source(): string {
    return this.#view.state.doc.toString();
  }

  /** Undo brings back what was there. */
  set source(source: string) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: source },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  }
}

async function check(source: string, checker: Solver): Promise<Diagnostic[]> {
  const timer = setTimeout(() => checker.stop(), CHECK_LIMIT_MS);
  const ending = await checker.ask({ action: "check", source });
  clearTimeout(timer);
  if (ending?.kind !== "problems") return [];
  return ending.problems.map(({ severity, message, help, from, to }) => ({
    severity,
    message: help === null ? message : `${message}\n${help}`,
    from,
    to,
  }));
}
