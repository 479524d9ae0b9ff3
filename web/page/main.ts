// Wires the page's controls to the editor and the solver.

import { Editor } from "./editor";
import { fragmentOf, sourceOf } from "./link";
import type { Ending, Example } from "./protocol";
import { element, solutionView } from "./results";
import { Solver } from "./solver";

const FIRST_EXAMPLE = "sudoku";
/** Run draws no more solutions than this. */
const MOST_SOLUTIONS = 100;
/** The pause in typing after which the address is brought up to date. */
const ADDRESS_DELAY_MS = 400;
const WELCOME = "Edit the rules or choose an example, then press Run (Ctrl+Enter).";

const byId = <T extends HTMLElement = HTMLButtonElement>(id: string) => document.getElementById(id) as T;
const menu = byId<HTMLSelectElement>("examples");
const status = byId<HTMLElement>("status");
const results = byId<HTMLElement>("results");

class Playground {
  readonly #solver: Solver;
  readonly #examples: Example[];
  readonly #editor: Editor;
  #addressTimer = 0;

  constructor(solver: Solver, checker: Solver, examples: Example[]) {
    this.#solver = solver;
    this.#examples = examples;
    const first = examples.find(({ name }) => name === FIRST_EXAMPLE)?.source ?? "";
    this.#editor = new Editor(byId("editor"), first, checker, () => this.#edited());
    for (const family of new Set(examples.map((example) => example.family))) {
      const members = examples.filter((example) => example.family === family);
      menu.append(element("optgroup", { label: family }, ...members.map(({ title, name }) => new Option(title, name))));
    }
    menu.value = FIRST_EXAMPLE;
  }

  async start() {
    say(WELCOME);
    await this.#followLink();
    for (const action of ["run", "count", "hint"] as const) byId(action).onclick = () => this.#solve(action);
    byId("stop").onclick = () => this.#stop();
    byId("share").onclick = () => this.#share();
    menu.onchange = () => this.#open(this.#examples.find(({ name }) => name === menu.value)?.source ?? "");
    addEventListener("hashchange", () => this.#followLink());
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#stop();
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#solve(event.shiftKey ? "count" : "run");
    });
    for (const id of ["examples", "run", "count", "hint", "share"]) byId(id).disabled = false;
  }

  async #solve(action: "run" | "count" | "hint") {
    const started = performance.now();
    say("Searching…");
    const asked = this.#solver.ask({ action, source: this.#editor.source, most: MOST_SOLUTIONS }, (frames) => {
      results.append(solutionView(frames));
    });
    this.#showBusy();
    const ending = await asked;
    this.#showBusy();
    if (ending !== null) report(ending, `in ${duration(performance.now() - started)}`);
  }

  #stop() {
    if (!this.#solver.isBusy) return;
    this.#solver.stop();
    const found = results.childElementCount;
    status.textContent = found === 0 ? "Stopped." : `Stopped after ${solutions(found)}.`;
  }

  #showBusy() {
    if (!this.#solver.isBusy && document.activeElement === byId("stop")) byId("run").focus();
    byId("stop").disabled = !this.#solver.isBusy;
  }

  #open(source: string) {
    this.#solver.stop();
    this.#editor.source = source;
    say(WELCOME);
  }

  async #followLink() {
    try {
      const source = await sourceOf(location.hash);
      if (source !== null) this.#open(source);
    } catch {
      say("The spec in this link is damaged or too large.");
    }
  }

  /** The address follows the spec, so that reloading the page loses nothing. */
  #edited() {
    const source = this.#editor.source;
    menu.value = this.#examples.find((example) => example.source === source)?.name ?? "";
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.#updateAddress(), ADDRESS_DELAY_MS);
  }

  async #updateAddress() {
    history.replaceState(null, "", await fragmentOf(this.#editor.source));
  }

  async #share() {
    await this.#updateAddress();
    try {
      await navigator.clipboard.writeText(location.href);
      status.textContent = "Copied a link that carries this spec.";
    } catch {
      status.textContent = "The address bar has a link that carries this spec.";
    }
  }
}

function report(ending: Ending, time: string) {
  switch (ending.kind) {
    case "listed":
      status.textContent = `${solutions(ending.count)} ${time}.${ending.isComplete ? "" : " Count says if there are more."}`;
      if (ending.closing !== "") results.append(element("pre", {}, ending.closing));
      break;
    case "count":
      say(`${solutions(BigInt(ending.count))}, counted ${time}.`);
      break;
    case "hint":
      say("Hint", element("p", {}, ending.text));
      break;
    case "problems":
      say("The spec has a mistake.", ...ending.problems.map((problem) => element("pre", {}, problem.report)));
      break;
    case "failed":
      status.textContent = ending.text;
      break;
  }
}

/** Replaces the status and the results. */
function say(text: string, ...details: Node[]) {
  status.textContent = text;
  results.replaceChildren(...details);
}

function solutions(count: number | bigint): string {
  const number = count.toLocaleString("en");
  return number === "0" ? "No solution" : `${number} ${number === "1" ? "solution" : "solutions"}`;
}

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

try {
  const response = await fetch(new URL("playground.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const module = await WebAssembly.compile(await response.arrayBuffer());
  const solver = new Solver(module);
  const ending = await solver.ask({ action: "examples" });
  if (ending?.kind !== "examples") throw new Error("it did not start");
  await new Playground(solver, new Solver(module), ending.examples).start();
} catch (error) {
  say(`The solver could not be loaded: ${error instanceof Error ? error.message : error}.`);
}
