// Programs that are not lessons, and windows on long ones.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  cardAt,
  isAtEnd,
  program,
  row,
  runThrough,
  sourceFile,
  tenpin,
  textOf,
  textsOf,
  valueOf,
  withPage,
} from "./harness.js";
import { layoutFaults } from "./reader.js";

test("strings and source are shown as typed", () =>
  withPage([program("markup")], async (page) => {
    await runThrough(page, "WriteLine");
    assert.equal(
      await textOf(page, `${cardAt(await valueOf(page, "text"))} .detail`),
      '"</script><b>"',
    );
    assert.equal(await textOf(page, "#output"), "</script><b><!-- &amp; é😀\n");
    const source = readFileSync(program("markup"), "utf8");
    assert.deepEqual(await textsOf(page, ".line code"), source.trimEnd().split("\n"));
    assert.equal(await page.locator("#source b, #source img, #output b, .detail b").count(), 0);
  }));

test("source saved by a Windows editor reads like any other", async () => {
  const lines = ["class P {", "\tstatic void Main() {", '\t\tstring s = "é";', "\t}", "}"];
  for (const encoding of ["utf8", "utf16le"])
    await withPage(
      [sourceFile(Buffer.from(`\ufeff${lines.join("\r\n")}`, encoding))],
      async (page) => {
        await runThrough(page, "string s");
        assert.deepEqual(await textsOf(page, ".line code"), lines);
        assert.deepEqual(await textsOf(page, "#heap .detail"), ['"é"']);
      },
    );
});

test("a library object is folded until it is opened", () =>
  withPage([program("containers")], async (page) => {
    await runThrough(page, "GC.KeepAlive");
    const names = () => textsOf(page, "#heap .title b");
    assert.deepEqual(
      (await names()).filter((name) => name !== "string"),
      ["ArrayList", "int", "int", "Dictionary<string, Person>", "Person", "byte[]"],
    );
    assert.deepEqual(await page.evaluate(layoutFaults), []);
    const list = cardAt(await valueOf(page, "list"));
    await page.click(`${list} .title`);
    assert.equal(await valueOf(page, "_size", list), "2");
    assert.equal(await valueOf(page, "length", cardAt(await valueOf(page, "_items", list))), "4");
    assert.match(await textOf(page, `${cardAt(await valueOf(page, "pinned"))} .title`), /pinned/);
  }));

test("each thread has its own stack", () =>
  withPage([program("threads")], async (page, { stats }) => {
    for (let worker = 0; worker < 2; worker++) await runThrough(page, "total += share");
    assert.deepEqual((await textsOf(page, `${row("share")} .value span`)).sort(), ["1", "10"]);
    assert.equal(await page.locator("#stack h3").count(), 3);
    assert.match(
      (await textsOf(page, "#stack h3"))[0],
      /^Thread 1 waits for the end of thread \d$/,
    );
    assert.equal(await valueOf(page, "total", "#types"), "11");
    assert.deepEqual(stats, tenpin(["run", program("threads")]));
  }));

test("a deep stack says how many frames it leaves out", () =>
  withPage([program("recursion"), "--steps", "250-260"], async (page) => {
    assert.match(
      await textOf(page, "#omissions"),
      /before step 250 are left out.*stops after step 260/,
    );
    await page.keyboard.press("End");
    const [, hidden] = (await textOf(page, "#stack > .note")).match(/(\d+) frames not recorded/);
    const depth = Number(hidden) + (await page.locator("#stack .card").count());
    const n = Number((await textsOf(page, `${row("n")} .value span`)).at(-1));
    assert.equal(depth, 1 + (200 - n + 1));
  }));

test("--method records each call, and marks what lies between", () =>
  withPage(["examples/boxing.cs", "--method", "Box"], async (page) => {
    assert.match(await textOf(page, "#omissions"), /Only what runs inside Box/);
    assert.match(await textOf(page, "#caption"), /Not recorded/);
    assert.equal(await valueOf(page, "value"), "0");
    for (let call = 0; call < 2; call++) await runThrough(page, "object box");
    assert.equal(await valueOf(page, "value", cardAt(await valueOf(page, "box"))), `${0x12345678}`);
  }));

