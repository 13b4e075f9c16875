// Stepping, links, the keyboard and the themes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lesson, program, row, runThrough, textOf, textsOf, valueOf, withPage } from "./harness.js";

const currentLine = (page) => textOf(page, ".line.current code");
const figure = (page) => page.locator(".column").allTextContents();

test("over runs a line with its calls, and out finishes a method", () =>
  withPage([program("recursion")], async (page) => {
    await runThrough(page, "int calls = 0");
    const start = await textOf(page, "#link");
    await page.keyboard.press("Shift+ArrowRight");
    assert.deepEqual([await valueOf(page, "small"), await valueOf(page, "calls")], ["24", "4"]);
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press("Shift+ArrowLeft");
    assert.equal(await textOf(page, "#link"), start);
    for (let call = 0; call < 3; call++) await runThrough(page, "calls++");
    assert.deepEqual(await textsOf(page, `${row("n")} .value span`), ["4", "3", "2"]);
    await page.click("#out");
    assert.deepEqual(await textsOf(page, `${row("n")} .value span`), ["4", "3"]);
    assert.match(await textOf(page, "#caption"), /goes on.*Factorial\(int, ref int\) returns/);
  }));

test("a step looks the same by key, by slider and by link", () =>
  withPage([program("recursion")], async (page, { url }) => {
    for (let step = 0; step < 40; step++) await page.keyboard.press("ArrowRight");
    const expected = await figure(page);
    const link = await page.getAttribute("#link", "href");
    await page.waitForURL(url + link);
    await page.keyboard.press("End");
    assert.notDeepEqual(await figure(page), expected);
    await page.locator("#slider").fill("41");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await figure(page), expected);
    await page.goto("about:blank");
    await page.goto(url + link);
    await page.waitForSelector("#caption b");
    assert.deepEqual(await figure(page), expected);
    await page.locator(".line", { hasText: "WriteLine" }).locator(".stop").click();
    assert.match(await currentLine(page), /WriteLine/);
  }));

test("the keyboard alone reaches a value, a transfer and a phase", () =>
  withPage([lesson("class_and_struct")], async (page) => {
    await runThrough(page, "b.Balance = 50");
    const focused = () => page.evaluate(() => document.activeElement.closest(".column")?.id);
    for (let presses = 0; (await focused()) !== "heap"; presses++) {
      assert.ok(presses < 20);
      await page.keyboard.press("Tab");
    }
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"])
      await page.keyboard.press(key);
    assert.match(await textOf(page, "#subject"), /^Account.Balance holds 50 in 4 bytes/);
    assert.match(await textOf(page, ".verdict"), /hit, for this step's write/);
    await page.keyboard.press("ArrowLeft");
    assert.match(await textOf(page, "#subject"), /^Account.Balance holds 0/);
    assert.equal(await focused(), "heap");
    for (const key of ["ArrowRight", "[", "]", "."]) await page.keyboard.press(key);
    assert.match(await textOf(page, ".chip .doing"), /WR has fallen/);
    assert.deepEqual((await textsOf(page, ".timing text")).slice(0, 4), ["0", "40", "80", "120"]);
  }));

test("text stands out from its ground in both themes", () =>
  withPage([lesson("boxing")], async (page) => {
    await runThrough(page, "object box = p");
    const leastContrast = () =>
      page.evaluate(() => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
        const luminance = (colours) => {
          for (const colour of colours) {
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
          }
          const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(
            (c) => ((c / 255 + 0.055) / 1.055) ** 2.4,
          );
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        const grounds = (element) =>
          element
            ? [...grounds(element.parentElement), getComputedStyle(element).backgroundColor]
            : [];
        const ratios = [...document.querySelectorAll("main :not(svg *), footer :not(svg *)")]
          .filter((element) => [...element.childNodes].some((node) => node.nodeValue?.trim()))
          .map(
            (element) => luminance([getComputedStyle(element).color]) / luminance(grounds(element)),
          );
        return {
          isDark: ratios[0] > 1,
          least: Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio))),
        };
      });
    for (const isDark of [false, true]) {
      const found = await leastContrast();
      assert.equal(found.isDark, isDark);
      assert.ok(found.least >= 4.5, `${found.least}`);
      await page.keyboard.press("t");
    }
  }));
