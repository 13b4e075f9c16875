// Each lesson's page agrees with the trace at every step, and shows what the lesson teaches.

import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "./audit.js";
import {
  cardAt,
  lesson,
  row,
  runThrough,
  tenpin,
  textOf,
  textsOf,
  valueOf,
  withPage,
} from "./harness.js";

const purposes = (page) => textsOf(page, "button.transfer:not(.aside) > :last-child");
const operations = async (page) =>
  (await textsOf(page, "button.transfer:not(.aside) > :nth-child(2)")).join("");
const typeCard = (name) => `#types .card:has(.title b:text-is("${name}"))`;

const WINDOWS = {
  class_and_struct: {},
  type_objects: { viewport: { width: 1920, height: 1080 } },
  boxing: { colorScheme: "dark" },
  collection: {},
};

for (const [name, options] of Object.entries(WINDOWS))
  test(`${name} agrees with the trace, and with run`, () =>
    withPage(
      [lesson(name)],
      async (page, { stats, bytes }) => {
        const counts = await audit(page, [lesson(name)]);
        const run = tenpin(["run", lesson(name)]);
        assert.deepEqual(stats, run);
        assert.equal(counts.cycles, run.cycles);
        assert.equal(await textOf(page, "#output"), run.output);
        assert.ok(
          counts.steps > 15 &&
            counts.values > 200 &&
            counts.translations > 30 &&
            counts.chips > 100,
          JSON.stringify(counts),
        );
        assert.ok(bytes < 1e6);
      },
      options,
    ));

test("a class variable copies one word, and a struct all its fields", () =>
  withPage([lesson("class_and_struct")], async (page) => {
    await runThrough(page, "Account b = a");
    assert.deepEqual(await purposes(page), ["a, in Main", "b, in Main"]);
    assert.deepEqual(await textsOf(page, ".changed .name"), ["bAccount"]);
    assert.equal(await valueOf(page, "b"), await valueOf(page, "a"));
    await runThrough(page, "b.Balance = 50");
    assert.equal(await valueOf(page, "Balance", cardAt(await valueOf(page, "a"))), "50");
    await runThrough(page, "Point q = p");
    assert.equal([...(await operations(page))].sort().join(""), "RRRWWW");
    await runThrough(page, "q.X = 2");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(
      (await textsOf(page, "#il b")).filter((opcode) => opcode !== "nop"),
      ["ldloc.2", "call"],
    );
    await runThrough(page, "copy.X = 99");
    assert.deepEqual([await valueOf(page, "copy.X"), await valueOf(page, "p.X")], ["99", "1"]);
    await runThrough(page, "origin = q");
    assert.equal(await valueOf(page, "origin.X", typeCard("Program")), "2");
    await runThrough(page, "b.Balance = 0");
    assert.match(await textOf(page, "#caption"), /NullReferenceException is thrown.*page fault/);
    assert.deepEqual(await textsOf(page, "#heap .title b"), [
      "Account",
      "Ship",
      "NullReferenceException",
    ]);
  }));

test("instances share a type object, whose slot the first call patches", () =>
  withPage([lesson("type_objects")], async (page) => {
    await runThrough(page, "Animal dog");
    assert.equal(await page.locator(typeCard("Bird")).count(), 0);
    await runThrough(page, "Animal hen");
    const typeOf = async (name) =>
      Number(await valueOf(page, "type pointer", cardAt(await valueOf(page, name))));
    const address = async (name) => Number(await page.getAttribute(typeCard(name), "data-address"));
    assert.deepEqual(
      [await typeOf("cat"), await typeOf("dog"), await typeOf("hen")],
      [await address("Animal"), await address("Animal"), await address("Bird")],
    );
    assert.equal(await valueOf(page, "base", typeCard("Bird")), "Animal");
    assert.equal(await valueOf(page, "slot of Legs()", typeCard("Bird")), "stub");
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await textsOf(page, "#types .changed .name"), ["Legs()override"]);
    assert.ok((await purposes(page)).includes("slot of Legs(), in Bird"));
    assert.equal(await valueOf(page, "slot of Legs()", typeCard("Animal")), "stub");
  }));

test("a box is a header and a copy, which later writes miss", () =>
  withPage([lesson("boxing")], async (page) => {
    await runThrough(page, "object box = p");
    const box = cardAt(await valueOf(page, "box"));
    assert.deepEqual(await textsOf(page, `${box}.box .badge`), ["box", "new"]);
    assert.deepEqual(
      (await purposes(page)).filter((text) => text.includes("boxed")),
      [
        "header, in boxed Point",
        "type pointer, in boxed Point",
        "boxed Point.value.X",
        "boxed Point.value.Y",
      ],
    );
    assert.ok((await textsOf(page, "#il b")).includes("box"));
    assert.match(await textOf(page, "#caption"), /It allocates 1 box\./);
    await runThrough(page, "p.X = 9");
    assert.deepEqual([await valueOf(page, "p.X"), await valueOf(page, "value.X", box)], ["9", "1"]);
    await runThrough(page, "Point q");
    assert.equal(await page.locator(".card.box").count(), 4);
    assert.equal(await valueOf(page, "value", cardAt(await valueOf(page, "kept"))), "7");
  }));

test("a collection frees the lost and slides the rest down", () =>
  withPage([lesson("collection")], async (page) => {
    await runThrough(page, "ring.Next = ring");
    const [lost, head] = [await valueOf(page, "lost"), await valueOf(page, "head")];
    await runThrough(page, "ring = null");
    assert.deepEqual(await textsOf(page, ".card.lost .detail"), ["1", "3"]);
    await page.keyboard.press("c");
    assert.deepEqual(await textsOf(page, ".card.freed .detail"), ["1", "3"]);
    assert.ok(Number(await valueOf(page, "head")) <= Number(lost));
    assert.equal(await page.locator(`${row("head")}.changed`).count(), 1);
    assert.equal(
      await textOf(page, `${cardAt(await valueOf(page, "head"))} .moved`),
      `↑ moved from ${head}`,
    );
    assert.deepEqual(await textsOf(page, "#heap h3"), ["Generation 1"]);
    await page.keyboard.press("c");
    assert.deepEqual(await textsOf(page, "#heap h3"), ["Generation 2", "Generation 1"]);
    assert.equal(await page.locator(".card.freed").count(), 0);
  }));

test("one lane puts a word in four cells of one chip", () => {
  const words = ["examples/boxing.cs", "--lanes", "1"];
  return withPage(words, async (page) => assert.ok((await audit(page, words, 1)).chips > 100));
});
