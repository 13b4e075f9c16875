// Unpacks the recording, and rebuilds the state of any step from the steps' changes.

/** @import { Head, Phase, State, Step, Transfer } from "page/model.js" */
import { byId } from "page/dom.js";

const STEPS_PER_CHECKPOINT = 32;
const LOOKUPS = /** @type {const} */ (["", "hit", "miss", "fault"]);

/** @type {State} */
const NOTHING = { threads: {}, objects: {}, types: {}, pages: {}, map: [], heap_bytes: 0 };

/** @param {string} id of a script that holds gzip in base64 */
function unpack(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).text();
}

/**
 * Applies a patch of explain/patch.h. The result shares all that did not change.
 * @param {any} old
 * @param {any} patch
 */
function patched(old, patch) {
  if (typeof old !== "object" || typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = Array.isArray(old) ? [...old] : { ...old };
  for (const key in patch) {
    if (patch[key] === null) delete result[key];
    else result[key] = patched(old[key], patch[key]);
  }
  return result;
}

/** @param {number[]} numbers */
function readPhase([cycles, rd, wr, high, unknown, floating]) {
  return /** @type {Phase} */ ({ cycles, rd: rd > 0, wr: wr > 0, high, unknown, floating });
}

export class Recording {
  /**
   * @param {Head} head
   * @param {string[]} lines two for each step: the step, then its transfers
   */
  constructor(head, lines) {
    this.head = head;
    this.lines = lines;
    /** @type {Step[]} */
    this.steps = [];
    /** @type {State[]} */
    this.checkpoints = [];
    let state = NOTHING;
    for (let index = 0; 2 * index + 1 < lines.length; index++) {
      const step = JSON.parse(lines[2 * index]);
      if (step.kind === "skip") step.number -= 0.5;
      this.steps.push(step);
      if (index % STEPS_PER_CHECKPOINT === 0) this.checkpoints.push(state);
      state = patched(state, step.changes);
    }
  }

  static async load() {
    const [head, steps] = await Promise.all([unpack("recorded-head"), unpack("recorded-steps")]);
    return new Recording(JSON.parse(head), steps.split("\n"));
  }

  /**
   * The columns at which the recorded statements of a step's line start, in order.
   * @param {Step} step
   */
  statementsOn({ file, line }) {
    const others = this.steps.filter(
      (other) => other.line === line && other.file === file && other.kind === "line",
    );
    return [...new Set(others.map(({ column = 0 }) => column))].sort((a, b) => a - b);
  }

  /**
   * Memory before a step and after it.
   * @param {number} index
   * @returns {[State, State]}
   */
  statesAround(index) {
    let state = this.checkpoints[Math.floor(index / STEPS_PER_CHECKPOINT)];
    for (let i = index - (index % STEPS_PER_CHECKPOINT); i < index; i++)
      state = patched(state, this.steps[i].changes);
    return [state, patched(state, this.steps[index].changes)];
  }

  /**
   * A step's line of transfers is as explain/transfers.h describes it.
   * @param {number} index
   */
  transfersOf(index) {
    const { origins, causes, callers } = this.head;
    /** @type {Transfer[]} */
    const transfers = [];
    /** @type {Record<string, number>} */
    let skipped = {};
    for (const item of JSON.parse(this.lines[2 * index + 1])) {
      if (!Array.isArray(item)) {
        skipped = item;
        continue;
      }
      const [delay, write, vaddr, paddr, size, data, origin, cause, caller, lookup, ...pins] = item;
      const [rank, a, selected, ...phases] = pins;
      transfers.push({
        cycle: this.steps[index].from_cycle + delay,
        write: write > 0,
        vaddr: vaddr < 0 ? undefined : vaddr,
        paddr,
        size,
        data,
        origin: origins[origin],
        cause: causes[cause],
        method: callers[caller],
        lookup: LOOKUPS[lookup],
        rank,
        a,
        selected,
        phases: phases.map(readPhase),
        skipped,
      });
      skipped = {};
    }
    return { transfers, skipped };
  }
}
