import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import {
  button,
  column,
  dialogText,
  scratch,
  texts,
  visit,
  writeFiles,
  writeLibraries,
} from "./visit.js";

let libraries;
const run = (...args) => testfest(["run", ...args], 1, libraries);

before(() => {
  libraries = writeLibraries("libraries");
  run("--html", scratch("matrix.html"));
});

test("each driver has its pass rate, with must-reject cases counted apart", () =>
  visit("matrix.html", async (page) => {
    assert.deepEqual(await column(page, "rates", 1), ["strict", "sloppy", "absent"]);
    assert.deepEqual(await column(page, "rates", 2), ["80%", "40%", "did not start"]);
    assert.deepEqual(await column(page, "rates", 4), ["1/1", "0/1", ""]);
    assert.match((await column(page, "rates", 6))[0], /^\d+\.\d\d s$/);
  }));

test("the heat map has a row for each file, and leads to a diff", () =>
  visit("matrix.html", async (page) => {
    assert.deepEqual(await texts(page, "#heat th[scope=col]"), ["File", "sloppy", "strict"]);
    assert.deepEqual(await texts(page, "#heat td"), ["2/2", "2/2", "0/3", "2/3"]);
    await page.getByTitle("sloppy passed 0 of 3").click();
    assert.match(await dialogText(page), /- 1 │ "one two"\n +\+ 1 │ "one too"/);
  }));

test("cases that divide the drivers, that all fail and that are skipped are listed", () =>
  visit("matrix.html", async (page) => {
    const differing = ["words.json#bad must reject", "words.json#one two"];
    assert.deepEqual(await column(page, "differing", 1), differing);
    assert.deepEqual(await column(page, "failed-by-all", 1), ["words.json#nobody"]);
    assert.match(await page.locator("section").last().innerText(), /^1 case skipped[^]*#c$/);
    await button(page.locator("#differing"), differing[1]).click();
    assert.match(await dialogText(page), /passed by strict/);
  }));

test("outside a class, no page speaks of teams or authors", async () => {
  run("--driver", "sloppy", "--html", scratch("alone.html"));
  for (const file of ["matrix.html", "alone.html"]) {
    await visit(file, async (page) => {
      assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /team|author/i);
    });
  }
});

test("a baseline's changes are listed, regressions first", async () => {
  const folder = writeLibraries("changed");
  const run = ["run", "--driver", "sloppy", "--driver", "strict"];
  testfest([...run, "--json", scratch("main.json")], 1, folder);
  const config = scratch("changed/testfest.toml");
  fs.writeFileSync(config, fs.readFileSync(config, "utf8").replace("s/two/too/", "s/a/x/"));
  const flags = ["--baseline", "../main.json", "--html", scratch("changed.html")];
  testfest([...run, ...flags], 1, folder);
  await visit("changed.html", async (page) => {
    assert.deepEqual(await texts(page, "section:has(h2:text('Changes since')) :is(h3, p)"), [
      "Regressions: 1",
      "letters.json#a sloppy: pass → ✗ mismatch",
      "Fixes: 1",
      "words.json#one two sloppy: mismatch → ✓ pass",
    ]);
    assert.equal(
      (await column(page, "failed-by-all", 2))[0],
      "✗ mismatch (failed in the baseline too)",
    );
  });
});

test("a word of a case's id is not taken for part of a driver's name", () =>
  visit("matrix.html", async (page) => {
    // Only this case has a y, and so has the driver sloppy.
    await page.getByLabel("Filter").fill("y");
    assert.match(await page.locator("#found").innerText(), /finds 1 case\. .*#nobody/);
  }));

const TWO = ["run", "--driver", "cat", "--driver", "sed s/1/9/"];

test("a broken fixture counts against no driver, and is a problem", () => {
  const files = {
    "input1.json": "2",
    "output1.json": "2",
    "input2.json": "[",
    "output2.json": "1",
  };
  testfest([...TWO, "--json", "../sound.json", "input1.json"], 0, writeFiles("broken", files));
  testfest(
    [...TWO, "--baseline", "../sound.json", "--html", "../broken.html"],
    1,
    scratch("broken"),
  );
  return visit("broken.html", async (page) => {
    assert.deepEqual(await column(page, "rates", 2), ["100%", "100%"]);
    assert.deepEqual(await column(page, "rates", 3), ["1/1", "1/1"]);
    assert.deepEqual(await column(page, "broken", 1), ["input2.json"]);
    assert.equal((await texts(page, "main h2"))[0], "1 case could not be judged");
    assert.match(await page.locator("header").innerText(), /, 1 bad fixture /);
    await page.getByLabel("Only problems").check();
    assert.deepEqual(await column(page, "cases", 1), ["input2.json"]);
  });
});

test("one driver's list does not excuse another's failure", () => {
  const folder = writeFiles("lists", {
    "input1.json": "1",
    "output1.json": "2",
    "cat.txt": "input1.json",
  });
  testfest([...TWO, "--known-failures", "{driver}.txt", "--html", "../lists.html"], 1, folder);
  return visit("lists.html", async (page) => {
    assert.match(
      await page.locator("section").first().innerText(),
      /^Unexpected failures: 1\s+sed s\/1\/9\/: ✗ mismatch input1/,
    );
    assert.deepEqual(await texts(page, "#cases td"), [
      "input1.json",
      "✗ mismatch (known failure)",
      "✗ mismatch",
    ]);
    await button(page.locator("#cases"), "input1.json").click();
    assert.equal((await dialogText(page)).match(/known failure/g).length, 1);
  });
});

test("right answers that differ are shown", () => {
  const rows = [
    { name: "either", input: 1, expect_any: [1, 9] },
    { name: "both", input: 3, expect_any: [2, 3] },
  ];
  const folder = writeFiles("varied", { "t.json": JSON.stringify(rows) });
  testfest([...TWO, "t.json", "--each", ".[]", "--html", "../varied.html"], 0, folder);
  return visit("varied.html", async (page) => {
    assert.deepEqual(await column(page, "varied", 1), ["t.json#either"]);
    await button(page.locator("#varied"), "t.json#either").click();
    assert.match(
      await dialogText(page),
      /pass cat\s+The expected output\.\s+✓ pass sed s\/1\/9\/\s+answer\s+9\s+input\s+1/,
    );
  });
});
