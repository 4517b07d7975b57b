// The staff's page of a GitHub Classroom class.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { commitAll, testfest } from "./support.js";
import {
  button,
  column,
  dialogText,
  scratch,
  texts,
  visit,
  writeClass,
  writeFiles,
} from "./visit.js";

const FOLDER = "hw3-submissions/hw3-";
const CONFIG = `cases = ["public"]
hidden = ["secret"]
accept = ["hw3-bob/Deliverables/3/3.1/input1.json"]
reject = ["hw3-cy/Deliverables/3/3.1/input1.json"]
groups."Final exam" = { cases = "secret/*", points = 10 }`;
const PAGE = "out/index.html";

before(() => {
  const team = (script, input, output = input) => ({ script, input, output });
  const teams = {
    ann: team("sed s/3/0/", 1),
    anna: team("sed s/[13]/0/", 2),
    bob: team("cat", 3),
    cy: team("cat", 4, "refused"),
    dee: team("cat", 5, "doubted"),
    eve: team("exit 1", 6),
  };
  writeClass(
    "class",
    Object.fromEntries(Object.entries(teams).map(([name, own]) => [FOLDER + name, own])),
  );
  for (const name of Object.keys(teams)) commitAll(scratch("class", FOLDER + name));
  const pairs = {
    "public/input1": "7",
    "public/output1": "7",
    "secret/input1": "8",
    "secret/output1": "8",
  };
  testfest(
    ["fest", "class", "--out", "out"],
    0,
    writeFiles(".", { ...pairs, "testfest.toml": CONFIG }),
  );
});

test("a settled dispute keeps its input, its output and its ruling", () =>
  visit(PAGE, async (page) => {
    const settled = await page
      .locator("section", { hasText: "Settled by staff: 2 cases" })
      .innerText();
    assert.match(settled, /accepted \S+hw3-bob\S+\s+input\s+3\s+expected\s+3\s/);
    assert.match(settled, /rejected \S+hw3-cy\S+\s+input\s+4\s+expected\s+"refused"/);
  }));

test("a case shows its group, and that it is hidden", () =>
  visit(PAGE, async (page) => {
    await page.getByLabel("Filter").fill("final exam");
    assert.deepEqual(await column(page, "cases", 6), ["Final exam"]);
    await button(page.locator("#cases"), "secret/input1 hidden").click();
    assert.match(await dialogText(page), /in the group Final exam; hidden from the teams/);
  }));

test("the heat map tells the teams apart", () =>
  visit(PAGE, async (page) => {
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), [
      "ann",
      "anna",
      "bob",
      "cy",
      "dee",
      "⚠ eve",
    ]);
    assert.deepEqual((await texts(page, "#heat th[scope=col]")).slice(0, 2), ["ann", "anna"]);
  }));

test("the filter takes an exact name first, and finds disputes and teams that need attention", () =>
  visit(PAGE, async (page) => {
    const filter = page.getByLabel("Filter");
    const disputes = () => page.locator("section", { hasText: "Disputed cases" }).count();
    for (const [word, team, disputed] of [
      ["ann", "ann", 0],
      ["attention", "eve", 0],
      ["disputes", "dee", 1],
    ]) {
      await filter.fill(word);
      assert.deepEqual(await column(page, "teams", 2), [team]);
      assert.deepEqual(await column(page, "cases", 2), [team]);
      assert.equal(await disputes(), disputed);
    }
    await filter.fill("ann");
    await filter.press("Enter");
    assert.equal(await page.locator("#dialog-title").innerText(), `${FOLDER}ann`);
  }));

test("two names find one driver on one author's cases", () =>
  visit(PAGE, async (page) => {
    for (const [words, cells] of [
      ["ann bob", ["1/1"]],
      ["bob ann", ["✓"]],
      ["ann public", ["✓"]],
      ["anna ann", ["1/1"]],
    ]) {
      await page.getByLabel("Filter").fill(words);
      assert.deepEqual(await texts(page, "#heat td"), cells, words);
    }
    await page.getByLabel("Filter").press("Enter");
    assert.match(await dialogText(page), /^\S+anna on the cases of \S+ann\n[^]*expected 1, got 0/);
  }));

test("teams that need attention are counted, and none is out of sight", () => {
  const broken = (_, at) => [`t${at}`, { script: "exit 1", input: at, output: at }];
  const teams = Object.fromEntries(Array.from({ length: 14 }, broken));
  testfest(["fest", writeClass("broken", teams), "--no-config", "--html", scratch("broken.html")]);
  return visit("broken.html", async (page) => {
    const section = page.locator("section", { hasText: "Needs attention: 14 teams" });
    await button(section, "Show more (4 left)").click();
    assert.equal(await section.locator("dt").count(), 14);
    const scrolls = (all) => all.some((part) => part.scrollHeight > part.clientHeight + 2);
    assert(!(await section.locator("div, dl").evaluateAll(scrolls)));
  });
});

test("a regrade's page says that it is partial", () => {
  testfest(["fest", "class", "--team", `${FOLDER}ann`, "--html", "ann.html"], 0, scratch());
  return visit("ann.html", async (page) => {
    assert.match(await page.locator("header").innerText(), /1 of 6 teams/);
    assert.match(
      await page.locator("section").first().innerText(),
      /part of the class\s+It lacks 5 teams/,
    );
  });
});

test("a rerun line says where to run it", () =>
  visit(PAGE, async (page) => {
    await button(page.locator("#teams"), "eve").click();
    assert((await dialogText(page)).includes(`rerun, in ${fs.realpathSync(scratch())}:`));
  }));

test("one table has every team's commits, extensions and pins", () => {
  const team = { script: "cat", input: 1, output: 1 };
  writeClass("dated", { extended: team, pinned: team, punctual: team });
  const commit = (name, day) =>
    commitAll(scratch("dated", name), `2021-04-${day}T12:00:00Z`).slice(0, 7);
  const hashes = [commit("extended", 17), commit("pinned", 20), commit("punctual", 10)];
  const config = `code-due = 2021-04-15T00:00:00Z
teams.extended.code-due = 2021-04-18T00:00:00Z
teams.pinned.commit = "${hashes[1]}"`;
  writeFiles(".", { "dated.toml": config });
  testfest(["fest", "dated", "--config", "dated.toml", "--html", "dated.html"], 0, scratch());
  return visit("dated.html", async (page) => {
    assert.deepEqual(await column(page, "commits", 2), ["extension", "pinned", ""]);
    assert.deepEqual(
      (await column(page, "commits", 3)).map((text) => text.slice(0, 7)),
      hashes,
    );
    assert.match((await column(page, "commits", 5))[0], /^2021-04-18/);
    await page.getByLabel("Filter").fill("extensions");
    assert.deepEqual(await column(page, "teams", 2), ["extended"]);
  });
});

test("Enter opens a name of two words, or the one case that a name and a standing find", async () => {
  const team = (input, output) => ({ script: "cat", input, output });
  testfest([
    "fest",
    writeClass("spaced", { "Mary Jo": team(1, 1), mo: team(1, 2) }),
    "--no-config",
    "--html",
    scratch("spaced.html"),
  ]);
  for (const [words, title] of [
    ["mary jo", /^Mary Jo$/],
    ["mo disputed", /input1.json$/],
  ]) {
    await visit("spaced.html", async (page) => {
      await page.getByLabel("Filter").fill(words);
      await page.getByLabel("Filter").press("Enter");
      assert.match(await page.locator("#dialog-title").innerText(), title);
    });
  }
});
