// What the page and the WebAssembly module say to each other. ../src/requests.rs is the other side.

export type Request =
  | { action: "examples" }
  | { action: "check" | "count" | "hint"; source: string }
  | { action: "run"; source: string; most: number };

/** Any number of solutions come before the one reply that ends a request. */
export type Reply = { kind: "solution"; frames: Frame[] } | Ending;

export type Ending =
  | { kind: "examples"; examples: Example[] }
  | { kind: "problems"; problems: Problem[] }
  | { kind: "listed"; count: number; isComplete: boolean; closing: string }
  | { kind: "count"; count: string }
  | { kind: "hint" | "failed"; text: string };

export interface Example {
  family: string;
  name: string;
  title: string;
  source: string;
}

/** A solution, or one state of a plan with the move that led to it. */
export interface Frame {
  svg: string;
  text: string;
  move: string | null;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  help: string | null;
  /** As the command prints it. */
  report: string;
  from: number;
  to: number;
}
