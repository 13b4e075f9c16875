// Type objects: the program's own, those of the open objects, and the bases of any that are open.

/** @import { TypeObject, View } from "page/model.js" */
/** @import { Holder } from "page/holders.js" */
import { badge, drawRow, isOpen, title, toggle } from "page/cards.js";
import { classes, html, note, present } from "page/dom.js";
import { counted, digits } from "page/format.js";
import { formerly, hasChanged, typeKey } from "page/holders.js";

const FEW_TYPES = 3;

/** @param {Holder} holder */
const typeOf = (holder) => /** @type {TypeObject} */ (holder.source);

/**
 * The program declares it, which it does not an array of its own type.
 * @param {Holder} holder
 */
const isDeclared = (holder) => Boolean(typeOf(holder).own) && typeOf(holder).kind !== "array";

/**
 * @param {View} view
 * @param {Holder} holder
 */
function drawRows(view, holder) {
  const type = typeOf(holder);
  const key = `inherited ${holder.key}`;
  const showsInherited = isOpen(view, key, false);
  const ownNames = view.now.types.filter((other) => typeOf(other).own).map(({ name }) => name);
  const inherited = holder.rows.filter(
    (row) => row.role === "inherited" && !ownNames.includes(row.value.type ?? ""),
  );
  const firstStatic = holder.rows.find((row) => row.role === "data");
  const owners = new Set(inherited.map(({ value }) => value.type));
  const from = `${inherited.at(-1)?.value.type}${owners.size > 1 ? "…" : ""}`;
  const label = `${counted(inherited.length, "slot")} inherited from ${from}`;
  const rows = holder.rows.flatMap((row, index) => [
    row === inherited[0] && toggle(view, "fold", key, showsInherited, label),
    row === firstStatic && note("statics"),
    (!inherited.includes(row) || showsInherited || formerly(view, holder, index)) &&
      drawRow(view, holder, index, row.role === "data" ? undefined : type.address),
  ]);
  return [
    ...rows,
    Boolean(type.slots_left_out) &&
      note(`${counted(type.slots_left_out ?? 0, "slot")} not recorded`),
  ];
}

/**
 * @param {View} view
 * @param {number[]} wanted the type objects of the open objects
 */
export function drawTypes(view, wanted) {
  const shown = new Set(
    view.now.types.filter(
      (holder) => isDeclared(holder) || wanted.includes(typeOf(holder).address),
    ),
  );
  /** @type {Set<Holder>} */
  const open = new Set();
  /** @type {Set<Holder>} */
  const inUse = new Set(present(wanted.map((address) => view.now.byKey.get(typeKey(address)))));
  const areFew = view.now.types.filter(isDeclared).length <= FEW_TYPES;
  for (const holder of shown) {
    const { base = 0, statics = [] } = typeOf(holder);
    const hasInterest =
      areFew || inUse.has(holder) || statics.length > 0 || hasChanged(view, holder);
    if (!isOpen(view, holder.key, isDeclared(holder) && hasInterest)) continue;
    open.add(holder);
    const parent = view.now.byKey.get(typeKey(base));
    if (parent) shown.add(parent);
  }
  // The program's types come first, so that the library's never push them out of sight.
  const holders = [...shown].sort(
    (a, b) =>
      Number(typeOf(b).own ?? 0) - Number(typeOf(a).own ?? 0) ||
      typeOf(a).address - typeOf(b).address,
  );
  return holders.map((holder) => {
    const { own, address } = typeOf(holder);
    const isNew = isDeclared(holder) && !view.before.byKey.has(holder.key);
    return html(
      `div.card${classes({ library: !own })}`,
      { "data-address": address },
      title(view, holder, open.has(holder), {
        badges: [isNew && badge("new", true)],
        place: digits(address),
      }),
      ...(open.has(holder) ? drawRows(view, holder) : []),
    );
  });
}
