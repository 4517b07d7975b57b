// A case's arguments, files and exit code, and what a driver took, on every page.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { button, column, dialogText, scratch, visit, writeFiles } from "./visit.js";

const ROW = {
  name: "count",
  args: ["-l", "my file"],
  files: { "my file": "held" },
  expect_exit: 3,
};
const CONFIG = `groups.basics = { cases = "*count", points = 50 }
[suite.s]
files = "t.json"
each = "."`;
const TEXT = /arguments\s+-l 'my file'\s+file my file\s+held\s+expected exit code\s+3/;

/** Writes the pages of a report whose one result took 1.5 s and 40 MiB. */
function withCost(command, status, ...flags) {
  testfest([...command, "--json", "report.json"], status, scratch());
  const report = JSON.parse(fs.readFileSync(scratch("report.json"), "utf8"));
  Object.assign(report.results[0], { seconds: 1.5, peak_bytes: 40 << 20 });
  fs.writeFileSync(scratch("report.json"), JSON.stringify(report));
  testfest(["merge", "report.json", ...flags], status, scratch());
}

before(() => {
  const run = "class/a/Deliverables/3/3.1/run";
  writeFiles(".", {
    "t.json": JSON.stringify(ROW),
    "testfest.toml": CONFIG,
    [run]: "#!/bin/sh\nexit 4",
  });
  withCost(["run", "--driver", run], 1, "--html", "run.html");
  withCost(["fest", "class", "--suite", "s"], 0, "--out", "out");
});

test("a run's page has them", () =>
  visit("run.html", async (page) => {
    const failure = await page.locator("section").first().innerText();
    assert.match(failure, /t.json#count 1.50 s, 40 MiB\n.*exit code: expected 3, got 4/);
    assert.match(failure, TEXT);
    assert.deepEqual(
      [await column(page, "cases", 5), await column(page, "cases", 6)],
      [["1.50 s"], ["40 MiB"]],
    );
  }));

test("the staff's page has them", () =>
  visit("out/index.html", async (page) => {
    assert.match(await page.locator("#teams").innerText(), /Slowest\s+Memory[^]*1.50 s\s+40 MiB/);
    await button(page.locator("#teams"), "a").click();
    assert.match(await dialogText(page), TEXT);
  }));

test("a team's page has them, with the group", () =>
  visit("out/teams/a/feedback.html", async (page) => {
    const text = await page.locator("main").innerText();
    assert.match(text, /one case took: 1.50 s, 40 MiB[^]*#count in basics, 1.50 s, 40 MiB/);
    assert.match(text, TEXT);
  }));
