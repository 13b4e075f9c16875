// Draws arrows through the gaps between the columns.

/** @import { Link } from "page/cards.js" */
/** @import { End, Net } from "page/tracks.js" */
import { byId, classes, present, svg } from "page/dom.js";
import { assignTracks } from "page/tracks.js";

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
    const isFan = kind === "through";
    if (isFan && beyond) continue;
    // Those that leave the same way merge, except for the chosen one.
    const chosen = start.element.getAttribute("aria-pressed") === "true";
    const ending = beyond ? `${finish.column} ${beyond} ${chosen}` : key;
    const name = `${gap} ${kind} ${isFan ? from : ending}`;
    const [hub, branch] = isFan ? [source, target] : [target, source];
    const net = nets.get(name) ?? {
      gap,
      kind,
      chosen,
      hub,
      branches: [],
      beyond,
      top: hub.y,
      bottom: hub.y,
    };
    nets.set(name, net);
    net.branches.push(branch);
    net.chosen ||= chosen;
    net.top = Math.min(net.top, branch.y);
    net.bottom = Math.max(net.bottom, branch.y);
  }
  // A wire that is nearly level is drawn level, since a card's title is tall enough to take it.
  for (const { hub, branches, beyond } of nets.values())
    hub.y = branches.find(({ y }) => !beyond && Math.abs(y - hub.y) < 6)?.y ?? hub.y;
  return [...nets.values()];
}

/**
 * @param {Net} net
 * @param {number} x of its track
 * @param {number} unit a rem, in pixels
 */
function drawNet({ branches, hub, beyond, kind, chosen }, x, unit) {
  const head = 0.55 * unit;
  const [starts, ends] = kind === "through" ? [[hub], branches] : [branches, [hub]];
  /** @param {End} end */
  const reach = (end) => end.x - (ends.includes(end) ? end.side * head : 0);
  /** @param {End} branch */
  const bendAt = (branch) =>
    Math.sign(hub.y - branch.y) * Math.min(0.35 * unit, Math.abs(hub.y - branch.y) / 2);
  const stubs = branches.map((branch) => {
    const bend = bendAt(branch);
    return `M${reach(branch)},${branch.y} H${x + branch.side * Math.abs(bend)} Q${x},${branch.y} ${x},${branch.y + bend}`;
  });
  // One trunk from the farthest branch on each side, since dashes drawn twice would fill in.
  const sorted = [...branches].sort((a, b) => a.y - b.y);
  const farthest = present([
    sorted.find(({ y }) => y <= hub.y),
    sorted.findLast(({ y }) => y > hub.y),
  ]);
  const trunks = farthest.map((branch) => {
    const bend = bendAt(branch);
    const start = `M${x},${branch.y + bend}`;
    if (beyond) return `${start} V${hub.y - beyond * head}`;
    return `${start} V${hub.y - bend} Q${x},${hub.y} ${x + hub.side * Math.abs(bend)},${hub.y} H${reach(hub)}`;
  });
  const d = [...stubs, ...trunks].join(" ");
  const tips = ends.map((end) =>
    beyond
      ? `M${x},${end.y} l${head / 2.6},${-beyond * head} h${-head / 1.3} z`
      : `M${end.x - end.side},${end.y} l${-end.side * head},${head / 2.6} v${-head / 1.3} z`,
  );
  return svg(
    `g.${kind}${classes({ chosen })}`,
    {},
    svg("path.halo", { d: trunks.join(" ") }),
    svg("path.wire", { d }),
    ...tips.map((tip) => svg("path.tip", { d: tip })),
    ...starts.map((start) => svg("circle", { cx: start.x, cy: start.y, r: 0.19 * unit })),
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
    const tracks = assignTracks(nets.filter((net) => net.gap === gap));
    const next = columns[gap + 1]?.getBoundingClientRect().left;
    const left = column.getBoundingClientRect().right + 0.7 * unit;
    const right = next === undefined ? frame.right - 0.3 * unit : next - 0.6 * unit;
    const pitch = (right - left) / tracks.length;
    return tracks.flatMap((track, index) =>
      track.map((net) => drawNet(net, left + (index + 0.5) * pitch, unit)),
    );
  });
  layer.setAttribute("viewBox", `${frame.left} ${frame.top} ${frame.width} ${frame.height}`);
  layer.replaceChildren(...drawn);
}
