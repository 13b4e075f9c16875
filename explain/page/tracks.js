// Gives the arrows of one gap their vertical tracks, so that few cross and none overlap.

/**
 * Where a wire meets a card. `side` is -1 if the card is left of the gap, and 1 if right.
 * @typedef {{x: number, y: number, side: number}} End
 */

/**
 * Arrows that share a track: all those to one target, or all those through one folded object.
 * @typedef {object} Net
 * @property {number} gap it lies right of this column
 * @property {import("page/cards.js").Link["kind"]} kind
 * @property {boolean} chosen
 * @property {End} hub the end that they share
 * @property {End[]} branches
 * @property {number} beyond -1 or 1 if the hub is scrolled out above or below
 * @property {number} top
 * @property {number} bottom
 */

const CLEARANCE = 5;

// Against a crossing's 1.
const COST_OF_A_TRACK = 0.75;
const COST_OF_AN_OVERLAP = 5;

/**
 * How badly two nets tangle with the first on the left.
 * @param {Net} left
 * @param {Net} right
 */
function tangle(left, right) {
  /** @type {(net: Net, side: number) => number[]} */
  const heights = (net, side) =>
    [...net.branches, ...(net.beyond ? [] : [net.hub])]
      .filter((end) => end.side === side)
      .map((end) => end.y);
  /** @type {(ys: number[], net: Net) => number} */
  const crossings = (ys, net) => ys.filter((y) => y > net.top && y < net.bottom).length;
  const outgoing = heights(left, 1);
  const incoming = heights(right, -1);
  const overlaps = outgoing.filter((y) =>
    incoming.some((other) => Math.abs(other - y) < CLEARANCE),
  ).length;
  return crossings(outgoing, right) + crossings(incoming, left) + COST_OF_AN_OVERLAP * overlaps;
}

/**
 * Places the shortest first, each on the track, old or new, where it tangles least.
 * @param {Net[]} nets
 * @returns {Net[][]} the tracks, from the left
 */
export function assignTracks(nets) {
  /** @type {Net[][]} */
  const tracks = [];
  for (const net of [...nets].sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
    const met = tracks.map((track) =>
      track.filter(
        (other) => other.top < net.bottom + CLEARANCE && net.top < other.bottom + CLEARANCE,
      ),
    );
    let cost = 0;
    let best = { cost: COST_OF_A_TRACK, at: 0, isNew: true };
    met.forEach((others, at) => {
      if (!others.length && cost < best.cost) best = { cost, at, isNew: false };
      for (const other of others) cost += tangle(other, net) - tangle(net, other);
      if (cost + COST_OF_A_TRACK <= best.cost)
        best = { cost: cost + COST_OF_A_TRACK, at: at + 1, isNew: true };
    });
    if (best.isNew) tracks.splice(best.at, 0, []);
    tracks[best.at].push(net);
  }
  return tracks;
}
