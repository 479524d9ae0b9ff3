// Uses the built playground as a visitor would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { files, launch } from "./browser.js";

/** @import { Locator } from "playwright-core" */
/** @import { Options, Visitor } from "./browser.js" */

/** It has one solution at once, and then a search with no end in sight. */
const ENDLESS = `var d[1..30] in 0..9
def mix(n, rounds) = if rounds == 0 then n else mix((n * n + 1) % (2^127 - 1), rounds - 1)
rule mix(number(d), 8) == mix(0, 8)`;

const browser = await launch();
after(() => browser.close());

/**
 * @param {string} name
 * @param {(visitor: Visitor) => Promise<void>} steps
 * @param {Options} [options]
 */
function visit(name, steps, options) {
  test(name, async (context) => {
    const visitor = await browser.open(options);
    context.after(() => visitor.page.context().close());
    await steps(visitor);
    assert.deepEqual(visitor.faults, []);
  });
}

/** @param {Locator} picture */
const decoded = (picture) => picture.evaluate((/** @type {HTMLImageElement} */ image) => image.decode());

/** @param {Locator} part */
const boxOf = async (part) => (await part.boundingBox()) ?? assert.fail("it is not visible");

/** @param {string} source */
const linkTo = (source) => ({ fragment: `#spec=${deflateSync(source).toString("base64url")}` });

test("the download is under 3 MB compressed", (context) => {
  const bytes = [...files.values()].reduce((total, file) => total + gzipSync(file).length, 0);
  context.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes < 3_000_000);
});

visit("Run draws the first example's solution", async ({ press, says, pictures }) => {
  await press("Run");
  await says(/^1 solution in/);
  assert.match((await pictures.getAttribute("alt")) ?? "", /^4 1 7 3 6 9 8 2 5\n/);
  await decoded(pictures);
  assert.ok((await boxOf(pictures)).width > 300);
});

visit("Run and Count agree on a bundled example", async ({ choose, press, says, pictures }) => {
  await choose("queens");
  await press("Run");
  await says(/^92 solutions in/);
  assert.equal(await pictures.count(), 92);
  await press("Count");
  await says(/^92 solutions, counted/);
});

visit("a count is exact at any size, and Run stops at a hundred", async ({ write, press, says, pictures }) => {
  await write("var x[1..70] in bool");
  await press("Count");
  await says(/^1,180,591,620,717,411,303,424 solutions/);
  await press("Run");
  await says(/^100 solutions .* Count says/);
  assert.equal(await pictures.count(), 100);
});

visit("a show that names a figure follows the solutions", async ({ page, write, press, says }) => {
  await write('var x in 1..2\nshow f"{solutions} in all"');
  await press("Run");
  await says(/^2 solutions in/);
  assert.equal(await page.locator("#results > pre:last-child").textContent(), "2 in all\n");
});

visit("Hint gives a deduction", async ({ page, write, press, says }) => {
  await write('var g[1..2] in 1..2\nrule "differ": distinct(g)\ngiven g = "1 ."');
  await press("Hint");
  await says(/^Hint/);
  assert.match(await page.locator("#results").innerText(), /g\[2\].*differ/s);
});

visit("solutions arrive during an endless search, and Stop ends it", async ({ write, press, says, pictures }) => {
  await write(ENDLESS);
  await press("Run");
  await pictures.waitFor();
  await says(/^Searching/);
  await press("Stop");
  await says(/^Stopped after 1 solution/);
  await write("var x in 1..3");
  await press("Count");
  await says(/^3 solutions/);
});

visit("a mistake is marked as it is typed, even after wide characters", async ({ page, write, press, says }) => {
  await write('let é = "😀"\nvar x in 1..3\nrule x > lenn(é)');
  const mark = page.locator(".cm-lintRange-error");
  assert.equal(await mark.innerText(), "lenn");
  await press("Run");
  await says(/mistake/);
  assert.match(await page.locator("#results").innerText(), /spec\.puz:3:10/);
  await write("var x in 1..3\nrule x > 1");
  await mark.waitFor({ state: "detached" });
});

