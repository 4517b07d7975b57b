// Finding one's way about a large class.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { enlarge, testfest } from "./support.js";
import { column, dialogText, scratch, texts, visit } from "./visit.js";

before(() => {
  testfest(["fest", "suites/example-class", "--out", scratch("example")]);
  const report = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
  fs.writeFileSync(scratch("big.json"), JSON.stringify(enlarge(report, 60, 3)));
  testfest(["merge", scratch("big.json"), "--html", scratch("big.html")]);
});

test("words narrow one another, and Enter opens a lone match", () =>
  visit("big.html", async (page) => {
    const filter = page.getByLabel("Filter");
    await filter.fill("team4 input3");
    await filter.press("Enter");
    assert.match(await dialogText(page), /^class\/team4\/\S+input3\.json/);
    await page.keyboard.press("Escape");
    await filter.fill("team42");
    await filter.press("Enter");
    assert.match(await dialogText(page), /^team42\n/);
  }));

test("a verdict finds the failures that have it", () =>
  visit("example/index.html", async (page) => {
    const { results } = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
    const crashed = results
      .filter(({ verdict }) => verdict === "crash")
      .map((result) => result.case);
    await page.getByLabel("Filter").fill("crash");
    assert.deepEqual((await column(page, "cases", 1)).sort(), crashed.sort());
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), ["echo"]);
    assert.deepEqual(await column(page, "teams", 2), ["echo"]);
  }));
