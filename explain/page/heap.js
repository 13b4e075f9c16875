// The heap in address order. What lies inside a library object stays hidden until it is opened.

/** @import { HeapObject, View } from "page/model.js" */
/** @import { Link } from "page/cards.js" */
/** @import { Holder } from "page/holders.js" */
import { badge, drawRow, isOpen, title, toggle } from "page/cards.js";
import { drawCompaction } from "page/compaction.js";
import { classes, html, note, present } from "page/dom.js";
import { counted, digits, grouped, hex } from "page/format.js";
import { formerly, hasChanged } from "page/holders.js";

const MOST_OPEN_OBJECTS = 10;
const USUAL_ROWS = 13;

/** @param {Holder} holder */
const objectOf = (holder) => /** @type {HeapObject} */ (holder.source);

/**
 * The objects that a holder's references and pointers lead to.
 * @param {View} view
 * @param {Holder} holder
 */
function targetsOf(view, holder) {
  return present(
    holder.rows.map(({ role, value: { kind, target } }) => {
      if (role !== "data" || !target) return undefined;
      const key =
        view.now.objectKeys.get(target) ??
        (kind === "pointer" ? view.now.at(target)?.holder.key : "");
      return key && key in view.state.objects ? view.now.get(key) : undefined;
    }),
  );
}

/**
 * Decides which objects are drawn, and which of those are open.
 * @param {View} view
 */
function chooseObjects(view) {
  const { now } = view;
  const ownRoots = [...now.frames, ...now.types].filter(
    (holder) => holder.source.own || isOpen(view, holder.key, false),
  );
  const named = new Set(ownRoots.flatMap((holder) => targetsOf(view, holder)));
  const shown = new Set(named);
  for (const holder of now.objects) {
    const { own, kind, direct } = objectOf(holder);
    if (direct || kind === "box" || (own && kind !== "array")) shown.add(holder);
  }
  const isCrowded =
    [...shown].filter((holder) => !objectOf(holder).lost).length > MOST_OPEN_OBJECTS;
  /** @type {Set<Holder>} */
  const open = new Set();
  for (const holder of shown) {
    const { own, kind, lost } = objectOf(holder);
    const isEventful = Boolean(objectOf(holder).fresh) || hasChanged(view, holder);
    const isPlain = Boolean(own) || kind === "box" || kind === "array";
    const isQuiet = lost || view.step.collections > 0 || (isCrowded && !named.has(holder));
    if (isOpen(view, holder.key, isPlain && (!isQuiet || (isEventful && !view.step.collections))))
      open.add(holder);
    if (open.has(holder) || own) for (const target of targetsOf(view, holder)) shown.add(target);
  }
  return { shown, open };
}

/**
 * Arrows from a folded object to the drawn objects that it leads to.
 * @param {View} view
 * @param {Holder} holder
 * @param {Set<Holder>} shown
 * @returns {Link[]}
 */
function linksThrough(view, holder, shown) {
  const direct = targetsOf(view, holder);
  const reached = new Set(direct);
  for (const inner of reached)
    if (!shown.has(inner)) for (const target of targetsOf(view, inner)) reached.add(target);
  return [...reached]
    .filter((target) => shown.has(target) && target !== holder)
    .map((target) => ({
      from: holder.key,
      to: [target.key],
      kind: direct.includes(target) ? "reference" : "through",
    }));
}

/**
 * What a folded card says of its object.
 * @param {View} view
 * @param {HeapObject} object
 */
function summary({ now, state }, { kind, preview, length, fields = [], own }) {
  if (kind === "string") return preview;
  if (kind === "array") return `length ${length?.text}`;
  if (kind === "box" || own)
    return present(
      fields.map(({ target = 0, text, kind: held }) =>
        held === "reference" ? state.objects[now.objectKeys.get(target) ?? ""]?.preview : text,
      ),
    ).join(", ");
  const message = fields.find((field) => field.name === "_message");
  if (message) return state.objects[now.objectKeys.get(message.target ?? 0) ?? ""]?.preview;
  const count = fields.find((field) => /^_?(size|count)$/.test(field.name));
  return count ? `${count.name} ${count.text}` : "";
}