visit("a spec that takes for ever to check does not hold up the next check", async ({ page, write }) => {
  await write("def slow(n) = if n == 0 then 1 else slow(n - 1) + slow(n - 1)\nvar x in 1..slow(90)");
  await page.waitForURL(/#spec=/);
  await write("rule nonesuch");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "nonesuch");
});

visit("keywords, texts and comments are coloured", async ({ editor, write }) => {
  await write('rule "name": true # why');
  /** @param {string} text */
  const colour = (text) => editor.getByText(text, { exact: true }).evaluate((span) => getComputedStyle(span).color);
  assert.equal(new Set(await Promise.all(["rule", '"name"', "true", "# why"].map(colour))).size, 4);
});

visit("a plan can be stepped through", async ({ page, write, press, pictures }) => {
  await write('state n in 0..3 = 0\nmove f"to {n + 1}" set n = n + 1\ngoal n == 3');
  await press("Run");
  assert.equal(await pictures.getAttribute("alt"), "n = 0\n");
  await press("Next");
  assert.equal(await page.locator("figcaption").innerText(), "Move 1 of 3: to 1");
  await page.getByRole("slider").press("End");
  await press("Back");
  assert.equal(await pictures.getAttribute("alt"), "n = 2\n");
});

visit("a copied link carries the spec", async ({ page, write, press, says }) => {
  const source = 'show "naïve 😀 +/="';
  await write(source);
  await press("Share");
  await says(/^Copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const friend = await browser.open({ fragment: new URL(link).hash });
  assert.equal(await friend.editor.innerText(), source);
  await friend.page.context().close();
});

visit("a damaged link is reported", ({ says }) => says(/damaged/), { fragment: "#spec=eJwrLkjVAAAA" });

visit("a link that unpacks to too much is refused", ({ says }) => says(/too large/), linkTo(" ".repeat(2 << 20)));

visit(
  "markup in a spec stays text",
  async ({ page, press, says, pictures }) => {
    await press("Run");
    await says(/^1 solution/);
    await decoded(pictures);
    assert.match(decodeURIComponent((await pictures.getAttribute("src")) ?? ""), /<title>&lt;script&gt;<\/title>/);
    await press("Next");
    assert.equal(await page.locator("figcaption").innerText(), "Move 1 of 1: <script>alert(1)</script>");
    await press("Hint");
    await says(/mistake/);
    assert.match(await page.locator("#results").innerText(), /<script>alert\(1\)/);
    assert.equal(await page.locator("body script").count(), 0);
  },
  linkTo('puzzle "<script>"\nstate n in 0..1 = 0\nmove "<script>alert(1)</script>" set n = 1\ngoal n == 1'),
);

visit("runaway recursion is an error, and the page goes on working", async ({ page, write, press, says }) => {
  await write("def f(n) = 1 + f(n + 1)\nshow f(0)");
  await press("Run");
  await says(/recurses more deeply|mistake/);
  await write("def f(n) = if n == 0 then 0 else 1 + f(n - 1)\nshow f(200)");
  await press("Run");
  await page.getByAltText("200").waitFor();
});

visit("everything can be reached from the keyboard", async ({ page, says }) => {
  const reached = [];
  for (let stop = 0; stop < 6; stop++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement?.id || document.activeElement?.ariaLabel));
  }
  assert.deepEqual(reached, ["examples", "run", "count", "hint", "share", "Spec"]);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(ENDLESS);
  await page.keyboard.press("Control+Shift+Enter");
  await says(/^Searching/);
  await page.keyboard.press("Escape");
  await says(/^Stopped/);
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("Control+Enter");
  await says(/^1 solution in/);
  await page.keyboard.press("Shift+Tab");
  assert.equal(await page.evaluate(() => document.activeElement?.id), "share");
});

visit(
  "the controls and the picture fit a phone",
  async ({ page, press, pictures }) => {
    await press("Run");
    await decoded(pictures);
    for (const part of await page.locator("button, select, #editor, #results img").all()) {
      const { x, width } = await boxOf(part);
      assert.ok(x >= 0 && x + width <= 320);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  },
  { viewport: { width: 320, height: 640 } },
);
