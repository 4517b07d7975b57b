// Nothing that a reader needs is cut off or garbled.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { cell, scratch, visit, writeClass } from "./visit.js";

const PHONE = { viewport: { width: 360, height: 740 } };
const CRASH = `{ seq -f 'debug %g' 300; echo 'TypeError: x is null'; seq -f '    at frame%g' 40
echo '${"a long sentence ".repeat(30)}ends here'; echo 'Node.js v20.20.2'; } >&2; exit 1`;

before(() => {
  const teams = {
    crashes: { script: CRASH, input: ["אב", "גד", 7, 8], output: [1] },
    echoes: { script: "cat", input: ["אב", "גד", 7], output: ["אב", "גד", 7] },
    漢字のチームです九: { script: "cat", input: [3], output: [3] },
  };
  testfest(["fest", writeClass("class", teams), "--out", scratch("out")]);
});

/** Checks a failure of one case as staff see it, and as the team does. */
async function onBothPages(check, options) {
  const asStaff = async (page) => {
    await cell(page, "crashes", "echoes").click();
    await check(page.locator("dialog"));
  };
  await visit("out/index.html", asStaff, options);
  await visit("out/teams/crashes/feedback.html", (page) => check(page.locator("main")), options);
}

test("long stderr shows its cause, and the rest on request", () =>
  onBothPages(async (view) => {
    assert.match(await view.innerText(), /│ TypeError: x is null/);
    assert.doesNotMatch(await view.innerText(), /debug 150\n/);
    await view.getByText("294 more lines").click();
    assert.match(await view.innerText(), /debug 150\n/);
  }));

test("sentences wrap on a phone", () =>
  onBothPages(async (view) => {
    assert.match(await view.innerText(), /sentence ends here/);
    const overflows = (all) => all.filter((pre) => pre.scrollWidth > pre.clientWidth).length;
    assert.equal(await view.locator("pre").evaluateAll(overflows), 0);
  }, PHONE));

/** Runs in the page: where each of these characters is first drawn within an element. */
function placesOf(element, characters) {
  return [...characters].map((character) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(character));
    const at = walker.currentNode.data.indexOf(character);
    const range = document.createRange();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    return range.getBoundingClientRect().toJSON();
  });
}

test("right-to-left text does not reorder the JSON around it", () =>
  onBothPages(async (view) => {
    const input = view.locator("pre", { hasText: "אב" }).first();
    await input.evaluate((pre) => pre.closest("details").toggleAttribute("open", true));
    const lefts = (await input.evaluate(placesOf, "באדג7")).map(({ left }) => left);
    assert.deepEqual(
      lefts,
      lefts.toSorted((a, b) => a - b),
    );
  }));

test("an upright column head in Japanese reads downwards", () =>
  visit("out/index.html", async (page) => {
    const head = page.locator("#heat.upright th[scope=col]", { hasText: "漢字" });
    const [first, last] = await head.evaluate(placesOf, "漢九");
    assert(first.top < last.top);
  }));
