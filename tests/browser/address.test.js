// Reload, Back and a pasted link, over file://. Playwright cannot drive a stock Firefox, so
// Puppeteer does, and the steps use only what the two have in common.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findBrowser, testfest } from "./support.js";
import { scratch, visit } from "./visit.js";

before(() => testfest(["fest", "suites/example-class", "--out", scratch("example")]));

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
async function reaches(page, expected) {
  let state;
  for (let tries = 0; tries < 300; tries++) {
    state = await page.evaluate(readState).catch((error) => error.message);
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

test("Chromium restores the filter, the order and the view", () =>
  visit("example/index.html", walkThroughHistory));

test("Firefox restores them too", async () => {
  const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await firefox.newPage();
    await page.goto(pathToFileURL(scratch("example/index.html")).href);
    await walkThroughHistory(page);
  } finally {
    await firefox.close();
  }
});
