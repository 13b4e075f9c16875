// Draws the whole page for one view, and keeps the reader's place in it.

/** @import { Choice, View } from "page/model.js" */
/** @import { Link } from "page/cards.js" */
import { drawAddress } from "page/address.js";
import { drawArrows } from "page/arrows.js";
import { drawCaption } from "page/caption.js";
import { linkOf } from "page/cards.js";
import { byId, fragment, html, present, reveal } from "page/dom.js";
import { grouped, size } from "page/format.js";
import { drawHeap } from "page/heap.js";
import { drawMap } from "page/map.js";
import { drawProgram } from "page/source.js";
import { drawStacks } from "page/stack.js";
import { drawPins } from "page/transfers.js";
import { drawTypes } from "page/types.js";

/** @type {Record<string, typeof drawPins>} */
export const TABS = { address: drawAddress, pins: drawPins, map: drawMap };

/** @type {Link[]} */
let drawnLinks = [];
let transfersScrolled = 0;

/** @param {string | null | undefined} key */
const keyed = (key) =>
  /** @type {HTMLElement | null} */ (
    document.querySelector(`[data-key="${CSS.escape(key ?? "")}"]`)
  );

/** @param {View} view */
function drawControls({ recording: { steps }, choice, step }) {
  const last = steps.length - 1;
  const link = byId("link");
  link.textContent =
    step.kind === "skip"
      ? `Before step ${grouped(Math.ceil(step.number))}`
      : `Step ${grouped(step.number)} of ${grouped(steps[last].number)}`;
  link.setAttribute("href", `#step=${step.number}`);
  /** @type {HTMLInputElement} */ (byId("slider")).valueAsNumber = choice.index;
  byId("slider").ariaValueText = link.textContent;
  for (const id of ["first", "back"]) byId(id).ariaDisabled = `${choice.index === 0}`;
  for (const id of ["forward", "over", "out", "last"])
    byId(id).ariaDisabled = `${choice.index === last}`;
}

/**
 * @param {View} view
 * @returns {Link[]}
 */
function drawMemory(view) {
  const heap = drawHeap(view);
  byId("stack").replaceChildren(fragment(drawStacks(view)));
  byId("heap").replaceChildren(...heap.parts);
  byId("types").replaceChildren(...drawTypes(view, heap.typeAddresses));
  byId("heap-size").textContent = `${size(view.state.heap_bytes)} in all`;
  const open = [...byId("memory").querySelectorAll(".title[aria-expanded=true]")];
  const holders = present(
    open.map((element) => view.now.byKey.get(element.getAttribute("data-key") ?? "")),
  );
  /** @param {import("page/holders.js").Holder} holder */
  const linksOf = (holder) => present(holder.rows.map((row) => linkOf(view, holder, row)));
  const isGapBusy =
    heap.links.length > 0 ||
    holders.some(
      (holder) =>
        !("frame_pointer" in holder.source) && linksOf(holder).some(({ kind }) => kind !== "type"),
    );
  return [
    ...heap.links,
    ...holders.flatMap((holder) => {
      const givesWay = isGapBusy && holder.key in view.state.objects;
      return linksOf(holder).map((link) => ({
        ...link,
        givesWay: givesWay && link.kind === "type",
      }));
    }),
  ];
}

/**
 * @param {View} view
 * @returns {() => void} scrolls to the chosen transfer
 */
function drawHardware(view) {
  const { tab, tucked } = view.choice;
  const { subject, body } = tucked ? { subject: [], body: "" } : TABS[tab](view);
  for (const button of document.querySelectorAll("[data-tab]"))
    button.ariaPressed = `${!tucked && button.getAttribute("data-tab") === tab}`;
  byId("tuck").textContent = tucked ? "show" : "hide";
  byId("subject").replaceChildren(...present(subject));
  byId("hardware").hidden = tucked;
  byId("hardware").replaceChildren(body);
  const list = document.getElementById("transfers");
  return () => {
    if (!list) return;
    list.scrollTop = transfersScrolled;
    reveal(list, list.querySelector("[aria-pressed=true]"));
    transfersScrolled = list.scrollTop;
    list.addEventListener("scroll", () => (transfersScrolled = list.scrollTop));
  };
}

