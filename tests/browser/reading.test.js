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
    crashes: { script: CRASH, input: [1], output: [1] },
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
