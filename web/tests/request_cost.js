// Reads `[kind of the last reply, request]` as JSON, and prints the least seconds that the module takes to answer.

import { readFileSync } from "node:fs";
import { ask } from "./module.js";

const RUNS = 3;
const [kind, request] = JSON.parse(readFileSync(0, "utf8"));

const times = Array.from({ length: RUNS }, (_, run) => {
  const start = performance.now();
  // The module would keep a spec that it has just loaded.
  ask(kind, { ...request, source: `${request.source}\n# ${run}` });
  return performance.now() - start;
});
console.log(Math.min(...times) / 1000);
