// Frames, objects and type objects in one form: a holder of rows, each of which is one value.

/** @import { Frame, HeapObject, State, Transfer, TypeObject, Value, View } from "page/model.js" */
import { present } from "page/dom.js";
import { brief, hex, withoutOwner, withoutParameters, wordBytes } from "page/format.js";

/**
 * @typedef {object} Row
 * @property {string} key the same from step to step, within its holder
 * @property {string} path its name, after those of the structs that it lies in
 * @property {Value} value
 * @property {number} depth
 * @property {"data" | "overhead" | "type" | "slot" | "inherited"} role
 */

/**
 * @typedef {object} Holder
 * @property {string} key the same from step to step
 * @property {string} name
 * @property {Frame | HeapObject | TypeObject} source
 * @property {Row[]} rows
 */

/**
 * A value's row, followed by those of its fields.
 * @param {Value} value
 * @param {Row["role"]} role
 * @param {string} key
 * @returns {Row[]}
 */
function rowsOf(value, role, key, path = value.name, depth = 0) {
  const inner = (value.fields ?? []).flatMap((field, index) =>
    rowsOf(field, role, `${key}.${index}`, `${path}.${field.name}`, depth + 1),
  );
  return [{ key, path, value, depth, role }, ...inner];
}

/**
 * @param {string} name
 * @param {number} address
 * @param {number} content
 * @param {string} text
 * @returns {Value}
 */
const word = (name, address, content, text) => ({
  name,
  address,
  size: 4,
  kind: "primitive",
  text,
  bytes: wordBytes(content),
  target: content,
});

/**
 * Without its type or its parameters.
 * @param {string} method
 */
const methodName = (method) => withoutParameters(withoutOwner(method));

/** @param {Frame} frame */
function frameRows(frame) {
  const { text, target = 0 } = frame.return_address;
  const type = `to ${text.match(/line \d+$/)?.[0] ?? methodName(text).replace(/^the /, "")}`;
  const links = [
    { ...frame.return_address, name: "return", type, text: hex(target) },
    { ...frame.saved_frame, type: undefined },
  ];
  return [...frame.arguments, ...links, ...(frame.locals ?? [])]
    .sort((a, b) => (b.address ?? 0) - (a.address ?? 0))
    .flatMap((value) =>
      rowsOf(value, links.includes(value) ? "overhead" : "data", `${value.address}`),
    );
}

/** @param {HeapObject} object */
function objectRows(object) {
  const { address, characters, preview = "", length } = object;
  /** @type {Value[]} */
  const values = present([length, ...(object.fields ?? [])]);
  if (characters)
    values.push({
      name: "characters",
      address: address + 8,
      size: characters.length / 2,
      kind: "primitive",
      text: preview,
      bytes: characters,
    });
  return [
    ...rowsOf({ ...object.header, type: undefined }, "overhead", "header"),
    ...rowsOf(
      {
        ...object.type_pointer,
        type: undefined,
        text: hex(object.type_object),
        target: object.type_object,
      },
      "type",
      "type",
    ),
    ...values.flatMap((value, index) => rowsOf(value, "data", `${index}`)),
  ];
}

/** @param {TypeObject} type */
function typeRows(type) {
  const base = word("base", type.address, type.base ?? 0, brief(type.bases[0] ?? "none"));
  const slots = type.slots.flatMap((slot, index) => {
    const name = withoutOwner(slot.method);
    const value = word(name, slot.address, slot.value, slot.compiled ? hex(slot.value) : "stub");
    if (slot.inherited) value.type = brief(slot.declared_by);
    else if (slot.virtual) value.type = slot.overrides ? "override" : "virtual";
    return rowsOf(value, slot.inherited ? "inherited" : "slot", `slot${index}`, `slot of ${name}`);
  });
  const statics = (type.statics ?? []).flatMap((value, index) =>
    rowsOf(value, "data", `static${index}`),
  );
  return [...rowsOf(base, "type", "base"), ...slots, ...statics];
}

/** @type {WeakMap<object, Holder>} */
const made = new WeakMap();

/**
 * @template {Holder["source"]} T
 * @param {string} key
 * @param {string} name
 * @param {T} source
 * @param {(source: T) => Row[]} listRows
 */
