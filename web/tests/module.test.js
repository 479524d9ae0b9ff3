// What needs no browser: the size of the download, and the board of every genre.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { files } from "./browser.js";
import { ask, examples } from "./module.js";

/** @param {string} source */
const boardOf = (source) => ask("look", { action: "look", source, entries: {} }).board ?? assert.fail("no board");

test("the download is under 3 MB compressed", (context) => {
  const bytes = [...files.values()].reduce((total, file) => total + gzipSync(file).length, 0);
  context.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes < 3_000_000);
});

test("the notices cover the word list, the crates and the page's packages", () => {
  const notices = String(files.get("NOTICES.txt"));
  for (const name of ["2020 Wordnik", "num-bigint", "@codemirror/view"]) assert.ok(notices.includes(name), name);
});

test("no two examples have one title", () => {
  const titles = examples.map(({ title }) => title);
  assert.deepEqual(
    titles.filter((title, position) => titles.indexOf(title) < position),
    [],
  );
});

test("every genre has a board that can be emptied, take a clue back, and take entries", () => {
  const faults = examples
    .filter(({ family }) => family === "pencil" || family === "sudoku")
    .flatMap(({ name, source }) => {
      try {
        const { size, fields, svg } = boardOf(source);
        const open = fields.find(({ kind }) => kind === "entries")?.sites[0] ?? assert.fail("no place for an entry");
        const entries = { [open.name]: open.choices[0] ?? "1" };
        if (open.points.length > 0)
          assert.ok(ask("look", { action: "look", source, entries }).board?.svg !== svg, "an entry does not show");
        let empty = ask("source", { action: "empty", source, size }).source;
        for (const { name: field, sites } of fields.filter(({ kind }) => kind !== "entries")) {
          const first = fields.flatMap((it) => (it.kind === "clues" ? it.sites : [])).find(({ mark }) => mark !== "");
          const site = sites.find(({ points }) => String(points) === String(first?.points));
          if (site === undefined || site.mark === "") continue;
          empty = ask("source", {
            action: "write",
            source: empty,
            field,
            sites: [site.name],
            marks: [site.mark],
          }).source;
          if (site === first)
            assert.equal(
              boardOf(empty)
                .fields.flatMap((it) => it.sites)
                .find((it) => it.name === site.name)?.mark,
              site.mark,
            );
        }
        return [];
      } catch (error) {
        return [`${name}: ${error}`];
      }
    });
  assert.deepEqual(faults, []);
});
