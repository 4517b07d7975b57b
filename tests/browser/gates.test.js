// A run with known failures or a baseline: its page opens on what made it fail.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { column, scratch, texts, visit, writeFiles } from "./visit.js";

/** Under `cat`, the cases with these numbers fail. */
function cases(count, fails) {
  const row = (_, at) => ({ name: `n${at + 1}`, input: 1, expect: fails(at + 1) ? 2 : 1 });
  return JSON.stringify(Array.from({ length: count }, row));
}

const listed = (count) => Array.from({ length: count }, (_, at) => `t.json#n${at + 1}\n`).join("");
const run = (status, ...flags) =>
  testfest(["run", "t.json", "--each", ".[]", "--driver", "cat", ...flags], status, scratch());

before(() => {
  writeFiles(".", {
    "t.json": cases(160, (n) => n <= 117 || n === 150),
    known: listed(117),
    more: listed(118),
  });
  run(1, "--known-failures", "known", "--html", "known.html");
  run(1, "--known-failures", "more", "--html", "stale.html");
  fs.writeFileSync(
    scratch("t.json"),
    cases(10, (n) => n === 1),
  );
  run(1, "--json", "main.json");
  fs.writeFileSync(
    scratch("t.json"),
    cases(160, (n) => [1, 9, 160].includes(n)),
  );
  run(1, "--baseline", "main.json", "--html", "baseline.html");
});

const firstNames = (page) =>
  texts(page, "section:first-of-type > div > div > details > summary .path");

test("one new failure comes before 117 known ones", () =>
  visit("known.html", async (page) => {
    assert.deepEqual(await texts(page, "main h2"), [
      "Unexpected failures: 1",
      "Expected failures: 117",
      "Cases",
    ]);
    assert.deepEqual(await firstNames(page), ["t.json#n150"]);
    assert.equal((await column(page, "cases", 1))[0], "t.json#n150");
  }));

test("a regression and a new case that fails come before 150 new cases", () =>
  visit("baseline.html", async (page) => {
    assert.deepEqual(await firstNames(page), ["t.json#n9", "t.json#n160"]);
    assert.deepEqual(await texts(page, "section:first-of-type .tag"), ["regression", "new"]);
    assert.match(
      await page.locator("h3:text('New cases: 150') + div").innerText(),
      /^t.json#n160 /,
    );
  }));

test("what fails the run is an error, not a warning", () =>
  visit("stale.html", async (page) => {
    assert.match(await page.locator("section").first().innerText(), /^Errors\s+t.json#n118 passes/);
  }));

test("a list's findings do not bury a new one", async () => {
  const pairs = [1, 2, 3].map((n) => [`pairs/input${n}.json`, "["]);
  writeFiles(".", { ...Object.fromEntries(pairs), broken: "pairs/input1.json\npairs/input2.json" });
  testfest(
    ["verify", "pairs", "--known-failures", "broken", "--html", "verify.html"],
    1,
    scratch(),
  );
  await visit("verify.html", async (page) => {
    assert.equal((await firstNames(page))[0], "pairs/input3.json");
  });
});

test("the filter finds known failures and regressions", async () => {
  const finds = (file, words, expected) =>
    visit(file, async (page) => {
      await page.getByLabel("Filter").fill(words);
      assert.match(await page.locator("#found").innerText(), expected);
    });
  await finds("known.html", "known", /finds 117 cases/);
  await finds("known.html", "known failures", /finds 117 cases/);
  await finds("known.html", "unexpected", /finds 1 case.*#n150/);
  await finds("baseline.html", "regression", /finds 1 case.*#n9/);
  await finds("baseline.html", "new mismatch", /finds 1 case.*#n160/);
});
