// The step's transfers, and the chosen one at the pins of a chip.

/** @import { Transfer, View } from "page/model.js" */
/** @import { Child } from "page/dom.js" */
import { drawChip } from "page/chip.js";
import { classes, code, html, note, present } from "page/dom.js";
import { brief, counted, digits, grouped, hex, withoutParameters } from "page/format.js";
import { describe, formerly, touchedBy } from "page/holders.js";
import { drawTiming, phaseName } from "page/timing.js";

/** @type {Record<string, string>} */
const PURPOSES = {
  walker: "page-table walk",
  kernel: "kernel: paging",
  code: "compiler reads IL",
  gc: "collector",
};

/** @type {Record<string, string>} */
const REGIONS = { stack: "a frame", heap: "an object", static: "a static", type: "a type object" };

/**
 * The reader's choice; or else the last write that changed a value, which is the step's point.
 * @param {View} view
 */
export function chosenTransfer(view) {
  const { transfers, choice } = view;
  if (choice.transfer !== undefined) return choice.transfer;
  const actor = view.step.collections ? "collector" : "program";
  const own = transfers.filter(({ cause }) => cause === actor);
  const writes = own.filter(({ write }) => write);
  const change = writes.findLast((transfer) => {
    const place = touchedBy(view, transfer);
    return place && formerly(view, place.holder, place.holder.rows.indexOf(place.row));
  });
  return Math.max(0, transfers.indexOf(change ?? writes.at(-1) ?? own[0]));
}

/**
 * The phase in which the data is on the wires, unless the reader chose another.
 * @param {View} view
 * @param {Transfer} transfer
 */
export const chosenPhase = ({ choice }, { phases }) =>
  choice.phase ?? phases.findLastIndex(({ rd, wr }) => rd || wr);

/**
 * @param {View} view
 * @param {Transfer} transfer
 */
function purpose(view, transfer) {
  const place = touchedBy(view, transfer);
  if (PURPOSES[transfer.origin]) return PURPOSES[transfer.origin];
  if (place) return describe(place);
  const region = REGIONS[transfer.origin] ?? transfer.origin;
  return transfer.cause === "library"
    ? `${region}, by ${withoutParameters(brief(transfer.method))}`
    : region;
}

/** @param {Record<string, number>} skipped */
function drawSkipped(skipped) {
  const parts = Object.entries(skipped).map(([cause, count]) => `${cause} ${grouped(count)}`);
  const total = Object.values(skipped).reduce((sum, count) => sum + count, 0);
  return (
    total > 0 &&
    html("p.note", { "data-skipped": total }, `⋮ counted, not recorded: ${parts.join(", ")}`)
  );
}

/**
 * @param {View} view
 * @param {number} chosen
 */
function drawList(view, chosen) {
  /** @param {string[]} texts */
  const cells = (texts) => texts.map((text) => html("span.clip", {}, text));
  const rows = view.transfers.flatMap((transfer, index) => {
    const { cycle, write, vaddr, paddr, data, size, cause } = transfer;
    const what = purpose(view, transfer);
    const attributes = {
      "data-key": `transfer ${index}`,
      "aria-pressed": index === chosen,
      title: what,
      click: () => view.choose({ transfer: index }),
    };
    const texts = [
      `${cycle}`,
      write ? "W" : "R",
      vaddr === undefined ? "" : digits(vaddr),
      digits(paddr),
      digits(data, 2 * size),
      what,
    ];
    return [
      drawSkipped(transfer.skipped),
      html(
        `button.transfer${classes({ write, aside: cause !== "program" })}`,
        attributes,
        ...cells(texts),
      ),
    ];
  });
  return html(
    "section",
    { style: `--cycle-digits: ${Math.max(5, `${view.step.to_cycle}`.length)}` },
    html(
      "div.transfer.heading",
      {},
      ...cells(["cycle", "", "logical", "physical", "data", "what"]),
    ),
    html("div.scroll", { id: "transfers" }, ...rows, drawSkipped(view.skipped)),
  );
}

/**
 * @param {string} label
 * @param {{text: string, pressed: boolean, idle?: boolean, click: () => void}[]} options
 */
const drawChoices = (label, options) =>
  html(
    "div.choices",
    { "data-choices": label },
    label,
    ...options.map(({ text, pressed, idle, click }, index) =>
      html(
        `button.pill${classes({ idle })}`,
        { "data-key": `${label} ${index}`, "aria-pressed": pressed, click },
        text,
      ),
    ),
  );

/**
 * @param {View} view
 * @returns {{subject: Child[], body: HTMLElement}}
 */
export function drawPins(view) {
  const index = chosenTransfer(view);
  const transfer = view.transfers[index];
  if (!transfer) {
    const count = view.step.transfers;
    return {
      subject: [],
      body: note(
        count
          ? `This step's ${counted(count, "transfer")} were counted, but not recorded.`
          : "This step does not use the bus: its work stays in the CPU's registers.",
      ),
    };
  }
  const { machine } = view.recording.head;
  const { write, size, data, rank, selected, paddr, lookup } = transfer;
  const lane = view.choice.lane ?? paddr % machine.lanes;
  const phase = chosenPhase(view, transfer);
  const chips = Array.from({ length: machine.lanes }, (_, other) => ({
    text: `${rank * machine.lanes + other}`,
    pressed: other === lane,
    idle: !((selected >> other) & 1),
    click: () => view.choose({ lane: other }),
  }));
  /** @param {number} other */
  const choosePhase = (other) => view.choose({ phase: other });
  const phases = transfer.phases.map((_, other) => ({
    text: phaseName(transfer, other),
    pressed: other === phase,
    click: () => choosePhase(other),
  }));
  const subject = present([
    html("b", {}, purpose(view, transfer)),
    `: ${write ? "writes" : "reads"} `,
    code(hex(data, 2 * size)),
    size > 1 ? `, one byte in each of ${size} chips.` : ", in one chip.",
    lookup && ` TLB ${lookup === "fault" ? "miss and page fault" : lookup}.`,
  ]);
  const body = html(
    "div.pins",
    {},
    drawList(view, index),
    html("section", {}, drawChip(transfer, phase, lane, machine.lanes), drawChoices("chip", chips)),
    html(
      "section",
      {},
      drawTiming(transfer, phase, lane, machine.clock_hz, choosePhase),
      drawChoices("phase", phases),
    ),
  );
  return { subject, body };
}
