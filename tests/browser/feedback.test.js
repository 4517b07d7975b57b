// What a team learns from its own page.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { column, dialogText, scratch, texts, visit, writeClass } from "./visit.js";

const fest = (...args) => testfest(["fest", ...args], 0, scratch());

before(() => {
  writeClass("class", {
    author: { script: "cat", input: [1], output: [1] },
    copier: { script: "cat", input: [1], output: [1] },
    failer: { script: "echo 0", input: [2], output: [2] },
  });
  fest("class", "--oracle", "cat", "--out", "out");
});

const labelIn = (file) => fs.readFileSync(scratch(file), "utf8").match(/case-[0-9a-f]{8}/)[0];

test("another team's case has a label, which staff can look up", async () => {
  for (const team of ["copier", "failer"]) {
    for (const file of ["feedback.html", "results.json"])
      assert.doesNotMatch(
        fs.readFileSync(scratch("out/teams", team, file), "utf8"),
        /author|class\//,
      );
  }
  const label = labelIn("out/teams/copier/results.json");
  await visit("out/teams/failer/feedback.html", async (page) => {
    const [, others, own] = await texts(page, "details > summary > .name");
    assert.equal(others, `mismatch: ${label}`);
    assert.equal(own, "mismatch: Deliverables/3/3.1/input1.json");
  });
  await visit("out/index.html", async (page) => {
    await page.getByLabel("Filter").fill(`${label}.input.json`);
    await page.locator("#cases td button").first().click();
    assert.match(await dialogText(page), RegExp(`^class/author/[^]*know it as ${label}`));
  });
});

test("a label is the same whatever its author is called, and wherever the class lies", () => {
  fs.cpSync(scratch("class"), scratch("moved"), { recursive: true });
  fs.renameSync(scratch("moved/author"), scratch("moved/another"));
  fest("moved", "--oracle", "cat", "--out", "again");
  assert.equal(
    labelIn("again/teams/failer/results.json"),
    labelIn("out/teams/failer/results.json"),
  );
});

test("a dispute has its reason, and the right one of two cases is not to be changed", async () => {
  const team = (input, output) => ({ script: "cat", input, output });
  writeClass("rivals", { first: team(1, "wrong"), second: team(1, 1), third: team(2, 2) });
  fest("rivals", "--out", "disputed");
  const reasons = {
    first: /disputed: 3 of the 3 drivers that work agree with one another, and not with its output/,
    second: /disputed: another case has the same input and another output, and either may be/,
  };
  for (const [name, reason] of Object.entries(reasons)) {
    assert.match(fs.readFileSync(scratch("disputed/teams", name, "results.json"), "utf8"), reason);
    await visit(`disputed/teams/${name}/feedback.html`, async (page) => {
      assert.match((await column(page, "earnings", 3))[0], reason);
      assert.doesNotMatch(await page.locator("main").innerText(), /change it/);
    });
  }
});