/**
 * A long object shows its first rows and those that changed, until it is opened in full.
 * @param {View} view
 * @param {Holder} holder
 */
function drawFields(view, holder) {
  const { address, left_out, kind } = objectOf(holder);
  const key = `rest ${holder.key}`;
  const isLong = holder.rows.length > USUAL_ROWS + 1;
  const isWhole = !isLong || isOpen(view, key, false);
  const rows = present(
    holder.rows.map(
      (_, index) =>
        (isWhole || index < USUAL_ROWS || formerly(view, holder, index)) &&
        drawRow(view, holder, index, address),
    ),
  );
  return [
    ...rows,
    isLong &&
      toggle(
        view,
        "fold",
        key,
        isWhole,
        isWhole ? "fewer" : `${grouped(holder.rows.length - rows.length)} more`,
      ),
    Boolean(left_out) &&
      note(`${counted(left_out ?? 0, kind === "string" ? "character" : "element")} not recorded`),
  ];
}

/**
 * @param {View} view
 * @param {Holder} holder
 * @param {boolean} open
 * @param {boolean} freed
 */
function drawObject(view, holder, open, freed) {
  const object = objectOf(holder);
  const old = view.before.state.objects[holder.key];
  const moved = old && old.address !== object.address;
  const box = object.kind === "box";
  const changed = !freed && !open && !moved && hasChanged(view, holder);
  const badges = freed
    ? [badge("freed", true)]
    : [
        box && badge("box"),
        object.pinned && badge("pinned"),
        object.lost && badge("no path", old && !old.lost),
        object.fresh && !object.lost && badge("new", true),
        changed && badge("◆", true),
      ];
  const library = !object.own && object.kind === "object";
  const style = classes({
    box,
    library,
    lost: object.lost,
    freed,
    fresh: object.fresh || moved || freed || changed,
  });
  const detail = open && object.kind !== "string" ? undefined : summary(view, object);
  return html(
    `div.card${style}`,
    { "data-address": object.address },
    title(view, holder, open, { badges, detail, place: digits(object.address), isGone: freed }),
    moved && html("p.note.moved", {}, `↑ moved from ${hex(old.address)}`),
    ...(open ? drawFields(view, holder) : []),
  );
}

/** @param {View} view */
export function drawHeap(view) {
  const { shown, open } = chooseObjects(view);
  const freed = new Set(
    present((view.step.freed ?? []).map((key) => view.before.byKey.get(key))).filter(
      (holder) => objectOf(holder).direct || objectOf(holder).own,
    ),
  );
  // Sliding keeps the order, so the addresses from before the step put the freed among the living.
  /** @param {Holder} holder */
  const order = (holder) =>
    view.before.state.objects[holder.key]?.address ??
    (freed.size ? 2 ** 32 : 0) + objectOf(holder).address;
  const holders = [...shown, ...freed].sort((a, b) => order(a) - order(b));

  const parts = present([view.step.collections > 0 && drawCompaction(view, holders)]);
  let heading = "";
  for (const holder of holders) {
    const living = holders.slice(holders.indexOf(holder)).find((other) => !freed.has(other));
    const { large, generation } = objectOf(living ?? holder);
    const name = large ? "Large objects" : `Generation ${generation}`;
    if (living && name !== heading) parts.push(html("h3", {}, (heading = name)));
    parts.push(drawObject(view, holder, open.has(holder), freed.has(holder)));
  }
  if (!holders.length) parts.push(note("The program has no objects of its own."));
  if (view.state.more_objects)
    parts.push(note("The variables lead to more objects, which were not recorded."));
  const links = [...shown].flatMap((holder) =>
    open.has(holder) || (objectOf(holder).lost && !objectOf(holder).own)
      ? []
      : linksThrough(view, holder, shown),
  );
  return { parts, links, typeAddresses: [...open].map((holder) => objectOf(holder).type_object) };
}
