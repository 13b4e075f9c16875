// Each thread's stack, from its highest address down, so that a call appears beneath its caller.

/** @import { Frame, Thread, View } from "page/model.js" */
import { badge, drawRow, isOpen, title, toggle } from "page/cards.js";
import { classes, html, note, present } from "page/dom.js";
import { counted } from "page/format.js";
import { frameKey, hasChanged, threadsWithFrames } from "page/holders.js";

const OPEN_FRAMES = 4;

/**
 * @param {View} view
 * @param {Frame} frame
 * @param {boolean} isNear whether it is among the innermost few
 * @param {boolean} active
 */
function drawFrame(view, frame, isNear, active) {
  const holder = view.now.get(frameKey(frame));
  const open = isOpen(view, holder.key, Boolean(frame.own) && (isNear || hasChanged(view, holder)));
  const isNew = !view.before.byKey.has(holder.key);
  const detail = open ? undefined : frame.arguments.map((value) => value.text).join(", ");
  return html(
    `div.card${classes({ library: !frame.own, active, fresh: active })}`,
    {},
    title(view, holder, open, {
      detail,
      badges: [isNew && badge("new", true)],
      place: frame.line ? `line ${frame.line}` : "",
    }),
    ...(open ? holder.rows.map((_, index) => drawRow(view, holder, index)) : []),
  );
}

/**
 * @param {View} view
 * @param {Thread} thread
 */
function drawFrames(view, thread) {
  const frames = Object.values(thread.frames).sort((a, b) => b.frame_pointer - a.frame_pointer);
  const near = frames.filter((frame) => frame.own).slice(-OPEN_FRAMES);
  /** @type {HTMLElement[]} */
  const parts = [];
  let runIsOpen = false;
  frames.forEach((frame, index) => {
    if (thread.frames_left_out && index === frames.length / 2)
      parts.push(note(`⋮ ${counted(thread.frames_left_out, "frame")} not recorded`));
    if (!frame.own && (index === 0 || frames[index - 1].own)) {
      const end = frames.findIndex((other, at) => at > index && other.own);
      const key = `run ${frameKey(frame)}`;
      runIsOpen = isOpen(view, key, false);
      parts.push(
        toggle(
          view,
          "fold",
          key,
          runIsOpen,
          counted((end < 0 ? frames.length : end) - index, "library frame"),
        ),
      );
    }
    if (frame.own || runIsOpen)
      parts.push(
        drawFrame(
          view,
          frame,
          near.includes(frame),
          Boolean(thread.running) && frame === near.at(-1),
        ),
      );
  });
  return parts;
}

/** @param {View} view */
export function drawStacks(view) {
  const threads = threadsWithFrames(view.state);
  if (!threads.length) return [note("No method is running.")];
  return threads.flatMap((thread) => {
    const state = thread.running ? "running" : "ready";
    const doing = thread.waits_for ? `waits for ${thread.waits_for}` : state;
    const heading = html("h3.clip", {}, html("b", {}, `Thread ${thread.id}`), ` ${doing}`);
    return present([threads.length > 1 && heading, ...drawFrames(view, thread)]);
  });
}
