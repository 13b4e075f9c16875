// page.js TENPIN FOLDER: how long pages take to write, to open and to step, and how large they are.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync } from "node:fs";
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

const SAMPLES = 40;

/** Processor time, which a busy host does not inflate: the tab's, in milliseconds. */
async function clockOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  };
}

/** From a key to the painted frame, for steps spread over the page. */
async function timeSteps(page, clock, steps) {
  const painted = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    await page.evaluate(
      (step) => (location.hash = `step=${step}`),
      Math.floor((sample * steps) / SAMPLES),
    );
    await painted();
    const start = await clock();
    await page.keyboard.press("ArrowRight");
    await painted();
    times.push((await clock()) - start);
  }
  return times.sort((a, b) => a - b);
}

/** Returns the milliseconds of processor time that it took. */
function write(words, path) {
  const childTicks = () =>
    readFileSync("/proc/self/stat", "utf8")
      .split(" ")
      .slice(15, 17)
      .reduce((sum, ticks) => sum + Number(ticks), 0);
  const start = childTicks();
  const { status } = spawnSync(tenpin, ["explain", ...words, "-o", path], { stdio: "ignore" });
  if (status !== 0 && status !== 124) throw new Error(`${words[0]}: status ${status}`);
  return 10 * (childTicks() - start);
}

mkdirSync(folder, { recursive: true });
const path = resolve(folder, "page.html");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const rows = {};
for (const words of JOBS) {
  write([words[0], "--max-cycles=1"], path); // compiles it
  const written = write(words, path);
  const page = await browser.newPage();
  const clock = await clockOf(page);
  await page.goto(pathToFileURL(path).href);
  await page.waitForFunction(() => document.querySelector("#caption b"));
  const opened = await clock();
  const steps = await page.evaluate(() => Number(document.getElementById("slider").max));
  const times = await timeSteps(page, clock, steps);
  rows[words[0]] = {
    steps,
    KB: Math.round(statSync(path).size / 1000),
    "write, ms": written,
    "open, ms": Math.round(opened),
    "median step, ms": Math.round(times[SAMPLES / 2]),
    "slowest, ms": Math.round(times.at(-1)),
  };
  await page.close();
}
await browser.close();
console.table(rows);
