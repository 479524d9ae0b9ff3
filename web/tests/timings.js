// Prints the time from a click on Run to the last solution, for each classic example, on a newly opened page.

import { readdirSync } from "node:fs";
import { launch } from "./browser.js";

const browser = await launch();
for (const file of readdirSync(new URL("../../specs/classics/", import.meta.url))) {
  const name = file.replace(".puz", "");
  const { page, choose, press, says } = await browser.open();
  await choose(name);
  await press("Run");
  await says(/^(?!Searching|Edit)/);
  console.log(name.padEnd(28), await page.locator("#status").innerText());
  await page.context().close();
}
await browser.close();
