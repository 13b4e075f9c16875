// Numbers and names as the page spells them.

export const PAGE_BYTES = 4096;
export const CHIP_BYTES = 1024;

/** @param {number} value */
export const digits = (value, count = 8) => value.toString(16).padStart(count, "0");

/** @param {number} value */
export const hex = (value, count = 8) => `0x${digits(value, count)}`;

const GROUPED = new Intl.NumberFormat("en-US");

/** @param {number} value */
export const grouped = (value) => GROUPED.format(value);

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const unit = [" bytes", "KB", "MB", "GB"][power];
  return `${Number((bytes / 1024 ** power).toFixed(1))}${unit}`;
}

/**
 * A type or a method without the library's namespaces.
 * @param {string} name
 */
export const brief = (name) =>
  name.replace(
    /\bSystem\.(?:(?:Collections|Generic|Concurrent|Threading|Tasks|Text|IO|Linq|Numerics|Reflection|Globalization|Runtime|CompilerServices|InteropServices)\.)*/g,
    "",
  );

/**
 * A method without the type that declares it.
 * @param {string} method
 */
export const withoutOwner = (method) => brief(method).replace(/^[^(]*?\.(?=\.?[^.(]*\()/, "");

/** @param {string} method */
export const withoutParameters = (method) => method.replace(/\(.*/, "");

/**
 * A word's bytes as they lie in memory.
 * @param {number} word
 */
export const wordBytes = (word) =>
  [0, 8, 16, 24].map((shift) => digits((word >>> shift) & 255, 2)).join("");

/**
 * Which cell of which chip holds a physical address.
 * @param {number} lanes
 * @param {number} paddr
 */
export const cellPlace = (lanes, paddr) => ({
  chip: Math.floor(paddr / (CHIP_BYTES * lanes)) * lanes + (paddr % lanes),
  a: Math.floor(paddr / lanes) % CHIP_BYTES,
});