test("an unhandled exception ends the page with its message", () =>
  withPage(
    [sourceFile('class P { static void Main() {\nthrow new System.Exception("<i>");\n} }')],
    async (page) => {
      await runThrough(page, "throw");
      assert.match(await textOf(page, "#caption"), /Exception is thrown/);
      await page.keyboard.press("End");
      assert.match(await textOf(page, "#caption"), /ends, with status 1/);
      assert.match(await textOf(page, "#output"), /System.Exception: <i>/);
    },
    { status: 1 },
  ));

test("a small board shows pages in swap, and their values", () =>
  withPage([program("swapping"), "--ram", "256K"], async (page, { stats }) => {
    await runThrough(page, "return");
    await page.click(row("[0]", cardAt(await valueOf(page, "first"))));
    assert.match(await textOf(page, "#subject"), /holds 42/);
    assert.match(await textOf(page, "#hardware"), /The page is in swap/);
    await page.keyboard.press("3");
    const [, chips, swap] = (await textOf(page, "#subject")).match(/(\d+) in chips(\d+) in swap/);
    assert.ok(
      chips > 50 && chips < 64 && swap > 50 && swap <= stats.paging.swap_outs,
      `${chips} ${swap}`,
    );
  }));

test("a page of 10,000 steps is under 20MB, and its last step is right", () =>
  withPage([program("long"), "--steps", "10000"], async (page, { stats, bytes }) => {
    assert.ok(bytes < 20e6);
    assert.equal(stats.cycles, tenpin(["run", program("long")]).cycles);
    assert.match(
      await textOf(page, "#omissions"),
      new RegExp(`after step 10000.*went on to cycle ${stats.cycles}`),
    );
    await page.keyboard.press("End");
    assert.equal(await textOf(page, "#link"), "Step 10,000 of 10,000");
    while (!(await textOf(page, ".line.current")).includes("sum +="))
      await page.keyboard.press("ArrowLeft");
    const i = Number(await valueOf(page, "i"));
    assert.ok(i > 1000);
    assert.equal(Number(await valueOf(page, "sum")), (i * (i + 1)) / 2);
  }));

test("a page holds 100,000 steps", () => {
  const source = sourceFile("class P { static void Main() {\nint n = 0;\nfor (;;)\nn++;\n} }");
  return withPage(
    [source, "--max-cycles=10M", "--steps=100000"],
    async (page) => {
      await page.keyboard.press("End");
      assert.equal(await textOf(page, "#link"), "Step 100,000 of 100,000");
      assert.ok(Number(await valueOf(page, "n")) > 30000);
    },
    { status: 124 },
  );
});

test("a source of over 2MB has its steps, but not its lines", async () => {
  const code = "class P { static void Main() { int n = 7; } }";
  for (const over of [0, 1])
    await withPage([sourceFile(code.padEnd(2 * 2 ** 20 + over))], async (page) => {
      await page.keyboard.press("ArrowRight");
      assert.match(await textOf(page, "#source"), over ? /is over 2MB/ : /int n = 7/);
      assert.match(await textOf(page, "#caption"), /Line 1, in P.Main/);
    });
});

test("a source may have more lines than a call can have arguments", () =>
  withPage(
    [sourceFile(`class P { static void Main() { int n = 7; }${"\n".repeat(130000)}}`)],
    async (page) =>
      assert.equal(await page.evaluate(() => document.querySelectorAll(".line").length), 130001),
  ));

test("a method whose body is an expression has its steps", () =>
  withPage(
    [
      sourceFile(
        "class P {\nstatic int Sum(int n) => n == 0 ? 0 : n + Sum(n - 1);\nstatic void Main() { Sum(2); } }",
      ),
    ],
    async (page) => {
      while (!(await textOf(page, "#caption")).includes("returns")) {
        assert.ok(!(await isAtEnd(page)));
        await page.keyboard.press("ArrowRight");
      }
      await page.keyboard.press("ArrowLeft");
      assert.equal(await page.locator(".line").count(), 3);
      assert.deepEqual(await textsOf(page, `${row("n")} .value span`), ["2", "1", "0"]);
    },
  ));
