// The 4GB of addresses: its regions to scale, and where each region's pages are.

/** @import { Region, View } from "page/model.js" */
/** @import { Child } from "page/dom.js" */
import { code, fragment, html, present } from "page/dom.js";
import { grouped, hex, size } from "page/format.js";

const SPACE = 2 ** 32;

/** @type {Record<string, string>} */
const STATES = { c: "chips", s: "swap", o: "on demand", g: "guard" };

/** @param {Region} region */
function drawRegion({ name, start, end, from, in_chips, in_swap, pages }) {
  const runs = [...pages.matchAll(/(\d+)(\D)/g)].map(([, count, letter]) =>
    html("span", { "data-state": STATES[letter], style: `--pages: ${count}` }),
  );
  const counts = present([
    in_chips > 0 && `${grouped(in_chips)} in chips`,
    in_swap > 0 && `${grouped(in_swap)} in swap`,
  ]);
  return html(
    "div.region",
    { title: `${hex(start)} to ${hex(end - 1)}, from ${from}` },
    code(hex(start)),
    html("b.clip", { title: name }, name),
    html("span", {}, size(end - start)),
    html("div.pages", {}, fragment(runs)),
    html("span.clip", {}, counts.join(", ")),
  );
}

/**
 * @param {View} view
 * @returns {{subject: Child[], body: HTMLElement}}
 */
export function drawMap({ state }) {
  const regions = state.map.filter(({ name }) => name !== "free");
  /** @param {(region: Region) => number} count */
  const total = (count) => grouped(regions.reduce((sum, region) => sum + count(region), 0));
  /** @param {string} kind */
  const swatch = (kind) => html("span.swatch", { "data-state": kind });
  const subject = [
    html("b", {}, "Committed pages, of 4KB each:"),
    swatch("chips"),
    `${total((region) => region.in_chips)} in chips`,
    swatch("swap"),
    `${total((region) => region.in_swap)} in swap`,
    swatch("on demand"),
    `${total((region) => region.on_demand)} to be filled on demand`,
    state.map_is_old && ". The map is large, so this one is from an earlier step.",
  ];
  const blocks = regions.map(({ name, start, end, from }) => {
    const style = `left: ${(100 * start) / SPACE}%; width: ${(100 * (end - start)) / SPACE}%`;
    return html(
      from === "nothing" ? "div.barred" : "div",
      { style, title: name },
      end - start > SPACE / 10 && name,
    );
  });
  const body = html(
    "div.map",
    {},
    html("div.space", {}, ...blocks),
    html(
      "div.ticks",
      {},
      ...["0", "1GB", "2GB", "3GB", "4GB"].map((text) => html("span", {}, text)),
    ),
    html(
      "div.regions.scroll",
      { tabindex: 0, style: `grid-template-rows: repeat(${Math.ceil(regions.length / 2)}, auto)` },
      ...regions.map(drawRegion),
    ),
  );
  return { subject, body };
}
