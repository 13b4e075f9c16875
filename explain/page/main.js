// Starts the page, and turns the reader's keys, clicks and links into choices.

/** @import { Choice, View } from "page/model.js" */
import { byId, html } from "page/dom.js";
import { TABS, drawFigure, drawOverlays } from "page/figure.js";
import { Holders } from "page/holders.js";
import { backOver, nextWhere, out, over } from "page/navigation.js";
import { Recording } from "page/recording.js";
import { chosenPhase, chosenTransfer } from "page/transfers.js";

const MOST_MARKS = 100;
const LINK_DELAY_MS = 150;

const recording = await Recording.load();
const { head, steps } = recording;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));

/** @type {Choice} */
const choice = { index: 0, tab: "pins", tucked: false, opened: new Map() };
/** @type {View} */
let view;
let linkTimer = 0;

/**
 * @param {number} value
 * @param {unknown[]} list
 */
const within = (value, list) => Math.max(0, Math.min(value, list.length - 1));

/** @param {Partial<Choice>} change */
function choose(change) {
  const index = within(change.index ?? choice.index, steps);
  const isNewStep = view?.step !== steps[index];
  if (isNewStep) choice.transfer = undefined;
  if (isNewStep || "transfer" in change) choice.lane = choice.phase = undefined;
  Object.assign(choice, change, { index });
  if (isNewStep) {
    const [before, state] = recording.statesAround(index);
    view = {
      recording,
      choice,
      choose,
      state,
      step: steps[index],
      now: new Holders(state),
      before: new Holders(before),
      ...recording.transfersOf(index),
    };
    // Browsers ration changes to the address, so a held key must not make one for each step.
    clearTimeout(linkTimer);
    linkTimer = setTimeout(
      () => history.replaceState(null, "", `#step=${view.step.number}`),
      LINK_DELAY_MS,
    );
  }
  drawFigure(view, change, isNewStep);
}

/** @param {number} index */
const go = (index) => choose({ index });

function followLink() {
  const number = Number(new URLSearchParams(location.hash.slice(1)).get("step"));
  go(steps.findLastIndex((step) => step.number <= number));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/** @param {number} distance */
function moveTransfer(distance) {
  choose({
    tab: "pins",
    tucked: false,
    transfer: within(chosenTransfer(view) + distance, view.transfers),
  });
}

/** @param {number} distance */
function movePhase(distance) {
  const transfer = view.transfers[chosenTransfer(view)];
  if (transfer)
    choose({
      tab: "pins",
      tucked: false,
      phase: within(chosenPhase(view, transfer) + distance, transfer.phases),
    });
}

function goToCollection() {
  const index = nextWhere(steps, choice.index, (step) => step.collections > 0);
  if (index >= 0) go(index);
}

/**
 * Moves the focus within a list. Returns false if it is in none.
 * @param {number} distance
 */
function moveFocus(distance) {
  const list = document.activeElement?.closest(".column, #transfers");
  if (!list) return false;
  const buttons = [...list.querySelectorAll("button")];
  const next =
    buttons[
      within(buttons.findIndex((button) => button === document.activeElement) + distance, buttons)
    ];
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next?.focus();
  if (list.id === "transfers") next?.click();
  return true;
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  first: () => go(0),
  back: () => go(choice.index - 1),
  forward: () => go(choice.index + 1),
  over: () => go(over(steps, choice.index)),
  out: () => go(out(steps, choice.index)),
  last: () => go(steps.length - 1),
  theme: switchTheme,
  tuck: () => choose({ tucked: !choice.tucked }),
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  Home: BUTTONS.first,
  End: BUTTONS.last,
  ArrowLeft: BUTTONS.back,
  ArrowRight: BUTTONS.forward,
  PageUp: BUTTONS.back, // what a presenter's remote sends
  PageDown: BUTTONS.forward,
  "Shift ArrowLeft": () => go(backOver(steps, choice.index)),
  "Shift ArrowRight": BUTTONS.over,
  ArrowUp: () => moveFocus(-1),
  ArrowDown: () => moveFocus(1),
  o: BUTTONS.out,
  c: goToCollection,
  t: switchTheme,
  0: BUTTONS.tuck,
  "[": () => moveTransfer(-1),
  "]": () => moveTransfer(1),
  ",": () => movePhase(-1),
  ".": () => movePhase(1),
  "?": () => byId("help").click(),
};

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
Object.keys(TABS).forEach((tab, index) => {
  const show = (KEYS[index + 1] = () => choose({ tab, tucked: false }));
  document.querySelector(`[data-tab=${tab}]`)?.addEventListener("click", show);
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const name =
    event.key.length === 1
      ? event.key.toLowerCase()
      : `${event.shiftKey ? "Shift " : ""}${event.key}`;
  if (KEYS[name] && KEYS[name]() !== false) event.preventDefault();
});
slider.addEventListener("input", () => go(slider.valueAsNumber));
addEventListener("hashchange", followLink);
new ResizeObserver(drawOverlays).observe(byId("memory"));
byId("memory").addEventListener("scroll", drawOverlays, { capture: true });

document.title = `${head.title} · Tenpin`;
byId("title").textContent = head.title;
byId("omissions").textContent = head.omissions;
byId("omissions").hidden = !head.omissions;
slider.max = `${steps.length - 1}`;
const marks = new Set(
  steps.flatMap((step, index) =>
    step.collections ? [Math.round((MOST_MARKS * index) / Math.max(1, steps.length - 1))] : [],
  ),
);
byId("marks").append(
  ...[...marks].map((at) =>
    html("span", { style: `left: ${(100 * at) / MOST_MARKS}%`, title: "A collection (C)" }, "▲"),
  ),
);
followLink();
