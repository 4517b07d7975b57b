// What every test file does with a page. Importing this gives the file a browser and a folder.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "./support.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "testfest-browser-"));
let browser;
export const scratch = (...parts) => path.join(folder, ...parts);

before(async () => {
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true, force: true });
});

/** Every visit also fails on an error in the console, or on a request for anything but a page. */
export async function visit(file, check, options = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => {
    const isPage = request.isNavigationRequest() && request.url().startsWith("file:");
    if (!isPage) problems.push(`requested ${request.url()}`);
  });
  try {
    await page.goto(pathToFileURL(scratch(file)).href);
    await check(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** Writes files by their names. One that starts with #! is a program. */
export function writeFiles(name, files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(scratch(name, file)), { recursive: true });
    const mode = String(content).startsWith("#!") ? 0o755 : 0o644;
    fs.writeFileSync(scratch(name, file), content, { mode });
  }
  return scratch(name);
}

/** Writes a class in which each team has a shell script for a driver, and one case. */
export function writeClass(name, teams) {
  for (const [team, { script, input, output }] of Object.entries(teams)) {
    const home = scratch(name, team, "Deliverables/3/3.1");
    fs.mkdirSync(home, { recursive: true });
    fs.writeFileSync(path.join(home, "run"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    fs.writeFileSync(path.join(home, "input1.json"), JSON.stringify(input));
    fs.writeFileSync(path.join(home, "output1.json"), JSON.stringify(output));
  }
  return scratch(name);
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const column = (page, table, nth) => texts(page, `#${table} tbody td:nth-child(${nth})`);
export const cell = (page, driver, author) =>
  page.locator(`td[title^="${driver} failed"][title$=" by ${author}"]`);
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const dialogText = (page) => page.locator("dialog[open]").innerText();
export const focused = (page) =>
  page.evaluate(() => document.activeElement.title || document.activeElement.textContent);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Writes two tables of text cases, and drivers that are to echo their input or reject "bad". */
export function writeLibraries(name) {
  const echo = (input) => ({ name: input, input, expect: JSON.stringify(input) });
  const files = {
    "letters.json": JSON.stringify([echo("a"), echo("b"), { ...echo("c"), skip: true }]),
    "words.json": JSON.stringify([
      echo("one two"),
      { ...echo("nobody"), expect: "passes" },
      { name: "bad", input: "bad", must_reject: true },
    ]),
    "testfest.toml": `files = "*s.json"
each = ".[]"
compare = "text"
[drivers]
strict = "grep -v bad"
sloppy = "sed s/two/too/"
absent = "./absent"
`,
  };
  return writeFiles(name, files);
}
