// One value's way down: logical address, TLB or walk, physical address, and the cells of the chips.

/** @import { Page, Value, View } from "page/model.js" */
/** @import { Child } from "page/dom.js" */
import { classes, code, html, note, present } from "page/dom.js";
import { CHIP_BYTES, PAGE_BYTES, cellPlace, counted, grouped, hex } from "page/format.js";
import { covers, describe, touchedBy } from "page/holders.js";
import { chosenTransfer } from "page/transfers.js";

const MOST_CELL_ROWS = 4;

/** @type {Record<string, string>} */
const FLAGS = {
  present: "P",
  writable: "R/W",
  user: "U/S",
  accessed: "A",
  dirty: "D",
  large: "PS",
  global: "G",
};

/** @type {Record<string, string>} */
const ABSENCES = {
  swap: "The page is in swap. An access faults, and the kernel reads it back into a frame.",
  "on demand": "The page has no frame yet. An access faults, and the kernel fills one.",
};

/**
 * The value that the reader chose, or else that of the transfer on show, or else any.
 * @param {View} view
 */
function chosenPlace(view) {
  const { now, choice } = view;
  const holder = now.byKey.get(choice.value?.holder ?? "");
  const row = holder?.rows.find(({ key }) => key === choice.value?.row);
  if (holder && row) return { holder, row };
  const transfer = view.transfers[chosenTransfer(view)];
  const touched = transfer && touchedBy(view, transfer);
  const current = touched && now.at(transfer.vaddr ?? 0);
  if (current && current.holder.key === touched.holder.key) return current;
  const frame = now.frames.find(({ source }) => source.own);
  return frame && { holder: frame, row: frame.rows[0] };
}

/**
 * A 32-bit address cut into fields.
 * @param {number} address
 * @param {[name: string, bits: number, inHex?: boolean][]} fields from the highest
 */
function drawBits(address, fields) {
  let rest = address.toString(2).padStart(32, "0");
  return html(
    "div.bits",
    {},
    ...fields.map(([name, count, inHex]) => {
      const bits = rest.slice(0, count);
      const number = parseInt(bits, 2);
      rest = rest.slice(count);
      return (
        count > 0 &&
        html(
          `div.${name.replace(/\W/g, "")}`,
          { style: `flex: ${Math.max(count, 3)}` },
          html("small", {}, name),
          code(bits),
          html("b", {}, inHex ? hex(number, Math.ceil(count / 4)) : `${number}`),
        )
      );
    }),
  );
}

/**
 * @param {string} name
 * @param {number | undefined} address
 * @param {Child[]} children
 */
const stage = (name, address, ...children) =>
  html(
    "div.stage",
    { "data-stage": name },
    html("h3", {}, name, address !== undefined && code(hex(address))),
    ...children,
  );

/**
 * What the step's access found, if it made one; otherwise what an access would find now.
 * @param {View} view
 * @param {Value} value
 * @param {Page} page
 */
function drawLookup(view, value, page) {
  const accesses = view.transfers.filter(
    (transfer) => covers(value, transfer.vaddr) && touchedBy(view, transfer),
  );
  const access =
    accesses.find(({ lookup }) => lookup !== "hit") ??
    accesses.findLast(({ write }) => write) ??
    accesses[0];
  const hit = access ? access.lookup === "hit" : Boolean(page.in_tlb);
  const outcome = hit ? "hit" : access?.lookup === "fault" ? "miss, then a page fault" : "miss";
  const click = () => view.choose({ tab: "pins", transfer: view.transfers.indexOf(access) });
  const entries = (page.walk ?? []).map(({ address, value: entry, flags }, level) =>
    html(
      `div.entry.${level ? "table" : "directory"}${classes({ skipped: hit })}`,
      {},
      html("span", {}, `${level ? "table" : "directory"} entry ${(address % PAGE_BYTES) / 4}`),
      code(hex(entry)),
      html("small", {}, `at physical ${hex(address)}`),
      html("small.clip", { title: flags.join(", ") }, flags.map((flag) => FLAGS[flag]).join(" ")),
    ),
  );
  return stage(
    "Translation",
    undefined,
    html(
      "p.verdict",
      {},
      `TLB set ${page.tlb_set}: `,
      html("b", {}, outcome),
      access
        ? html(
            "span",
            {},
            ", for this step's ",
            html("button.link", { click, "data-key": "access" }, access.write ? "write" : "read"),
          )
        : ", if it were read now",
    ),
    html(
      "p",
      {},
      hit ? "No walk is needed. It would read:" : "The walker reads, starting from CR3:",
    ),
    ...entries,
  );
}

