// The figure's caption: what the step did, and what it cost.

/** @import { View } from "page/model.js" */
import { html, present } from "page/dom.js";
import { brief, counted, grouped, withoutParameters } from "page/format.js";
import { threadsWithFrames } from "page/holders.js";

/** @param {View} view */
function subject({ step, recording, state }) {
  if (step.kind === "start") return "Start-up.";
  if (step.kind === "skip") return "Not recorded.";
  const method = withoutParameters(brief(recording.head.methods[step.method ?? -1]?.method ?? ""));
  const where = step.line
    ? `Line ${step.line}, in ${method}`
    : `In ${method}, which has no source lines`;
  const hasThreads = threadsWithFrames(state).length > 1;
  return `${where}${hasThreads ? `, on thread ${step.thread}` : ""}${step.kind !== "line" ? ", goes on" : ""}.`;
}

/** @param {View} view */
function calls({ now, before, step }) {
  const entered = now.frames.find((holder) => holder.source.own && !before.byKey.has(holder.key));
  const left = before.frames.filter((holder) => holder.source.own && !now.byKey.has(holder.key));
  if (step.kind === "skip") return "This is memory as the recording resumes.";
  const thrown = now.state.objects[now.objectKeys.get(step.thrown ?? 0) ?? ""];
  if (thrown) return `${brief(thrown.type)} is thrown.`;
  if (entered) return `${entered.name} is called.`;
  if (left.length > 1) return `${counted(left.length, "frame")} end.`;
  if (!left.length) return step.kind === "unwind" && "The exception seeks its handler.";
  return `${left[0].name} ${step.kind === "unwind" ? "is unwound" : "returns"}.`;
}

/** @param {View} view */
function collections({ step, state, before }) {
  if (!step.collections) return false;
  const moved = Object.entries(state.objects).filter(
    ([key, { address }]) => (before.state.objects[key]?.address ?? address) !== address,
  );
  const { collections: count, generation, freed = [] } = step;
  const what =
    count > 1
      ? `${counted(count, "collection")} run, up to generation ${generation}`
      : `Generation ${generation} is collected`;
  const sizes = `from ${grouped(before.state.heap_bytes)} to ${grouped(state.heap_bytes)} bytes`;
  return `${what}, which frees ${freed.length} of these objects and moves ${moved.length}. The heap goes ${sizes}.`;
}

/** @param {View} view */
function allocations({ step: { kind, objects, own_objects, own_boxes } }) {
  const own = present([
    own_objects > own_boxes && counted(own_objects - own_boxes, "object"),
    own_boxes > 0 && counted(own_boxes, "box", "boxes"),
  ]).join(" and ");
  const others = objects - own_objects;
  if (kind === "skip" || !others) return own && `It allocates ${own}.`;
  return own
    ? `It allocates ${own}, and the library ${grouped(others)} more.`
    : `The library allocates ${counted(others, "object")}.`;
}

/** @param {View} view */
export function drawCaption(view) {
  const { step, recording, choice } = view;
  const isLast = choice.index === recording.steps.length - 1;
  const story = present([
    calls(view),
    collections(view),
    allocations(view),
    isLast && recording.head.ending,
  ]).join(" ");
  const cost = present([
    counted(step.to_cycle - step.from_cycle, "cycle"),
    counted(step.transfers, "transfer"),
    step.tlb_misses > 0 && counted(step.tlb_misses, "TLB miss", "TLB misses"),
    step.faults > 0 && counted(step.faults, "page fault"),
  ]);
  return [
    html("span.clip", { title: story }, html("b", {}, subject(view)), " ", story),
    html("span.cost", { "data-from": step.from_cycle, "data-to": step.to_cycle }, cost.join(" · ")),
  ];
}
