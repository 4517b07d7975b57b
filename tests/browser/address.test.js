// Reload, Back and a pasted link, over file://. Playwright cannot drive a stock Firefox, so
// Puppeteer does, and the steps use only what the two have in common.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { enlarge, findBrowser, testfest } from "./support.js";
import { scratch, visit } from "./visit.js";

before(() => {
  testfest(["fest", "suites/example-class", "--out", scratch("example")]);
  const report = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
  fs.writeFileSync(scratch("big.json"), JSON.stringify(enlarge(report, 130, 1)));
  testfest(["merge", scratch("big.json"), "--out", scratch("big")]);
});

/** Runs in the page: all that the address is to restore. */
function readState() {
  const all = (selector) =>
    [...document.querySelectorAll(selector)].map((node) => node.textContent).join();
  return {
    filter: document.querySelector("#filter")?.value,
    onlyProblems: document.querySelector("#failing")?.checked,
    teams: all("#teams td:nth-child(2)"),
    view: all("dialog[open] h2"),
  };
}

/** Waits for the state, since history moves in its own time, and a page may be between loads. */
async function reaches(page, expected, read = readState) {
  let state;
  for (let tries = 0; tries < 300; tries++) {
    state = await page.evaluate(read).catch((error) => error.message);
    if (JSON.stringify(state) === JSON.stringify(expected)) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.deepEqual(state, expected);
}

async function walkThroughHistory(page) {
  const back = () => page.evaluate(() => void setTimeout(() => history.back()));
  const start = {
    filter: "",
    onlyProblems: false,
    teams: "alpha,bravo,charlie,echo,delta,foxtrot",
    view: "",
  };
  const filtered = { ...start, filter: "ha", teams: "alpha,charlie" };
  const sorted = { ...filtered, teams: "charlie,alpha" };
  const problems = { ...sorted, onlyProblems: true, teams: "charlie" };
  const opened = { ...problems, view: "charlie" };

  await page.type("#filter", "ha");
  await page.click("#teams th button");
  await page.click("#failing");
  await page.click("#teams td button");
  await reaches(page, opened);
  const link = await page.evaluate(() => location.href);
  await page.reload();
  await reaches(page, opened);

  await page.click("dialog a");
  await page.waitForSelector(".marks");
  for (const state of [opened, problems, sorted, filtered, start]) {
    await back();
    await reaches(page, state);
  }

  await page.evaluate((pasted) => location.assign(pasted), link);
  await reaches(page, opened);
  await page.keyboard.press("Escape");
  await page.waitForFunction(() => !location.hash.includes("team="));
  await page.reload();
  await reaches(page, problems);
}

/** Runs in the page: all that is to outlast a reload, beyond the address. */
function readPlace() {
  const table = document.querySelector("#teams");
  const { title, textContent } = document.activeElement;
  return {
    rows: table.tBodies[0].rows.length,
    tops: [scrollY, table.parentElement.scrollTop].map(Math.round),
    focus: title || textContent.slice(0, 50),
    unfolded: document.querySelectorAll("dialog[open] details[open]").length,
  };
}

/** Puppeteer's own waits for ever in Firefox, once the history has been walked. */
async function reload(page) {
  await page.evaluate(() => {
    window.isOld = true;
    setTimeout(() => location.reload());
  });
  await reaches(page, "complete", () => (window.isOld ? "old" : document.readyState));
}

async function keepThePlace(page) {
  const team = "#teams tbody tr:nth-child(120) button";
  await page.click("#teams + div button");
  await page.focus(team);
  const inTable = await page.evaluate(readPlace);
  assert(inTable.rows === 130 && inTable.tops.every((top) => top > 500), JSON.stringify(inTable));
  await reload(page);
  await reaches(page, inTable, readPlace);

  await page.keyboard.press("Enter");
  await page.click("dialog details:not([open]) summary");
  await page.focus("dialog a");
  const inView = await page.evaluate(readPlace);
  await page.keyboard.press("Enter");
  await page.waitForSelector(".marks");
  await page.evaluate(() => void setTimeout(() => history.back()));
  await reaches(page, inView, readPlace);
  await page.keyboard.press("Escape");
  await reaches(page, inTable, readPlace);

  await page.focus("#heat td[tabindex]");
  for (const key of ["PageDown", "End"]) await page.keyboard.press(key);
  const { focus } = await page.evaluate(readPlace);
  await reload(page);
  await reaches(page, focus, () => document.activeElement.title);
}

test("Chromium keeps the place in a table, and the focus", () =>
  visit("big/index.html", keepThePlace));

test("Chromium restores the filter, the order and the view", () =>
  visit("example/index.html", walkThroughHistory));

test("Firefox does both too", async () => {
  const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await firefox.newPage();
    await page.goto(pathToFileURL(scratch("example/index.html")).href);
    await walkThroughHistory(page);
    const second = await firefox.newPage();
    await second.goto(pathToFileURL(scratch("big/index.html")).href);
    await keepThePlace(second);
  } finally {
    await firefox.close();
  }
});
