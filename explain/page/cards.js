// A holder drawn as a card: a title that opens and folds it, and a row for each value.

/** @import { View } from "page/model.js" */
/** @import { Child } from "page/dom.js" */
/** @import { Holder, Row } from "page/holders.js" */
import { classes, html } from "page/dom.js";
import { brief, digits } from "page/format.js";
import { formerly, typeKey } from "page/holders.js";

const MOST_CHARACTERS_WITH_OLD = 9;

/**
 * An arrow from one element to another, each named by its data-key.
 * @typedef {object} Link
 * @property {string} from
 * @property {string[]} to the first of these that is drawn
 * @property {"reference" | "through" | "type"} kind
 * @property {boolean} [givesWay] it is drawn only while its object is chosen
 */

/**
 * @param {Holder} holder
 * @param {Row} row
 */
const rowKey = (holder, row) => `${holder.key}/${row.key}`;

/**
 * @param {View} view
 * @param {string} key
 * @param {boolean} usually
 */
export const isOpen = (view, key, usually) => view.choice.opened.get(key) ?? usually;

/**
 * A button that opens and folds what `key` names.
 * @param {View} view
 * @param {string} selector
 * @param {string} key
 * @param {boolean} open
 * @param {Child[]} children
 */
export function toggle(view, selector, key, open, ...children) {
  const click = () => view.choose({ opened: new Map(view.choice.opened).set(key, !open) });
  return html(`button.${selector}`, { "data-key": key, "aria-expanded": open, click }, ...children);
}

/** @param {string} text */
export const badge = (text, isEvent = false) =>
  html(`span.badge${classes({ event: isEvent })}`, {}, text);

/**
 * @param {View} view
 * @param {Holder} holder
 * @param {boolean} open
 * @param {{badges?: Child[], detail?: string, place: string, isGone?: boolean}} parts
 */
export function title(view, holder, open, { badges = [], detail, place, isGone }) {
  const parts = [
    html("b.clip", { title: holder.name }, holder.name),
    detail && html("span.detail.clip", { title: detail }, detail),
    ...badges,
    html("span.place", {}, place),
  ];
  return isGone
    ? html("div.title", {}, ...parts)
    : toggle(view, "title", holder.key, open, ...parts);
}

/**
 * @param {View} view
 * @param {Holder} holder
 * @param {Row} row
 * @returns {Link | undefined}
 */
export function linkOf(view, holder, row) {
  const { kind, target } = row.value;
  const from = rowKey(holder, row);
  if (!target || !["data", "type"].includes(row.role)) return undefined;
  if (row.role === "type") return { from, to: [typeKey(target)], kind: "type" };
  const object = view.now.objectKeys.get(target);
  if (object) return { from, to: [object], kind: "reference" };
  const place = kind === "pointer" ? view.now.at(target) : undefined;
  return (
    place && { from, to: [rowKey(place.holder, place.row), place.holder.key], kind: "reference" }
  );
}

/**
 * @param {View} view
 * @param {Holder} holder
 * @param {number} index
 * @param {number} [base] shows offsets from here, in place of addresses
 */
export function drawRow(view, holder, index, base) {
  const row = holder.rows[index];
  const { name, type, address, text, kind, temporary, out_of_scope } = row.value;
  const old = formerly(view, holder, index);
  const chosen = view.choice.value;
  let where = address === undefined ? "" : digits(address);
  if (base !== undefined && address !== undefined)
    where = address < base ? `−${base - address}` : `+${address - base}`;
  const style = classes({
    changed: old,
    overhead: row.role === "overhead" || row.role === "type",
    aside: temporary || out_of_scope || row.role === "inherited",
    group: kind === "struct",
    member: row.depth,
  });
  const attributes = {
    "data-key": rowKey(holder, row),
    "data-name": row.path,
    "data-address": address,
    "aria-pressed": chosen?.holder === holder.key && chosen.row === row.key,
    title: `${type ?? ""} ${row.path} = ${text}${old ? `, was ${old.value.text}` : ""}`.trim(),
    style: `--depth: ${row.depth}`,
    click: () =>
      view.choose({ value: { holder: holder.key, row: row.key }, tab: "address", tucked: false }),
  };
  const showsType = type && !name.startsWith("[");
  return html(
    `button.row${style}`,
    attributes,
    html("span.where", {}, where),
    html("span.name.clip", {}, name, showsType && html("i", {}, brief(type))),
    html(
      "span.value.clip",
      {},
      old &&
        old.value.text.length + text.length <= MOST_CHARACTERS_WITH_OLD &&
        html("s", {}, old.value.text),
      // A struct's own text is its fields over again, unless it reads as one value, like a decimal.
      html("span", {}, (kind !== "struct" || !text.startsWith("{")) && text),
    ),
  );
}
