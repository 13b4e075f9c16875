// Routes arrows through the gaps between the columns. All arrows to one target share a track, and
// the tracks of a gap are ordered so that few cross.

/** @import { Link } from "page/cards.js" */
import { byId, classes, present, svg } from "page/dom.js";

/**
 * Where a wire meets a card. `side` is -1 if the card is left of the gap, and 1 if right.
 * @typedef {{x: number, y: number, side: number}} End
 */

/**
 * @typedef {object} Net
 * @property {number} gap it lies right of this column
 * @property {Link["kind"]} kind
 * @property {boolean} chosen
 * @property {End[]} sources
 * @property {End} target
 * @property {number} beyond -1 or 1 if the target is scrolled out above or below
 * @property {number} top
 * @property {number} bottom
 * @property {number} track
 */

/**
 * @param {Element[]} columns
 * @param {Link[]} links
 */
function gatherNets(columns, links) {
  const panes = columns.map((column) => column.getBoundingClientRect());
  /** @type {Map<string | null, {element: Element, column: number}>} */
  const places = new Map();
  columns.forEach((pane, column) => {
    for (const element of pane.querySelectorAll("[data-key]"))
      places.set(element.getAttribute("data-key"), { element, column });
  });
  /** @type {(place: {element: Element, column: number}, gap: number) => End} */
  const endAt = ({ element, column }, gap) => {
    const { top, height } = element.getBoundingClientRect();
    const card = (element.parentElement ?? element).getBoundingClientRect();
    return column > gap
      ? { x: card.left, y: top + height / 2, side: 1 }
      : { x: card.right, y: top + height / 2, side: -1 };
  };

  /** @type {Map<string, Net>} */
  const nets = new Map();
  for (const { from, to, kind } of links) {
    const start = places.get(from);
    const key = to.find((candidate) => places.has(candidate));
    const finish = key && places.get(key);
    if (!start || !finish || Math.abs(start.column - finish.column) > 1) continue;
    const gap = Math.min(start.column, finish.column);
    const source = endAt(start, gap);
    const target = endAt(finish, gap);
    // Arrows both leave and reach a folded card's one line, so those that leave do so lower down.
    const isFolded = (/** @type {Element} */ element) =>
      gap === 1 && element.matches("#heap [aria-expanded=false]");
    if (isFolded(start.element)) source.y += start.element.clientHeight / 4;
    if (isFolded(finish.element)) target.y -= finish.element.clientHeight / 4;
    if (source.y < panes[start.column].top || source.y > panes[start.column].bottom) continue;
    const { top, bottom } = panes[finish.column];
    const beyond = target.y < top ? -1 : Number(target.y > bottom);
    if (beyond) target.y = beyond < 0 ? top - 8 : bottom - 1;
    // Those that leave the same way merge, except for the chosen one.
    const chosen = start.element.getAttribute("aria-pressed") === "true";
    const name = `${gap} ${kind === "type"} ${beyond ? `${beyond} ${chosen}` : key}`;
    const net = nets.get(name) ?? {
      gap,
      kind,
      chosen,
      sources: [],
      target,
      beyond,
      top: target.y,
      bottom: target.y,
      track: 0,
    };
    nets.set(name, net);
    net.sources.push(source);
    net.chosen ||= chosen;
    if (kind === "reference") net.kind = kind;
    net.top = Math.min(net.top, source.y);
    net.bottom = Math.max(net.bottom, source.y);
  }
  return [...nets.values()];
}

/**
 * How badly two nets tangle with the first on the left.
 * @param {Net} left
 * @param {Net} right
 */
function tangle(left, right) {
  /** @type {(net: Net, side: number) => number[]} */
  const heights = (net, side) =>
    [...net.sources, ...(net.beyond ? [] : [net.target])]
      .filter((end) => end.side === side)
      .map((end) => end.y);
  /** @type {(ys: number[], net: Net) => number} */
  const crossings = (ys, net) => ys.filter((y) => y > net.top && y < net.bottom).length;
  const outgoing = heights(left, 1);
  const incoming = heights(right, -1);
  const overlaps = outgoing.filter((y) => incoming.some((other) => Math.abs(other - y) < 5)).length;
  return crossings(outgoing, right) + crossings(incoming, left) + 5 * overlaps;
}