/**
 * Scrolls each column to what the step did there.
 * @param {View} view
 */
function revealChanges(view) {
  // A changed reference also brings its target into sight.
  const changed = byId("stack").querySelector(".changed")?.getAttribute("data-key");
  reveal(
    byId("heap"),
    keyed(drawnLinks.find(({ from }) => from === changed)?.to.at(-1))?.closest("#heap .card"),
  );
  for (const pane of ["stack", "heap", "types"].map(byId)) {
    const margin = pane.clientHeight / 24;
    reveal(pane, [...pane.querySelectorAll(".fresh")].at(-1), margin);
    reveal(pane, pane.querySelector(".changed"), margin);
  }
  if (view.step.collections) byId("heap").scrollTop = 0;
}

/** Shows a button for each end of a column at which more is scrolled out of sight. */
function drawMoreSigns() {
  for (const column of document.querySelectorAll(".column")) {
    const { scrollTop, scrollHeight, clientHeight } = column;
    const signs = [
      { selector: "button.more.up", text: "▲", top: -0.7 * clientHeight, hidden: scrollTop },
      {
        selector: "button.more.down",
        text: "▼",
        top: 0.7 * clientHeight,
        hidden: scrollHeight - clientHeight - scrollTop,
      },
    ];
    for (const { selector, text, top, hidden } of signs) {
      const click = () => column.scrollBy({ top });
      const sign =
        column.parentElement?.querySelector(selector) ??
        column.insertAdjacentElement(
          "afterend",
          html(selector, { tabindex: -1, title: "There is more this way", click }, text),
        );
      sign?.toggleAttribute("hidden", hidden < 8);
    }
  }
}

/** Tab stops once in each list; the up and down keys move within it. */
function setTabStops() {
  for (const list of document.querySelectorAll(".column, #transfers")) {
    const buttons = [...list.querySelectorAll("button")];
    const stop =
      list.querySelector(":focus") ?? list.querySelector("[aria-pressed=true]") ?? buttons[0];
    for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  }
}

/**
 * Marks the chosen value, and brings what it refers to into sight.
 * @param {View} view
 */
function markChoice({ choice: { value } }) {
  const key = `${value?.holder}/${value?.row}`;
  byId("memory").querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
  const row = keyed(key);
  row?.setAttribute("aria-pressed", "true");
  const target = keyed(drawnLinks.find(({ from }) => from === key)?.to.at(-1));
  const column = target?.closest(".column");
  if (column && !column.contains(row)) reveal(column, target?.parentElement);
}

/** Draws what lies over the columns, which must follow them as they scroll. */
export function drawOverlays() {
  drawMoreSigns();
  // A type pointer that would cross the references between objects gives way, unless it is chosen.
  const chosen = byId("heap").querySelector(".card:has([aria-pressed=true])");
  drawArrows(drawnLinks.filter(({ from, givesWay }) => !givesWay || chosen?.contains(keyed(from))));
}

/**
 * Draws again the parts that a change of choice affects.
 * @param {View} view
 * @param {Partial<Choice>} change
 * @param {boolean} isNewStep
 */
export function drawFigure(view, change, isNewStep) {
  const focus = document.activeElement;
  const focusedList = focus?.closest(".column")?.id;
  if (isNewStep || change.opened) drawnLinks = drawMemory(view);
  if (isNewStep) {
    transfersScrolled = 0;
    drawControls(view);
    byId("caption").replaceChildren(...drawCaption(view));
  }
  // Scrolling needs a layout, so it comes after as much of the drawing as it can.
  const revealTransfer = drawHardware(view);
  if (isNewStep) {
    drawProgram(view);
    revealChanges(view);
  }
  revealTransfer();
  if (change.value) markChoice(view);
  if (focus && !focus.isConnected) {
    const successor =
      keyed(focus.getAttribute("data-key")) ?? document.querySelector(`#${focusedList} button`);
    successor?.focus({ preventScroll: true });
  }
  setTabStops();
  if (isNewStep || change.opened || change.value) drawOverlays();
}