function holderOf(key, name, source, listRows) {
  const holder = made.get(source) ?? { key, name: brief(name), source, rows: listRows(source) };
  made.set(source, holder);
  return holder;
}

/** @param {Frame} frame */
export const frameKey = (frame) => `frame ${frame.frame_pointer} ${frame.method}`;

/** @param {number} address */
export const typeKey = (address) => `type ${address}`;

/** @param {State} state */
export const threadsWithFrames = (state) =>
  Object.values(state.threads).filter((thread) => Object.keys(thread.frames).length);

export class Holders {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    const frames = Object.values(state.threads).flatMap((thread) => Object.values(thread.frames));
    const objects = Object.entries(state.objects);
    this.frames = frames.map((frame) => holderOf(frameKey(frame), frame.method, frame, frameRows));
    this.objects = objects.map(([key, object]) => holderOf(key, object.type, object, objectRows));
    this.types = Object.values(state.types).map((type) =>
      holderOf(typeKey(type.address), type.name, type, typeRows),
    );
    this.all = [...this.frames, ...this.objects, ...this.types];
    this.byKey = new Map(this.all.map((holder) => [holder.key, holder]));
    this.objectKeys = new Map(objects.map(([key, object]) => [object.address, key]));
  }

  /** @param {string} key of a holder that exists */
  get(key) {
    return /** @type {Holder} */ (this.byKey.get(key));
  }

  /**
   * The innermost value that an address lies within.
   * @param {number} address
   */
  at(address) {
    for (const holder of this.all) {
      const { source } = holder;
      // A type's reference statics lie elsewhere, so only frames and objects can be passed over.
      if (
        "start" in source &&
        (address < source.start ||
          address >= ("end" in source ? source.end : source.start + source.size))
      )
        continue;
      const row = holder.rows.findLast(({ value }) => covers(value, address));
      if (row) return { holder, row };
    }
    return undefined;
  }
}

/**
 * @param {Value} value
 * @param {number | undefined} address
 */
export const covers = (value, address = -1) =>
  value.address !== undefined && address >= value.address && address < value.address + value.size;

/**
 * The same row before the step, if the step changed its bytes.
 * @param {View} view
 * @param {Holder} holder
 * @param {number} index of the row
 */
export function formerly(view, holder, index) {
  const row = holder.rows[index];
  const old = view.before.byKey.get(holder.key)?.rows[index];
  return old?.key === row.key &&
    old.value.bytes !== undefined &&
    old.value.bytes !== row.value.bytes
    ? old
    : undefined;
}

/**
 * @param {View} view
 * @param {Holder} holder
 */
export const hasChanged = (view, holder) =>
  view.before.byKey.get(holder.key) !== holder &&
  holder.rows.some((_, index) => formerly(view, holder, index));

/**
 * Such as "count, in Main" or "Point.X".
 * @param {{holder: Holder, row: Row}} place
 */
export function describe({ holder, row }) {
  if ("frame_pointer" in holder.source)
    return `${row.path === "return" && row.role === "overhead" ? "return address" : row.path}, in ${methodName(holder.name)}`;
  const owner = holder.source.kind === "box" ? `boxed ${holder.name}` : holder.name;
  if (row.role !== "data") return `${row.path}, in ${owner}`;
  return row.path.startsWith("[")
    ? owner.replace(/\[,*\]$/, "") + row.path
    : `${owner}.${row.path}`;
}

/**
 * The value that a transfer read or wrote, which may be in a frame that has since returned.
 * @param {View} view
 * @param {Transfer} transfer
 */
export function touchedBy(view, { vaddr, origin, cause, write }) {
  if (vaddr === undefined) return undefined;
  // The library's frames come and go within a step, and a collection puts other objects in place.
  if (origin === "stack" && cause !== "program") return undefined;
  if (!["stack", "type", "static"].includes(origin) && view.step.collections) return undefined;
  // Where one frame has taken another's place, the old one was read and the new one written.
  const [first, second] =
    origin === "stack" && !write ? [view.before, view.now] : [view.now, view.before];
  return first.at(vaddr) ?? second.at(vaddr);
}
