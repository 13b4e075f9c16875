// Holds all that a page shows, at every step, to the CSV trace of the same run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isAtEnd, scratch, tenpin } from "./harness.js";
import { layoutFaults, readStep } from "./reader.js";

const PAGE = 4096;
const bits = (value, count) => value.toString(2).padStart(count, "0");

function readTrace(words) {
  const path = scratch(".csv");
  tenpin(["trace", ...words, "-o", path]);
  return readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => {
      const [cycle, op, vaddr, ...rest] = line.split(",");
      const [paddr, size, data, chip, a] = rest.map(Number);
      return {
        cycle: Number(cycle),
        op,
        vaddr: vaddr ? Number(vaddr) : undefined,
        paddr,
        size,
        data,
        chip,
        a,
        origin: rest[5],
      };
    });
}

/** The chips and the page mapping, as the transfers so far have left them. */
class Replay {
  cells = new Map();
  frames = new Map();

  add({ op, vaddr, paddr, size, data }) {
    if (vaddr !== undefined) this.frames.set(vaddr >>> 12, paddr >>> 12);
    for (let i = 0; op === "W" && i < size; i++)
      this.cells.set(paddr + i, (data >>> (8 * i)) & 255);
  }

  physical(vaddr) {
    const frame = this.frames.get(vaddr >>> 12);
    return frame === undefined ? undefined : frame * PAGE + (vaddr % PAGE);
  }

  word(paddr) {
    return [0, 1, 2, 3].reduce((sum, i) => sum + (this.cells.get(paddr + i) ?? 0) * 256 ** i, 0);
  }
}

function checkValue(replay, { name, address, type, text }) {
  const paddr = replay.physical(address);
  const word = paddr === undefined ? 0 : replay.word(paddr);
  if (type === "int") assert.equal(Number(text), word | 0, name);
  else if (/^0x[0-9a-f]{8}$/.test(text)) assert.equal(Number(text), word, name);
  else if (text === "null" || text === "empty") assert.equal(word, 0, name);
  else return 0;
  return 1;
}

function checkTranslation(replay, lanes, { address, logical, fields, physical, entries, cells }) {
  assert.equal(logical, address);
  assert.deepEqual(fields, [address >>> 22, (address >>> 12) & 1023, address % PAGE]);
  assert.equal(physical, replay.physical(address));
  if (physical === undefined) return;
  const [directory, table] = entries;
  for (const entry of entries) assert.equal(entry.value, replay.word(entry.address));
  assert.equal(directory.address % PAGE, 4 * fields[0]);
  assert.equal(table.address, (directory.value >>> 12) * PAGE + 4 * fields[1]);
  assert.equal(table.value >>> 12, physical >>> 12);
  const places = cells.map(
    ({ chip, a }) => (Math.floor(chip / lanes) * 1024 + a) * lanes + (chip % lanes),
  );
  assert.equal(places[0], physical);
  assert.deepEqual(
    cells.map(({ byte }) => byte),
    places.map((paddr) => replay.cells.get(paddr) ?? 0),
  );
}

/** The levels that the datasheet's read and write cycles put on one chip. */
function expectedPins(transfer, chip, phase) {
  const byte = chip - transfer.chip;
  const isSelected = byte >= 0 && byte < transfer.size;
  const isWrite = transfer.op === "W";
  const isStrobed = isSelected && phase === 1;
  const data = isSelected && phase > 0 ? bits((transfer.data >>> (8 * byte)) & 255, 8) : "ZZZZZZZZ";
  const pins = {
    VCC: "1",
    GND: "0",
    RD: isStrobed && !isWrite ? "1" : "0",
    WR: isStrobed && isWrite ? "1" : "0",
  };
  [...bits(transfer.a, 10)].forEach((level, index) => (pins[`A${9 - index}`] = level));
  [...data].forEach((level, index) => (pins[`D${7 - index}`] = level));
  return pins;
}

/** Each item of the list is the next of the trace's rows, or a count of rows to pass over. */
function checkTransfers(rows, items) {
  let at = 0;
  for (const { skipped, cells, views } of items) {
    if (skipped) {
      at += skipped;
      continue;
    }
    const { cycle, op, vaddr, paddr, data, chip } = rows[at];
    assert.deepEqual(cells, { cycle, op, vaddr, paddr, data });
    if (views.length) assert.equal(views[0].chip, chip);
    for (const view of views)
      assert.deepEqual(view.pins, expectedPins(rows[at], view.chip, view.phase));
    at++;
  }
  assert.equal(at, rows.length);
}

/** Steps from the first step to the last. Returns how much it compared. */
export async function audit(page, words, lanes = 4) {
  const trace = readTrace(words);
  const replay = new Replay();
  const counts = { steps: 0, values: 0, translations: 0, chips: 0, cycles: 0 };
  for (let next = 0; ; await page.keyboard.press("ArrowRight")) {
    assert.deepEqual(await page.evaluate(layoutFaults), [], `step ${counts.steps}`);
    const step = await page.evaluate(readStep);
    assert.equal(step.from, counts.cycles);
    const first = next;
    while (trace[next]?.cycle < step.to) replay.add(trace[next++]);
    checkTransfers(trace.slice(first, next), step.transfers);
    for (const value of step.values) counts.values += checkValue(replay, value);
    for (const translation of step.translations) checkTranslation(replay, lanes, translation);
    counts.steps++;
    counts.cycles = step.to;
    counts.translations += step.translations.length;
    counts.chips += step.transfers.flatMap(({ views }) => views ?? []).length;
    if (await isAtEnd(page)) {
      assert.equal(next, trace.length);
      return counts;
    }
  }
}
