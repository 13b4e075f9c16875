// These run in the browser, and know the page only by what it draws.

/** The step's values and transfers. It chooses each value that is new, to see its translation. */
export function readStep() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const text = (selector, within = document) => within.querySelector(selector)?.textContent;
  const click = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`).click();
  const hex = (digits) => (digits ? parseInt(digits, 16) : undefined);

  const values = all(".row[data-address]").map((row) => ({
    key: row.dataset.key,
    name: row.dataset.name,
    address: Number(row.dataset.address),
    type: text(".name i", row),
    text: text(".value span", row),
  }));

  const seen = (window.seenValues ??= new Set());
  const translations = values
    .filter((value) => !seen.has(JSON.stringify(value)) && seen.add(JSON.stringify(value)))
    .map(({ key, address }) => {
      click(key);
      return {
        address,
        logical: hex(text('[data-stage="Logical address"] h3 code')),
        fields: all('[data-stage="Logical address"] .bits b').map((b) => Number(b.textContent)),
        physical: hex(text('[data-stage="Physical address"] h3 code')),
        entries: all(".entry").map((entry) => ({
          address: hex(text("small", entry).match(/0x\w+/)[0]),
          value: hex(text("code", entry)),
        })),
        cells: all("td[data-chip]").map((cell) => ({
          chip: Number(cell.dataset.chip),
          a: Number(cell.dataset.a),
          byte: hex(cell.textContent),
        })),
      };
    });

  const readChip = () => ({
    chip: Number(text(".chip .maker").match(/\d+$/)[0]),
    phase: all('[data-choices="phase"] button').findIndex(
      (button) => button.ariaPressed === "true",
    ),
    pins: Object.fromEntries(
      all(".chip .pin").map((pin) => [text(".print", pin), text(".level", pin)]),
    ),
  });
  document.querySelector('[data-tab="pins"]').click();
  const transfers = all("#transfers > *").map((item, index) => {
    if (item.dataset.skipped) return { skipped: Number(item.dataset.skipped) };
    const [cycle, op, vaddr, paddr, data] = [...item.children].map((cell) => cell.textContent);
    const cells = {
      cycle: Number(cycle),
      op,
      vaddr: hex(vaddr),
      paddr: hex(paddr),
      data: hex(data),
    };
    // The pins of all the program's own transfers, and of a sample of the rest.
    if (item.matches(".aside") && index % 8) return { cells, views: [] };
    click(item.dataset.key);
    const views = [readChip()];
    for (const choices of ["chip", "phase"]) {
      const buttons = all(`[data-choices="${choices}"] button`);
      if (Number(cycle) % 3) continue;
      buttons[(Number(cycle) / 3) % buttons.length].click();
      views.push(readChip());
    }
    return { cells, views };
  });

  const { from, to } = document.querySelector(".cost").dataset;
  return { from: Number(from), to: Number(to), values, translations, transfers };
}

/** Whatever overflows, crosses a card, or points at the wrong thing. */
export function layoutFaults() {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  for (const element of all("html, header, #tabs, #hardware, .stage, .row, .title"))
    if (
      element.scrollWidth > element.clientWidth + 1 ||
      (element.matches("html, #hardware, .stage") &&
        element.scrollHeight > element.clientHeight + 1)
    )
      faults.push(`${element.tagName}.${element.className} overflows`);

  const cards = all(".card").map(box);
  const points = (wire) =>
    Array.from({ length: Math.ceil(wire.getTotalLength() / 8) }, (_, index) =>
      wire.getPointAtLength(8 * index),
    );
  for (const { x, y } of all("#arrows .wire").flatMap(points))
    if (
      cards.some(
        (card) => x > card.left + 1 && x < card.right - 1 && y > card.top && y < card.bottom,
      )
    )
      faults.push(`an arrow crosses a card at ${x}, ${y}`);

  const isInSight = (element) => {
    const column = box(element.closest(".column"));
    return box(element).top >= column.top && box(element).bottom <= column.bottom;
  };
  const touches = (mark, element) =>
    box(mark).top < box(element).bottom &&
    box(mark).bottom > box(element).top &&
    box(mark).left < box(element).right + 8 &&
    box(mark).right > box(element).left - 8;
  for (const row of all(".row:not(.overhead)").filter(isInSight)) {
    const target = document.querySelector(
      `#heap .card[data-address="${Number(row.querySelector(".value span").textContent)}"]:not(.freed) .title`,
    );
    if (!target || !isInSight(target)) continue;
    const isJoined = all("#arrows > g").some(
      (net) =>
        [...net.querySelectorAll("circle")].some((dot) => touches(dot, row)) &&
        [...net.querySelectorAll(".tip")].some((tip) => touches(tip, target)),
    );
    if (!isJoined) faults.push(`no arrow leads from ${row.dataset.name} to its object`);
  }
  return faults;
}
