// A student repeats each kind of failure with nothing but the page and their own checkout.

import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BINARY, commitAll, testfest } from "./support.js";
import { button, scratch, visit, writeFiles } from "./visit.js";

const HOME = "class/student/Deliverables/3/3.1";
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const script = (body) => `#!/bin/sh\n${body}\n`;
const run = (body) => ({ [`${HOME}/run`]: script(body) });
const pair = (input, output = "0") => ({
  "class/other/Deliverables/3/3.1/input1.json": input,
  "class/other/Deliverables/3/3.1/output1.json": output,
});
const table = (row, more = "") => ({
  "staff/cases.json": JSON.stringify(row),
  "testfest.toml": `${more}[suite.s]\nfiles = "staff/*.json"\neach = '.'\ncompare = "text"`,
});
const SUITE = ["--suite", "s"];
const LARGE = `"${"0123456789".repeat(300_000)}"`;

/** For each: the grader's files, the fest's flags, and what the page's command must print. */
const KINDS = {
  "a mismatch, with tabs and trailing blanks": [
    { ...pair("[1,\t2]  \r\n\n"), ...run("cat") },
    [],
    "[1,\t2]  \r\n\n",
  ],
  "a driver that make builds": [
    {
      ...pair("1"),
      [`${HOME}/source`]: "echo built $WORD\n",
      [`${HOME}/Makefile`]: "run:\n\t@(echo '#!/bin/sh'; cat source) > run; chmod +x run\n",
      "testfest.toml": "teams.student.env.WORD = 'here'",
    },
    [],
    "built here\n",
  ],
  "a build that fails": [
    { ...pair("1"), [`${HOME}/Makefile`]: "run:\n\t@echo no semicolon; false\n" },
    [],
    /no semicolon[^]*run: not found/,
  ],
  "a crash": [{ ...pair("7"), ...run('echo "died on $(cat)" >&2; exit 3') }, [], "died on 7\n"],
  "an input in another layout": [
    { ...pair("[1,\n  2]"), ...run("cat") },
    ["--feed", "compact"],
    "[1,2]",
  ],
  "an input that comes bit by bit": [
    {
      ...pair('"in several pieces"', '"in several pieces"'),
      ...run("dd bs=99 count=1 2>/dev/null"),
    },
    ["--feed", "dribble"],
    /FAIL.*bad-output/,
  ],
  "an input saved as UTF-16": [
    { ...pair(Buffer.from("\ufeff[1]", "utf16le")), ...run("cat") },
    [],
    "[1]",
  ],
  "an input of 3 MB": [{ ...pair(LARGE), ...run("cat") }, [], LARGE],
  "an input that is not text, and must be rejected": [
    { "staff/input1.json": Buffer.from([0xff, 0, 0xfe]), ...run("od -An -tx1") },
    ["--cases", "staff", "--must-reject", "staff/*"],
    " ff 00 fe\n",
  ],
  "a timeout": [
    { ...pair("1"), ...run("sleep 60") },
    ["--timeout", "0.2"],
    /timeout[^]*within 0\.2 s/,
  ],
  "a flood": [{ ...pair("1"), ...run("yes") }, ["--max-output", "1K"], /output-limit[^]*1 KiB/],
  "too much memory": [
    { ...pair("1"), ...run("head -c 200M /dev/zero | sort -S 1G") },
    ["--memory", "20M"],
    /crash[^]*20 MiB/,
  ],
  "an input as a file": [
    { ...pair("5"), ...run('cat "$1" "$1"') },
    ["--run", "./run {input}"],
    "55",
  ],
  "a serving driver": [
    {
      ...pair("1", "[1]"),
      ...run(`while read -r line; do echo '{"seq": 1, "output": "[2]"}'; done`),
    },
    ["--run", "serve:"],
    /expected 1, got 2/,
  ],
  "arguments and files": [
    {
      ...table({ args: ["it's", "a b/c"], files: { "a b/c": "held\n" }, expect: "" }),
      ...run('echo "$1"; cat "$2"; ls; exit 4'),
    },
    SUITE,
    "it's\nheld\na b\n",
  ],
  "files and a timeout, with an interpreter": [
    {
      ...table({ args: ["x"], files: { x: "60" }, expect: "" }),
      [`${HOME}/main.sh`]: "sleep $(cat $1)",
    },
    [...SUITE, "--run", "sh main.sh", "--timeout", "0.2"],
    /timeout[^]*within 0\.2 s/,
  ],
  "the suite's file as an argument": [
    {
      "staff/a.lox": "print 1;",
      "testfest.toml": `[suite.s]\nfiles = "staff/*"\ntable = "text"\neach = '{args: [$file], expect: 1}'`,
      ...run('cat "$1"'),
    },
    SUITE,
    "print 1;",
  ],
  "a long dialogue with a referee": [
    {
      ...pair("1"),
      ...run("tail -n +30 | head -n 2"),
      referee: script("seq 100; exec >&-; cat >/dev/null; exit 43"),
    },
    ["--referee", "./referee"],
    "30\n31\n",
  ],
  "a timeout under a checker": [
    { ...pair("1"), ...run("sleep 60"), check: script("true") },
    ["--checker", "./check", "--timeout", "0.2"],
    /timeout[^]*within 0\.2 s/,
  ],
  "a timeout with a referee": [
    { ...pair("1"), ...run("read -r n; sleep $n"), referee: script("echo 60; read -r _; exit 43") },
    ["--referee", "./referee", "--timeout", "0.3"],
    /timeout[^]*within 0\.3 s/,
  ],
  "a reply that a checker rejects, bit by bit": [
    { ...pair("1"), ...run("echo 77"), check: script('cmp -s "$2" "$3"') },
    ["--checker", "./check", "--feed", "dribble"],
    /only the grader can judge[^]*│ 77/,
  ],
  "a wrong file, under a limit on memory": [
    { ...table({ files: {}, expect_files: { made: "right" } }), ...run("echo wrong | tee made") },
    [...SUITE, "--memory", "1G"],
    "wrong\n",
  ],
  "too much written": [
    { ...pair("1"), ...run("head -c 9M /dev/zero > big; sleep 0.3; wc -c < big") },
    ["--max-disk", "1M"],
    "9437184\n",
  ],
  "a script for bash with no #! line": [
    { ...pair("1"), [`${HOME}/run`]: "[[ a ]] && echo 5" },
    [],
    "5\n",
  ],
  "a built-in driver": [{ ...pair("1"), ...run("true") }, ["--run", "builtin:santorini"], /error/],
};

