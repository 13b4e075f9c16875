// page.js TENPIN FOLDER: how long pages take to write, to open and to step, and how large they are.

import { execFileSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [tenpin, folder] = process.argv.slice(2);
const JOBS = [
  ["examples/lessons/class_and_struct.cs"],
  ["examples/lessons/collection.cs"],
  ...[
    "tests/explain/programs/long",
    "bench/programs/calls",
    "bench/programs/allocation",
    "bench/programs/dictionaries",
  ].map((name) => [`${name}.cs`, "--steps=10000", "--max-cycles=50M"]),
];

/** In the browser: the milliseconds from a key to the finished layout, for steps here and there. */
function timeSteps() {
  const slider = document.getElementById("slider");
  const times = [];
  for (let sample = 0; sample < 200; sample++) {
    slider.value = Math.floor((sample * slider.max) / 200);
    slider.dispatchEvent(new Event("input"));
    const start = performance.now();
    dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return { steps: Number(slider.max), median: times[100], worst: times[198] };
}

function write(words, path) {
  const start = performance.now();
  try {
    execFileSync(tenpin, ["explain", ...words, "-o", path], { stdio: "ignore" });
  } catch (error) {
    if (error.status !== 124) throw error;
  }
  return performance.now() - start;
}

mkdirSync(folder, { recursive: true });
const path = resolve(folder, "page.html");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const rows = {};
for (const words of JOBS) {
  write([words[0], "--max-cycles=1"], path); // compiles it
  const written = write(words, path);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const opened = await page.waitForFunction(
    () => document.querySelector("#caption b") && performance.now(),
  );
  const { steps, median, worst } = await page.evaluate(timeSteps);
  rows[words[0]] = {
    steps,
    KB: Math.round(statSync(path).size / 1000),
    "write, ms": Math.round(written),
    "open, ms": Math.round(await opened.jsonValue()),
    "step, ms": Math.round(median),
    "99%, ms": Math.round(worst),
  };
  await page.close();
}
await browser.close();
console.table(rows);
