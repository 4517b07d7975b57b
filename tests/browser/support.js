import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const BINARY = path.resolve(ROOT, process.env.TESTFEST ?? "target/debug/testfest");

/** Runs $TESTFEST, or the debug build, by default from the repository's root. */
export function testfest(args, expectedStatus = 0, cwd = ROOT) {
  assert(existsSync(BINARY), `there is no ${BINARY}; run cargo build, or set TESTFEST`);
  const env = { ...process.env, GITHUB_ACTIONS: undefined };
  const options = { cwd, env, encoding: "utf8", timeout: 300_000, maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync(BINARY, args, options);
  assert.equal(status, expectedStatus, `testfest ${args.join(" ")}\n${stdout}${stderr}`);
}

/** Makes a folder a repository if it is none, commits all in it, and gives the hash. */
export function commitAll(cwd, time = "2021-04-10T12:00:00Z") {
  const env = { PATH: process.env.PATH, GIT_COMMITTER_DATE: time };
  const commit =
    "git -c user.name=team -c user.email=team@example.com commit -q --allow-empty -m work";
  const steps = `git init -q && git add -A && ${commit} && git rev-parse HEAD`;
  return execSync(steps, { cwd, env, encoding: "utf8" }).trim();
}

/** The program that a variable names, or else the first of these on PATH. */
export function findBrowser(variable, names) {
  const onPath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  assert(found, `${names[0]} is not on PATH; install it, or set ${variable}`);
  return found;
}

export function launchBrowser() {
  const executablePath = findBrowser("CHROMIUM", ["chromium", "chromium-browser"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Grows the example class's report into one of many teams, which fail at various rates. */
export function enlarge(report, teamCount, casesEach) {
  const counted = report.cases.filter(({ standing }) => standing === "counted");
  const failures = report.results.filter(({ verdict }) => verdict !== "pass");
  const real = failures.filter(({ verdict }) => verdict !== "spawn-error");
  const pass = report.results.find(({ verdict }) => verdict === "pass");
  const names = Array.from({ length: teamCount }, (_, at) => `team${at + 1}`);
  const cases = Array.from({ length: teamCount * casesEach }, (_, at) => {
    const team = names[Math.floor(at / casesEach)];
    const id = `class/${team}/Deliverables/3/3.1/input${(at % casesEach) + 1}.json`;
    return { ...counted[at % counted.length], id, input: id, team, caught: 0 };
  });
  const results = [];
  const teams = names.map((name, row) => {
    let passed = 0;
    cases.forEach((info, column) => {
      const fails = row % 25 === 24 || ((row + 3) * (column + 7) * 31) % 101 < (row % 7) * 8;
      results.push({
        ...(fails ? real[(row + column) % real.length] : pass),
        case: info.id,
        driver: name,
      });
      if (fails) info.caught += 1;
      else passed += 1;
    });
    const driver = Math.round((5000 * passed) / cases.length) / 100;
    const marks = { ...report.teams[0].marks, credited_cases: casesEach, driver };
    const counts = { cases: casesEach, valid_cases: casesEach, passed, total: cases.length };
    return { ...report.teams[0], ...counts, name, marks, score: marks.tests + driver };
  });
  return { ...report, cases, results, teams, findings: [] };
}