/** Does just what the page says, in a copy of the checkout, once the grader's files are gone. */
async function followPage(name, page) {
  const checkout = scratch(`${name} at home`);
  fs.cpSync(scratch(name, "class/student"), checkout, { recursive: true });
  fs.rmSync(scratch(name), { recursive: true });
  const repeat = page.locator(".repeat").first();
  for (const file of (await repeat.locator("p").innerText()).match(/case-\S+\w/g)) {
    const saving = page.waitForEvent("download");
    await repeat.getByRole("link", { name: `Save ${file}` }).click();
    const download = await saving;
    await download.saveAs(path.join(checkout, download.suggestedFilename()));
  }
  await button(repeat.locator(".copyable"), "Copy").click();
  await button(repeat, "Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.doesNotMatch(command.replaceAll("/dev/null", ""), /(^|[ '"=])\/|other|class/);
  const env = { PATH: `${path.dirname(BINARY)}:${process.env.PATH}` };
  const options = { cwd: checkout, env, encoding: "utf8", timeout: 30_000, maxBuffer: Infinity };
  return spawnSync("sh", ["-c", `exec 2>&1; ${command}`], options).stdout;
}

for (const [name, [files, flags, printed]] of Object.entries(KINDS)) {
  test(`the page alone repeats ${name}`, () => {
    testfest(["fest", "class", "--out", "out", ...flags], 0, writeFiles(name, files));
    const check = async (page) => {
      const output = await followPage(name, page);
      if (printed instanceof RegExp) assert.match(output, printed);
      else assert.equal(output, printed);
    };
    return visit(`${name}/out/teams/student/feedback.html`, check, CLIPBOARD);
  });
}

test("the input can be copied whole", () => {
  const input = `[\t"é${"x".repeat(70_000)}" ]  \n`;
  testfest(
    ["fest", "class", "--out", "out"],
    0,
    writeFiles("copied", { ...pair(input), ...run("cat") }),
  );
  const check = async (page) => {
    await button(page.locator("li", { hasText: "the input" }), "Copy").click();
    await button(page, "Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), input);
  };
  return visit("copied/out/teams/student/feedback.html", check, CLIPBOARD);
});

test("the staff's own files are named, with no path of theirs", () => {
  const home = scratch("launched");
  const config = `run = "'${home}/launch' --lib=${home}/lib.jar:."
overlay = "starter"
teams.student.env.LIBS = "lib:${home}"`;
  const staff = {
    launch: script("./run"),
    "lib.jar": "",
    "starter/lib.h": "",
    "testfest.toml": config,
  };
  writeFiles("launched", { ...pair("1"), ...run("cat"), ...staff });
  testfest(["fest", "class", "--out", "out"], 0, home);
  return visit("launched/out/teams/student/feedback.html", async (page) => {
    const text = await page.locator("main").innerText();
    assert.match(text, /also had these.*: launch, lib\.h, lib\.jar, \$LIBS/);
    assert.match(text, /&& \.\/launch '--lib=\.\/lib\.jar:\.'\) </);
    assert(!text.includes(scratch()));
  });
});

test("under a deadline, the page leads to the commit that was graded", () => {
  const home = writeFiles("due", { ...pair("1"), ...run("echo on time") });
  for (const team of ["student", "other"]) commitAll(path.join(home, "class", team));
  writeFiles("due", run("echo 0"));
  commitAll(path.join(home, "class/student"), "2021-04-20T12:00:00Z");
  testfest(["fest", "class", "--code-due", "2021-04-15T00:00:00Z", "--out", "out"], 0, home);
  const check = async (page) => {
    const first = await page.locator(".page .copyable pre").innerText();
    execSync(first, { cwd: path.join(home, "class/student"), stdio: "ignore" });
    assert.equal(await followPage("due", page), "on time\n");
  };
  return visit("due/out/teams/student/feedback.html", check, CLIPBOARD);
});
