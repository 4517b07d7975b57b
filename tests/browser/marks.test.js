// A mark can be checked from the page that gives it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { column, scratch, texts, visit, writeClass } from "./visit.js";

const CONFIG = `reject = ["a/Deliverables/3/3.1/input2.json"]
[marks]
per-pair = 0.07
pairs-max = 0.1
driver = 0.2
[teams.b]
adjustment = -0.1
reason = "a day late"`;

before(() => {
  const team = (input) => ({ script: "cat", input, output: input });
  writeClass("class", { a: team(1), b: team(9) });
  const more = { 2: "2", 3: "1", 4: "[", 5: "5", 6: "6" };
  for (const [number, text] of Object.entries(more)) {
    for (const half of ["input", "output"])
      fs.writeFileSync(scratch(`class/a/Deliverables/3/3.1/${half}${number}.json`), text);
  }
  fs.writeFileSync(scratch("testfest.toml"), CONFIG);
  testfest(["fest", "class", "--out", "out"], 0, scratch());
});

test("feedback says what every case earned, and why", () =>
  visit("out/teams/a/feedback.html", async (page) => {
    assert.deepEqual(await column(page, "earnings", 2), [
      "0.07",
      "0.00",
      "0.00",
      "0.00",
      "0.03",
      "0.00",
    ]);
    const reasons = [
      /is valid/,
      /Staff rejected/,
      /repeats/,
      /an error/,
      /at most 0\.1 /,
      /at most/,
    ];
    for (const [at, text] of (await column(page, "earnings", 3)).entries())
      assert.match(text, reasons[at]);
  }));

test("the ranking shows the parts of a score", () =>
  visit("out/index.html", async (page) => {
    assert.deepEqual((await texts(page, "#teams th")).slice(2, 6), [
      "Score",
      "Tests",
      "Driver",
      "Adjustment",
    ]);
    const row = await texts(page, "#teams tbody tr:last-child td");
    assert.deepEqual(
      [...row.slice(1, 8), row.at(-1)],
      ["b", "0.17", "0.07", "0.20", "-0.10", "4/4", "1/1", "a day late"],
    );
  }));

test("the ranking and the spreadsheet explain a test mark", () =>
  visit("out/index.html", async (page) => {
    // Of a's six cases, one has an error and staff rejected one.
    const note = "tests: 1 invalid, 1 past the maximum, 1 rejected, 1 repeated";
    const cells = await texts(page, "#teams tbody tr:first-child td");
    assert.deepEqual([cells[7], cells.at(-1)], ["4/6", note]);
    const row = fs.readFileSync(scratch("out/grades.csv"), "utf8").split("\n")[1];
    assert.match(row, RegExp(`^"a",.*"",4,4,4,.*"${note}"$`));
  }));

test("no file shows a float's rounding error", () => {
  for (const file of ["index.html", "teams/a/feedback.html", "teams/a/results.json", "grades.csv"])
    assert.doesNotMatch(fs.readFileSync(scratch("out", file), "utf8"), /\.\d*(0{9}|9{9})/);
});
