import assert from "node:assert/strict";
import { before, test } from "node:test";
import axe from "axe-core";
import { testfest } from "./support.js";
import { scratch, visit, writeLibraries } from "./visit.js";

before(() => {
  testfest(["fest", "suites/example-class", "--out", scratch("fest")]);
  testfest(["verify", "suites/example-class", "--html", scratch("verify.html")], 1);
  const libraries = writeLibraries("libraries");
  testfest(["run", "--html", "../matrix.html"], 1, libraries);
  testfest(["run", "--driver", "strict", "--json", "../main.json"], 1, libraries);
  testfest(
    ["run", "--driver", "strict", "--baseline", "../main.json", "--html", "../run.html"],
    0,
    libraries,
  );
});

async function violations(page) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(async () => (await window.axe.run()).violations);
  return found.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

/** Each page, and what opens a view in it. */
const PAGES = {
  "fest/index.html": "#heat td:not(.heat0)",
  "fest/teams/bravo/feedback.html": null,
  "fest/teams/foxtrot/feedback.html": null,
  "matrix.html": "#differing td button",
  "run.html": "#cases td button",
  "verify.html": "#cases td button",
};
const SCREENS = [
  { colorScheme: "light", viewport: { width: 1280, height: 800 } },
  { colorScheme: "dark", viewport: { width: 360, height: 740 } },
];

for (const [file, opener] of Object.entries(PAGES)) {
  test(`axe-core finds nothing in ${file}, and it fits the screen`, async () => {
    for (const screen of SCREENS) {
      const check = async (page) => {
        assert.deepEqual(await violations(page), []);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, screen.viewport.width);
        if (!opener) return;
        await page.locator(opener).first().click();
        assert.deepEqual(await violations(page), []);
      };
      await visit(file, check, screen);
    }
  });
}
