// The page's handle on a worker.

import type { Ending, Frame, Reply, Request } from "./protocol";

/** Answers one request at a time. */
export class Solver {
  readonly #module: WebAssembly.Module;
  #worker = spawn();
  /** Ends the request in progress, if there is one. */
  #end: ((ending: Ending | null) => void) | null = null;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  get isBusy(): boolean {
    return this.#end !== null;
  }

  /** Stops any earlier request. Gives the last reply, or null if this request is stopped in its turn. */
  ask(request: Request, onSolution?: (frames: Frame[]) => void): Promise<Ending | null> {
    this.stop();
    return new Promise((resolve) => {
      this.#end = resolve;
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind === "solution") onSolution?.(data.frames);
        else this.#finish(data);
      };
      this.#worker.onerror = () => this.#finish({ kind: "failed", text: "The solver could not be started." });
      this.#worker.postMessage({ module: this.#module, request });
    });
  }

  stop() {
    if (this.isBusy) this.#finish(null);
  }

  /** A worker that is searching reads no messages, so the only way to stop it is to replace it. */
  #finish(ending: Ending | null) {
    if (ending === null || ending.kind === "failed") {
      this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = spawn();
    }
    this.#end?.(ending);
    this.#end = null;
  }
}

function spawn(): Worker {
  return new Worker(new URL("worker.js", import.meta.url), { type: "module" });
}
