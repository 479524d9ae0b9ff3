// Usage: ISS=CHECKOUT node iss.mjs PUZZLE.iss, where CHECKOUT holds sigh/Interactive-Sudoku-Solver.
// Counts up to two solutions, and gives the seconds that took without node's start-up or the loading of modules.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

Object.assign(globalThis, { self: globalThis, VERSION_PARAM: "" });
const { SimpleSolver } = await import(pathToFileURL(`${process.env.ISS}/js/sandbox/simple_solver.js`));
const text = readFileSync(process.argv[2], "utf8").trim();
const start = performance.now();
const count = new SimpleSolver().countSolutions(text, 2);
console.log(`found=${count} seconds=${(performance.now() - start) / 1000}`);