/**
 * Each byte of a value, by its offset. A struct's padding has none.
 * @param {Value} value
 * @param {number} start
 * @returns {[offset: number, byte: string][]}
 */
function bytesOf({ address = 0, bytes = "", fields }, start) {
  if (fields) return fields.flatMap((field) => bytesOf(field, start));
  return (bytes.match(/../g) ?? []).map((byte, index) => [address - start + index, byte]);
}

/**
 * A column for each chip of the rank, and a row for each of their addresses.
 * @param {number} lanes
 * @param {number} paddr
 * @param {Value} value
 */
function drawCells(lanes, paddr, value) {
  const bytes = new Map(bytesOf(value, value.address ?? 0));
  const first = paddr - (paddr % lanes);
  const boundary = Math.min(PAGE_BYTES, CHIP_BYTES * lanes);
  const end = Math.min(
    paddr + value.size,
    first + MOST_CELL_ROWS * lanes,
    paddr - (paddr % boundary) + boundary,
  );
  /** @type {(start: number, draw: (address: number) => Child) => Child[]} */
  const across = (start, draw) => Array.from({ length: lanes }, (_, lane) => draw(start + lane));
  /** @param {number} address */
  const drawCell = (address) => {
    const byte = bytes.get(address - paddr);
    const { chip, a } = cellPlace(lanes, address);
    return byte ? html("td", { "data-chip": chip, "data-a": a }, byte) : html("td", {}, "·");
  };
  const rows = [];
  for (let start = first; start < end; start += lanes)
    rows.push(
      html(
        "tr",
        {},
        html("th", {}, `A = ${cellPlace(lanes, start).a}`),
        ...across(start, drawCell),
      ),
    );
  const more = paddr + value.size - end;
  return [
    html(
      "table.cells",
      {},
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          html("th", {}, "chip"),
          ...across(first, (address) => html("th", {}, `${cellPlace(lanes, address).chip}`)),
        ),
      ),
      html("tbody", {}, ...rows),
    ),
    html(
      "p",
      {},
      more > 0
        ? `The lowest byte comes first; ${grouped(more)} more follow.`
        : value.size > 1 && "The lowest byte comes first.",
    ),
  ];
}

/**
 * @param {View} view
 * @returns {{subject: Child[], body: HTMLElement}}
 */
export function drawAddress(view) {
  const place = chosenPlace(view);
  if (!place)
    return { subject: [], body: note("Choose a value above to follow it down to the chips.") };
  const { value } = place.row;
  const subject = [
    html("b", {}, describe(place)),
    ` holds `,
    code(value.text),
    ` in ${counted(value.size, "byte")}. Choose any value above.`,
  ];
  const { address } = value;
  const page =
    address === undefined ? undefined : view.state.pages[address - (address % PAGE_BYTES)];
  if (address === undefined || !page)
    return { subject, body: note("It has no address until code that names it is compiled.") };

  const { lanes } = view.recording.head.machine;
  const laneBits = Math.log2(lanes);
  const stages = [
    stage(
      "Logical address",
      address,
      drawBits(address, [
        ["directory", 10],
        ["table", 10],
        ["offset", 12, true],
      ]),
      html(
        "p",
        {},
        "The program sees only this address. Its upper 20 bits name a page, and never reach the bus.",
      ),
    ),
    drawLookup(view, value, page),
  ];
  if (page.frame === undefined) {
    stages.push(
      stage(
        "Physical address",
        undefined,
        html("p", {}, ABSENCES[page.state] ?? `The page is ${page.state}.`),
      ),
    );
  } else {
    const paddr = page.frame * PAGE_BYTES + (address % PAGE_BYTES);
    stages.push(
      stage(
        "Physical address",
        paddr,
        drawBits(paddr, [
          ["frame", 20, true],
          ["offset", 12, true],
        ]),
        drawBits(paddr, [
          ["rank of chips", 22 - laneBits],
          ["A9–A0", 10],
          ["lane", laneBits],
        ]),
      ),
      stage("Cells", undefined, ...present(drawCells(lanes, paddr, value))),
    );
  }
  return { subject, body: html("div.stages", {}, ...stages) };
}
