// Serves the built playground on this machine, and opens it in Chromium.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { Browser, ViewportSize } from "playwright-core" */
/** @typedef {{ fragment?: string, viewport?: ViewportSize }} Options */
/** @typedef {Awaited<ReturnType<typeof open>>} Visitor */

const DIST = new URL("../dist/", import.meta.url);
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
/** The page is not at the server's root, as it would not be on most hosts. */
const FOLDER = "/playground/";
/** Long enough for a busy machine. */
const PATIENCE_MS = 90_000;

export const files = new Map(readdirSync(DIST).map((name) => [name, readFileSync(new URL(name, DIST))]));

export async function launch() {
  const server = createServer((request, response) => {
    const name = request.url?.replace(FOLDER, "") || "index.html";
    response.writeHead(files.has(name) ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(files.get(name));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  const home = `http://127.0.0.1:${port}${FOLDER}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  return {
    /** @param {Options} [options] */
    open: (options) => open(browser, home, options),
    close: () => browser.close(),
  };
}

/**
 * `faults` gathers script errors, dialogs and requests for anything but the playground's own files.
 * @param {Browser} browser
 * @param {string} home
 * @param {Options} options
 */
async function open(browser, home, { fragment = "", viewport } = {}) {
  const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  context.on("request", (request) => {
    if (![home, "data:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
  });
  await page.goto(home + fragment);
  await page.locator("#run:enabled").waitFor();

  const editor = page.getByRole("textbox", { name: "Spec" });
  return {
    page,
    faults,
    editor,
    pictures: page.locator("#results img"),
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** @param {string} name */
    choose: (name) => page.getByLabel("Example").selectOption(name),
    /** @param {RegExp} pattern What to wait for the status to match. */
    says: (pattern) => page.locator("#status").filter({ hasText: pattern }).waitFor(),
    /** @param {string} source */
    async write(source) {
      await editor.press("ControlOrMeta+a");
      await page.keyboard.insertText(source);
    },
  };
}
