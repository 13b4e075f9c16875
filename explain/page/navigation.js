// Where each way of stepping leads. A deeper call has a lower frame pointer.

/** @import { Step } from "page/model.js" */

/** @param {Step} step */
const frameOf = (step) => step.frame ?? Infinity;

/**
 * The nearest step in a direction that passes a test, or -1.
 * @param {Step[]} steps
 * @param {number} from
 * @param {1 | -1} direction
 * @param {(step: Step) => boolean} test
 */
function search(steps, from, direction, test) {
  for (let index = from + direction; steps[index]; index += direction)
    if (test(steps[index])) return index;
  return -1;
}

/**
 * Finishes the thread's next line, or the call that this line is making.
 * @param {Step[]} steps
 * @param {number} from
 */
export function over(steps, from) {
  const thread = steps[from].thread ?? steps[from + 1]?.thread;
  /** @param {number} index */
  const after = (index) => search(steps, index, 1, (step) => step.thread === thread);
  let end = after(from);
  if (end < 0) return from + 1;
  const frame = Math.max(steps[from].frame ?? 0, frameOf(steps[end]));
  for (let next = after(end); next >= 0; next = after(end)) {
    const step = steps[next];
    if (frameOf(step) > frame || (frameOf(step) === frame && step.kind === "line")) break;
    end = next;
  }
  return end;
}

/**
 * @param {Step[]} steps
 * @param {number} from
 */
export function backOver(steps, from) {
  const here = steps[from];
  const index = search(
    steps,
    from,
    -1,
    (step) => step.thread === here.thread && frameOf(step) >= frameOf(here),
  );
  return index < 0 ? from - 1 : index;
}

/**
 * @param {Step[]} steps
 * @param {number} from
 */
export function out(steps, from) {
  const here = steps[from];
  const index = search(
    steps,
    from,
    1,
    (step) => step.thread === here.thread && frameOf(step) > frameOf(here),
  );
  return index < 0 ? steps.length - 1 : index;
}

/**
 * The next step that passes a test, going round from the start if need be.
 * @param {Step[]} steps
 * @param {number} from
 * @param {(step: Step) => boolean} test
 */
export function nextWhere(steps, from, test) {
  const index = search(steps, from, 1, test);
  return index < 0 ? steps.findIndex(test) : index;
}
