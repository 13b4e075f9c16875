// The timing diagram of one transfer, as one chip sees it.

/** @import { Transfer } from "page/model.js" */
import { dataText, levelsAt } from "page/chip.js";
import { classes, svg } from "page/dom.js";

const LEFT = 62;
const RIGHT = 292;
const MARGIN = 12;
const SWING = 8;
const SLOPE = 3;
const ROWS = { "A9–A0": 32, RD: 60, WR: 88, "D7–D0": 116 };

/**
 * @param {Transfer} transfer
 * @param {number} index
 */
export function phaseName({ phases }, index) {
  const { rd, wr } = phases[index];
  if (rd) return index === phases.length - 1 ? "sample" : "access";
  if (wr) return "strobe";
  return index ? "hold" : "address";
}

/**
 * @param {number[]} edges
 * @param {number} y
 * @param {boolean[]} levels
 */
function drawStrobe(edges, y, levels) {
  const steps = [...levels, false].map(
    (isHigh, index) =>
      `H${edges[index] - SLOPE / 2} L${edges[index] + SLOPE / 2},${isHigh ? y - SWING : y + SWING}`,
  );
  return svg("path.trace", {
    d: `M${LEFT - MARGIN},${y + SWING} ${steps.join(" ")} H${RIGHT + MARGIN}`,
  });
}

/**
 * A group of wires: a lozenge while it holds a value, and a dashed line while it floats.
 * @param {number[]} edges
 * @param {number} y
 * @param {string[]} texts
 */
function drawBus(edges, y, texts) {
  return texts.flatMap((text, index) => {
    if (text === texts[index - 1]) return [];
    const end = texts.findIndex((other, at) => at > index && other !== text);
    const from = edges[index];
    const to = edges[end < 0 ? texts.length : end];
    const x = (from + to) / 2;
    if (text === "Z")
      return [
        svg("path.trace.floating", { d: `M${from},${y} H${to}` }),
        svg("text.faint", { x, y: y - 4 }, text),
      ];
    const d = `M${from},${y} l${SLOPE},${-SWING} H${to - SLOPE} L${to},${y} l${-SLOPE},${SWING} H${from + SLOPE} z`;
    return [
      svg(`path.trace.bus${classes({ unknown: text === "X" })}`, { d }),
      svg("text", { x, y: y + 4 }, text),
    ];
  });
}

/**
 * @param {Transfer} transfer
 * @param {number} chosen phase
 * @param {number} lane
 * @param {number} clockHz
 * @param {(phase: number) => void} choose
 */
export function drawTiming(transfer, chosen, lane, clockHz, choose) {
  const { phases } = transfer;
  const levels = phases.map((_, index) => levelsAt(transfer, index, lane));
  const starts = [0];
  for (const { cycles } of phases) starts.push(starts[starts.length - 1] + cycles);
  const total = starts[phases.length];
  // Widths follow time, but each phase keeps enough room for its labels.
  const edges = starts.map(
    (start, index) =>
      LEFT + (RIGHT - LEFT) * ((0.45 * start) / total + (0.55 * index) / phases.length),
  );
  /** @param {number} cycles */
  const time = (cycles) => `${Number(((cycles * 1e9) / clockHz).toFixed(1))}`;
  const label = `Timing diagram: ${total} cycles from cycle ${transfer.cycle}`;
  return svg(
    "svg.timing",
    { viewBox: "0 0 312 150", role: "img", "aria-label": label },
    ...edges.flatMap((x, index) => [
      svg("path.edge", { d: `M${x},16 V134` }),
      svg("text.faint", { x, y: 147 }, time(starts[index])),
    ]),
    ...phases.flatMap(({ cycles }, index) => [
      svg(`rect.phase${classes({ chosen: index === chosen })}`, {
        x: edges[index],
        y: 17,
        width: edges[index + 1] - edges[index],
        height: 115,
        click: () => choose(index),
      }),
      svg(
        "text.faint",
        { x: (edges[index] + edges[index + 1]) / 2, y: 12 },
        cycles > 1 ? `${starts[index] + 1}–${starts[index + 1]}` : `${starts[index + 1]}`,
      ),
    ]),
    svg("text.label.faint", { x: 44, y: 12 }, "cycle"),
    svg("text.label.faint", { x: 44, y: 147 }, "ns"),
    ...Object.entries(ROWS).map(([name, y]) => svg("text.label", { x: 44, y: y + 4 }, name)),
    ...drawBus(
      edges,
      ROWS["A9–A0"],
      phases.map(() => `${transfer.a}`),
    ),
    drawStrobe(
      edges,
      ROWS.RD,
      levels.map(({ rd }) => rd),
    ),
    drawStrobe(
      edges,
      ROWS.WR,
      levels.map(({ wr }) => wr),
    ),
    ...drawBus(
      edges,
      ROWS["D7–D0"],
      levels.map(({ data }) => dataText(data)),
    ),
  );
}
