// Draws the whole page for one view, and keeps the reader's place in it.

/** @import { View } from "page/model.js" */
/** @import { Link } from "page/cards.js" */
import { drawAddress } from "page/address.js";
import { drawArrows } from "page/arrows.js";
import { drawCaption } from "page/caption.js";
import { linkOf } from "page/cards.js";
import { byId, html, present, reveal } from "page/dom.js";
import { grouped, size } from "page/format.js";
import { drawHeap } from "page/heap.js";
import { drawMap } from "page/map.js";
import { drawProgram } from "page/source.js";
import { drawStacks } from "page/stack.js";
import { drawPins } from "page/transfers.js";
import { drawTypes } from "page/types.js";

/** @type {Record<string, typeof drawPins>} */
export const TABS = { address: drawAddress, pins: drawPins, map: drawMap };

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
  byId("stack").replaceChildren(...drawStacks(view));
  byId("heap").replaceChildren(...heap.parts);
  byId("types").replaceChildren(...drawTypes(view, heap.typeAddresses));
  byId("heap-size").textContent = `${size(view.state.heap_bytes)} in all`;
  const open = [...byId("memory").querySelectorAll(".title[aria-expanded=true]")];
  const holders = present(
    open.map((element) => view.now.byKey.get(element.getAttribute("data-key") ?? "")),
  );
  /** @param {import("page/holders.js").Holder} holder */
  const linksOf = (holder) => present(holder.rows.map((row) => linkOf(view, holder, row)));
  // Type pointers share a gap with the references between objects, and give way to them.
  const isGapBusy =
    heap.links.length > 0 ||
    holders.some(
      (holder) =>
        !("frame_pointer" in holder.source) && linksOf(holder).some(({ kind }) => kind !== "type"),
    );
  return [
    ...heap.links,
    ...holders.flatMap((holder) => {
      const givesWay =
        isGapBusy && holder.key in view.state.objects && holder.key !== view.choice.value?.holder;
      return linksOf(holder).filter(({ kind }) => kind !== "type" || !givesWay);
    }),
  ];
}

/** @param {View} view */
function drawHardware(view) {
  const { tab, tucked } = view.choice;
  const scrolled = document.getElementById("transfers")?.scrollTop ?? 0;
  const { subject, body } = tucked ? { subject: [], body: "" } : TABS[tab](view);
  for (const button of document.querySelectorAll("[data-tab]"))
    button.ariaPressed = `${!tucked && button.getAttribute("data-tab") === tab}`;
  byId("tuck").textContent = tucked ? "show" : "hide";
  byId("subject").replaceChildren(...present(subject));
  byId("hardware").hidden = tucked;
  byId("hardware").replaceChildren(body);
  const list = document.getElementById("transfers");
  if (!list) return;
  list.scrollTop = scrolled;
  reveal(list, list.querySelector("[aria-pressed=true]"));
}

/**
 * Scrolls each column to what the step did there.
 * @param {View} view
 * @param {Link[]} links
 */
function revealChanges(view, links) {
  // A changed reference also brings its target into sight.
  const changed = byId("stack").querySelector(".changed")?.getAttribute("data-key");
  reveal(
    byId("heap"),
    keyed(links.find(({ from }) => from === changed)?.to.at(-1))?.closest("#heap .card"),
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
 * @param {View} view
 * @param {boolean} isNewStep
 * @returns {() => void} redraws what lies over the columns, for when a column scrolls
 */
export function drawFigure(view, isNewStep) {
  const focus = document.activeElement;
  const focusedList = focus?.closest(".column")?.id;
  drawControls(view);
  if (isNewStep) byId("caption").replaceChildren(...drawCaption(view));
  const links = drawMemory(view);
  drawHardware(view);
  if (isNewStep) {
    drawProgram(view);
    revealChanges(view, links);
  } else {
    const pressed = byId("memory").querySelector("[aria-pressed=true]")?.getAttribute("data-key");
    const target = keyed(links.find(({ from }) => from === pressed)?.to.at(-1));
    const column = target?.closest(".column");
    if (column && column.id !== focusedList && pressed === focus?.getAttribute("data-key"))
      reveal(column, target?.parentElement);
  }
  if (focus && !focus.isConnected)
    (
      keyed(focus.getAttribute("data-key")) ?? document.querySelector(`#${focusedList} button`)
    )?.focus({ preventScroll: true });
  setTabStops();
  const drawOverlays = () => {
    drawMoreSigns();
    drawArrows(links);
  };
  drawOverlays();
  return drawOverlays;
}
