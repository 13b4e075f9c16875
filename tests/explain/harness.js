// Runs tenpin, and opens its pages in a browser that notes every error and every request.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { after } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "tenpin-explain-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const tab = await browser.newPage();
const heard = [];
tab.on("console", (message) => heard.push(message.text()));
tab.on("pageerror", (error) => heard.push(error.message));
tab.on("request", (request) => heard.push(request.url()));
let files = 0;

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const lesson = (name) => `examples/lessons/${name}.cs`;
export const program = (name) => `tests/explain/programs/${name}.cs`;
export const scratch = (suffix) => join(folder, `${++files}${suffix}`);

export function sourceFile(content) {
  const path = scratch(".cs");
  writeFileSync(path, content);
  return path;
}

/** Returns the run's figures. Compilers differ in their steps, so it always uses the same one. */
export function tenpin(words, status = 0) {
  const stats = scratch(".json");
  const run = spawnSync(
    process.env.TENPIN ?? "build/tenpin",
    [...words, "--compiler=mcs", "--stats", stats],
    {
      encoding: "utf8",
    },
  );
  assert.equal(run.status, status, run.stderr);
  return { ...JSON.parse(readFileSync(stats, "utf8")), output: run.stdout };
}

/** Writes a page, hands it to `use`, and then checks that it logged nothing and asked only for itself. */
export async function withPage(
  words,
  use,
  { status = 0, viewport = { width: 1280, height: 720 }, colorScheme = "light" } = {},
) {
  const path = scratch(".html");
  const stats = tenpin(["explain", ...words, "-o", path], status);
  const url = pathToFileURL(path).href;
  heard.length = 0;
  await tab.setViewportSize(viewport);
  await tab.emulateMedia({ colorScheme });
  try {
    await tab.goto(url);
    await tab.waitForSelector("#caption b");
    await use(tab, { stats, url, bytes: statSync(path).size });
  } finally {
    assert.deepEqual([...new Set(heard)], [url]);
  }
}

export const textOf = (page, selector) => page.locator(selector).textContent();
export const textsOf = (page, selector) => page.locator(selector).allTextContents();
export const isAtEnd = async (page) =>
  (await page.getAttribute("#forward", "aria-disabled")) === "true";

/** The selector of the rows with that name, in a column or a card. */
export const row = (name, within = "#stack") => `${within} .row[data-name="${name}"]`;
export const valueOf = (page, name, within) => textOf(page, `${row(name, within)} .value span`);

/** The selector of the card that a reference names. */
export const cardAt = (reference) => `#heap .card[data-address="${Number(reference)}"]:not(.freed)`;

/** Steps on, through any calls, until the line that holds `text` has run. */
export async function runThrough(page, text) {
  const isThere = () =>
    page.evaluate(
      (part) =>
        document.querySelector(".line.current")?.textContent.includes(part) &&
        !document.querySelector("#caption").textContent.includes("is called"),
      text,
    );
  do {
    assert.ok(!(await isAtEnd(page)), `no line with ${text} runs`);
    await page.keyboard.press("ArrowRight");
  } while (!(await isThere()));
}
