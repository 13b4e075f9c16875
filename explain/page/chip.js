// One chip, with its 22 pins at their levels.

/** @import { Transfer } from "page/model.js" */
import { svg } from "page/dom.js";
import { hex } from "page/format.js";

const PITCH = 31;
const LEFT = 26;

/**
 * What one chip of the rank sees. A and the lane's D are shared; the decoder gates RD and WR.
 * @param {Transfer} transfer
 * @param {number} index of the phase
 * @param {number} lane
 */
export function levelsAt({ phases, selected, a }, index, lane) {
  const { rd, wr, high, unknown, floating } = phases[index];
  const isSelected = Boolean((selected >> lane) & 1);
  const data = [7, 6, 5, 4, 3, 2, 1, 0]
    .map((pin) => {
      const wire = 8 * lane + pin;
      if ((unknown >>> wire) & 1) return "X";
      return (floating >>> wire) & 1 ? "Z" : `${(high >>> wire) & 1}`;
    })
    .join("");
  return {
    address: a.toString(2).padStart(10, "0"),
    data,
    rd: rd && isSelected,
    wr: wr && isSelected,
    isSelected,
  };
}

/**
 * D as a number, or else as Z or X.
 * @param {string} data
 */
export function dataText(data) {
  if (/^[01]+$/.test(data)) return hex(parseInt(data, 2), 2);
  return /^Z+$/.test(data) ? "Z" : "X";
}

/**
 * @param {Transfer} transfer
 * @param {ReturnType<typeof levelsAt>} levels
 */
function activity({ a, write }, { data, rd, wr, isSelected }) {
  const text = dataText(data);
  if (!isSelected) return "not selected: RD and WR stay low";
  if (wr) return `takes ${text} for cell ${a}`;
  if (rd) return text === "X" ? `is still finding cell ${a}` : `drives ${text} from cell ${a}`;
  return write && text !== "Z"
    ? `WR has fallen: cell ${a} is stored`
    : `decodes the address of cell ${a}`;
}

/**
 * @param {string} name
 * @param {string} level
 * @param {number} position from the left
 * @param {boolean} isUpper
 */
function drawPin(name, level, position, isUpper) {
  const x = LEFT + position * PITCH;
  const top = isUpper ? 21 : 113;
  return svg(
    "g.pin",
    { "data-pin": name, "data-level": level },
    svg("rect", { x: x - 10, y: top, width: 20, height: 20, rx: 2 }),
    svg("text.level", { x, y: top + 15 }, level),
    svg("text.print", { x, y: isUpper ? 54 : 108 }, name),
  );
}

/**
 * A bracket over or under the first `count` pins, with their value in its middle.
 * @param {number} count
 * @param {number} y
 * @param {number} turn towards the pins
 * @param {string} text
 */
function drawBrace(count, y, turn, text) {
  const half = ((count - 1) * PITCH) / 2;
  const arm = half + 10 - 40;
  const d = `M${LEFT - 10},${y + turn} v${-turn} h${arm} m80,0 h${arm} v${turn}`;
  return [svg("path.brace", { d }), svg("text", { x: LEFT + half, y: y + 4 }, text)];
}

/**
 * @param {Transfer} transfer
 * @param {number} phase
 * @param {number} lane
 * @param {number} lanes
 */
export function drawChip(transfer, phase, lane, lanes) {
  const levels = levelsAt(transfer, phase, lane);
  const chip = transfer.rank * lanes + lane;
  const doing = activity(transfer, levels);
  const middle = LEFT + 5 * PITCH;
  return svg(
    "svg.chip",
    {
      viewBox: "0 2 364 150",
      role: "img",
      "aria-label": `Chip ${chip} ${doing}`,
      "data-chip": chip,
    },
    svg("rect.package", { x: 4, y: 41, width: 2 * (middle - 4), height: 72, rx: 4 }),
    svg("path.notch", { d: "M3.5,68 a9,9 0 0 1 0,18" }),
    svg("text.print.maker", { x: middle, y: 75 }, `1KB chip ${chip}`),
    svg("text.print.doing", { x: middle, y: 91 }, doing),
    ...[...levels.address].map((level, at) => drawPin(`A${9 - at}`, level, at, true)),
    drawPin("VCC", "1", 10, true),
    ...[...levels.data].map((level, at) => drawPin(`D${7 - at}`, level, at, false)),
    drawPin("RD", levels.rd ? "1" : "0", 8, false),
    drawPin("WR", levels.wr ? "1" : "0", 9, false),
    drawPin("GND", "0", 10, false),
    ...drawBrace(10, 11, 6, `A = ${transfer.a}`),
    ...drawBrace(8, 143, -6, `D = ${dataText(levels.data)}`),
  );
}