/**
 * Gives each net of one gap its track, and returns how many tracks there are.
 * @param {Net[]} nets
 */
function assignTracks(nets) {
  /** @type {Net[]} */
  const order = [];
  for (const net of nets) {
    let cost = 0;
    let best = { cost, at: 0 };
    order.forEach((other, index) => {
      cost += tangle(other, net) - tangle(net, other);
      if (cost <= best.cost) best = { cost, at: index + 1 };
    });
    order.splice(best.at, 0, net);
  }
  order.forEach((net, index) => {
    const met = order
      .slice(0, index)
      .filter((other) => other.top < net.bottom + 6 && net.top < other.bottom + 6);
    net.track = Math.max(-1, ...met.map((other) => other.track)) + 1;
  });
  return Math.max(0, ...order.map((net) => net.track + 1));
}

/**
 * @param {Net} net
 * @param {number} x of its track
 * @param {number} unit a rem, in pixels
 */
function drawNet({ sources, target, beyond, kind, chosen }, x, unit) {
  const head = 0.55 * unit;
  const bendAt = (/** @type {End} */ source) =>
    Math.sign(target.y - source.y) * Math.min(0.35 * unit, Math.abs(target.y - source.y) / 2);
  const stubs = sources.map((source) => {
    const bend = bendAt(source);
    return `M${source.x},${source.y} H${x + source.side * Math.abs(bend)} Q${x},${source.y} ${x},${source.y + bend}`;
  });
  // One trunk from the farthest source on each side, since dashes drawn twice would fill in.
  const sorted = [...sources].sort((a, b) => a.y - b.y);
  const farthest = present([
    sorted.find(({ y }) => y <= target.y),
    sorted.findLast(({ y }) => y > target.y),
  ]);
  const trunks = farthest.map((source) => {
    const bend = bendAt(source);
    const start = `M${x},${source.y + bend}`;
    if (beyond) return `${start} V${target.y - beyond * head}`;
    return `${start} V${target.y - bend} Q${x},${target.y} ${x + target.side * Math.abs(bend)},${target.y} H${target.x - target.side * head}`;
  });
  const d = [...stubs, ...trunks].join(" ");
  const tip = beyond
    ? `M${x},${target.y} l${head / 2.6},${-beyond * head} h${-head / 1.3} z`
    : `M${target.x - target.side},${target.y} l${-target.side * head},${head / 2.6} v${-head / 1.3} z`;
  return svg(
    `g.${kind}${classes({ chosen })}`,
    {},
    svg("path.halo", { d }),
    svg("path.wire", { d }),
    svg("path.tip", { d: tip }),
    ...sources.map((source) => svg("circle", { cx: source.x, cy: source.y, r: 0.19 * unit })),
  );
}

/** @param {Link[]} links */
export function drawArrows(links) {
  const columns = ["stack", "heap", "types"].map(byId);
  const layer = byId("arrows");
  const frame = layer.getBoundingClientRect();
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const nets = gatherNets(columns, links);
  const drawn = columns.flatMap((column, gap) => {
    const own = nets.filter((net) => net.gap === gap);
    const tracks = assignTracks(own);
    const next = columns[gap + 1]?.getBoundingClientRect().left;
    const left = column.getBoundingClientRect().right + 0.6 * unit;
    const right = next === undefined ? frame.right : next - 0.6 * unit;
    return own.map((net) =>
      drawNet(net, left + ((net.track + 0.5) * (right - left)) / tracks, unit),
    );
  });
  layer.setAttribute("viewBox", `${frame.left} ${frame.top} ${frame.width} ${frame.height}`);
  layer.replaceChildren(...drawn);
}
