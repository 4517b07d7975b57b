import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { ROOT, enlarge, testfest } from "./support.js";
import {
  button,
  cell,
  column,
  dialogText,
  focused,
  press,
  scratch,
  texts,
  visit,
  writeClass,
} from "./visit.js";

const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const expected = readJson(path.join(ROOT, "tests/data/example-class.json"));
const TEAMS = Object.keys(expected.teams);
const EXAMPLE = "example/index.html";

before(() => testfest(["fest", "suites/example-class", "--out", scratch("example")]));

test("the heat map and ranking are those worked out from the planted bugs", () =>
  visit(EXAMPLE, async (page) => {
    assert.deepEqual(await texts(page, "#heat th[scope=col]"), TEAMS);
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), [
      ...TEAMS.slice(0, -1),
      "⚠ foxtrot",
    ]);
    const count = (ids, author) => ids.filter((id) => id.startsWith(`${author}/`)).length;
    const cells = TEAMS.flatMap((driver) =>
      TEAMS.map((author) => {
        const failed = count(Object.keys(expected.teams[driver].failures), author);
        return failed ? `${failed}/${count(expected.counted, author)}` : "✓";
      }),
    );
    assert.deepEqual(await texts(page, "#heat td"), cells);
    const scores = (await column(page, "teams", 2)).map((name) =>
      expected.teams[name].score.toFixed(2),
    );
    assert.equal(scores.length, TEAMS.length);
    assert.deepEqual(await column(page, "teams", 3), scores);
    assert.match(
      await page.locator(".alert").innerText(),
      /Needs attention: 1 team\s+foxtrot\s.*board\.c/,
    );
  }));

test("a cell leads to the input, the diff, the board drawing and stderr", () =>
  visit(EXAMPLE, async (page) => {
    await cell(page, "bravo", "alpha").click();
    const text = await dialogText(page);
    const input = "suites/example-class/alpha/Deliverables/3/3.1/input6.json";
    assert(text.includes(fs.readFileSync(path.join(ROOT, input), "utf8").trim()));
    assert.match(text, /\.white\[2\] +extra "bar"/);
    assert.match(text, /\nexpected\n[^]*white +2\* [^]*actual\n[^]*white +3\* /);
    await button(page, "Close").click();
    await cell(page, "echo", "alpha").click();
    assert.match(await dialogText(page), /✗ crash[^]*stderr[^]*KeyError: \('black', 5\)/);
    await page.mouse.click(2, 2);
    assert(await page.locator("dialog").isHidden());
  }));

test("drivers that gave the same wrong reply are grouped, and it is shown once", () =>
  visit(EXAMPLE, async (page) => {
    assert.equal((await column(page, "cases", 5))[0], "bravo, charlie");
    await cell(page, "bravo", "delta").click();
    assert.match(await dialogText(page), /Failed the same way: charlie\./);
    await button(page, "All drivers on this case").click();
    assert.deepEqual(await texts(page, "#dialog-body > details > summary"), [
      "✗ mismatch 2 alike: bravo, charlie",
      "✗ mismatch delta",
      "✗ spawn-error foxtrot",
    ]);
    assert.equal(await page.locator("dialog details").first().locator(".page").count(), 1);
    assert.equal(await focused(page), "← bravo on the cases of delta");
    await press(page, "Enter");
    await page.waitForURL(/driver=bravo/);
    assert.match(await dialogText(page), /^bravo on the cases of delta/);
    assert.equal(await focused(page), "All drivers on this case");
  }));

test("tables and the heat map sort, and keep their order under a filter", () =>
  visit(EXAMPLE, async (page) => {
    const sortBy = (title) => page.locator("#teams th button", { hasText: title }).click();
    const ranked = ["alpha", "bravo", "charlie", "echo", "delta", "foxtrot"];
    assert.deepEqual(await column(page, "teams", 2), ranked);
    await page.getByLabel("Order by").selectOption("rank");
    assert.deepEqual(await texts(page, "#heat th[scope=col]"), ranked);
    assert.equal((await texts(page, "#heat th[scope=row]"))[3], "echo");
    await sortBy("Rank");
    assert.equal((await column(page, "teams", 2))[0], "foxtrot");
    await sortBy("Team");
    assert.deepEqual(await column(page, "teams", 2), TEAMS);
    await sortBy("Score");
    assert.deepEqual(await column(page, "teams", 2), ranked);
    await sortBy("Score");
    assert.deepEqual(await texts(page, "#teams [aria-sort=ascending]"), ["Score"]);
    await page.getByLabel("Filter").fill("o");
    assert.deepEqual(await column(page, "teams", 2), ["foxtrot", "echo", "bravo"]);
  }));

test("the filter takes a team or a case, and problems can be shown alone", () =>
  visit(EXAMPLE, async (page) => {
    const filter = page.getByLabel("Filter");
    await filter.fill(" BRAVO");
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), ["bravo"]);
    assert.deepEqual(await column(page, "cases", 2), Array(5).fill("bravo"));
    await filter.fill("input6");
    assert.deepEqual(await texts(page, "#heat td"), ["✓", "1/1", "1/1", "1/1", "✓", "1/1"]);
    assert.deepEqual(await column(page, "cases", 2), ["alpha"]);
    await filter.fill("no such thing");
    assert.equal(await page.getByText("Nothing to show.").count(), 3);
    await filter.fill("");
    await page.getByLabel("Only problems").check();
    assert.deepEqual((await column(page, "teams", 2)).sort(), TEAMS.slice(1));
    assert.equal((await texts(page, "#heat th[scope=row]"))[0], "bravo");
  }));

test("the keyboard alone reaches a failure and comes back", () =>
  visit(EXAMPLE, async (page) => {
    const corner = "alpha failed 0 of 6 by alpha";
    for (let tabs = 0; (await focused(page)) !== corner; tabs++) {
      assert(tabs < 15, "Tab does not reach the heat map");
      await press(page, "Tab");
    }
    await press(page, "ArrowUp", "ArrowLeft");
    assert.equal(await focused(page), corner);
    await press(page, "End", "ArrowRight");
    assert.equal(await focused(page), "alpha failed 0 of 3 by foxtrot");
    await press(page, "Home", "ArrowDown", "ArrowDown", "ArrowUp", "ArrowRight", "ArrowLeft");
    const target = "bravo failed 2 of 6 by alpha";
    assert.equal(await focused(page), target);
    assert.equal(
      await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle),
      "solid",
    );
    await press(page, "Enter");
    assert.match(await dialogText(page), /expected 1, got 0/);
    await press(page, "Tab", "Enter");
    assert.doesNotMatch(await dialogText(page), /expected 1, got 0/);
    await press(page, "Escape");
    assert(await page.locator("dialog").isHidden());
    assert.equal(await focused(page), target);
    await press(page, "Tab");
    assert.equal(await focused(page), "Rank", "the heat map is one tab stop");
    await press(page, "Enter");
    assert.equal((await column(page, "teams", 2))[0], "foxtrot");
    await button(page.locator("nav"), "Cases").press("Enter");
    await press(page, "Tab");
    assert.equal(await focused(page), "Case");
  }));

/** Runs in the page: its background's luminance, and the lowest WCAG contrast of any text. */
function measureColours() {
  const luminance = (colour) => {
    const [r, g, b] = colour
      .match(/[\d.]+/g)
      .map((byte) => byte / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : luminance(colour);
  };
  const ratios = [...document.querySelectorAll("body :is(h1, h2, p, td, th, span, button)")].map(
    (element) => {
      const pair = [luminance(getComputedStyle(element).color), behind(element)];
      return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    },
  );
  return { background: behind(document.body), contrast: Math.min(...ratios) };
}

for (const colorScheme of ["light", "dark"]) {
  test(`pages follow the ${colorScheme} scheme, with readable text, and fit a phone`, async () => {
    for (const file of [EXAMPLE, "example/teams/bravo/feedback.html"]) {
      const check = async (page) => {
        if (file === EXAMPLE) await cell(page, "bravo", "alpha").click();
        const { background, contrast } = await page.evaluate(measureColours);
        assert(colorScheme === "light" ? background > 0.8 : background < 0.05, `${background}`);
        assert(contrast >= 4.5, `a contrast of ${contrast} in ${file}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      };
      await visit(file, check, { colorScheme, viewport: { width: 360, height: 740 } });
    }
  });
}

test("failures can be told from passes without colour", () =>
  visit(
    EXAMPLE,
    async (page) => {
      assert.deepEqual([...new Set(await texts(page, "#heat .heat0"))], ["✓"]);
      for (const text of await texts(page, "#heat td:not(.heat0)"))
        assert.match(text, /^[1-9]\/\d$/);
      await cell(page, "bravo", "echo").click();
      assert.deepEqual(await texts(page, "dialog summary > :first-child"), [
        "✗ mismatch",
        "✓ pass",
        "✓ pass",
      ]);
    },
    { forcedColors: "active" },
  ));

test("a team's dialog links to its feedback page", () =>
  visit(EXAMPLE, async (page) => {
    await button(page.locator("#teams"), "bravo").click();
    await page.getByRole("link", { name: "feedback page" }).click();
    await page.getByRole("heading", { name: "Feedback for bravo" }).waitFor();
    assert.match(await page.locator("main").innerText(), /Score: 49\.67 of 60[^]*failed 4 cases/);
  }));

test("markup and escape codes in names and output stay text", async () => {
  const markup = "</script><img src=x><b>bold</b><!--";
  const script = `printf '${markup}\\033[31mred\\n' | tee /dev/stderr`;
  const teams = {
    "=cmd|x": { script, input: [markup], output: 1 },
    "<b>": { script, input: [2], output: 2 },
  };
  testfest(["fest", writeClass("odd", teams), "--out", scratch("odd-report")]);
  const staysText = async (page, text) => {
    assert(text.includes(markup), text);
    assert.match(text, /\[31mred/);
    assert(!text.includes("\x1b"));
    assert.equal(await page.locator("b, img").count(), 0);
  };
  for (const name of Object.keys(teams)) {
    await visit("odd-report/index.html", async (page) => {
      assert.deepEqual((await texts(page, "#heat th[scope=col]")).sort(), ["<b>", "=cmd|x"]);
      await button(page.locator("#teams"), name).click();
      assert.equal(await page.locator("#dialog-title").textContent(), name);
      await staysText(page, await dialogText(page));
      await page.getByRole("link", { name: "feedback page" }).click();
      await page.getByRole("heading", { name: `Feedback for ${name}` }).waitFor();
      await staysText(page, await page.locator("main").innerText());
    });
  }
});

test("disputed cases come first", async () => {
  const team = (input, output) => ({ script: "cat", input, output });
  const teams = { a: team([1], [1]), b: team([2], [2]), c: team([3], "wrong") };
  testfest(["fest", writeClass("disputed", teams), "--html", scratch("disputed.html")]);
  await visit("disputed.html", async (page) => {
    assert.match(
      await page.locator("section").first().innerText(),
      /^Disputed[^]*c\/Deliverables[^]*To settle[^]*accept = /,
    );
  });
});

test("a dispute over one input shows it, and both outputs", async () => {
  const team = (output) => ({ script: "cat", input: "question", output });
  const teams = { a: team("question"), b: team("answer") };
  testfest(["fest", writeClass("rivals", teams), "--html", scratch("rivals.html")]);
  await visit("rivals.html", async (page) => {
    assert.match(
      await page.locator("section").first().innerText(),
      /input:\s+│ "question"\s+this case expects:\s+│ "answer"\s+\S+ expects:\s+│ "question"/,
    );
  });
});

test("a run's page opens on its failures", async () => {
  const driver = "suites/example-class/bravo/Deliverables/3/3.1/run";
  testfest(
    [
      "run",
      "suites/backgammon",
      "--filter",
      "lone",
      "--driver",
      driver,
      "--html",
      scratch("run.html"),
    ],
    1,
  );
  await visit("run.html", async (page) => {
    assert.match(
      await page.locator("section").first().innerText(),
      /^Failed cases\s+✗ mismatch \S*lone-checker-is-not-hit[^]*rerun/,
    );
    assert.deepEqual(await column(page, "cases", 4), ["✗ mismatch", "✓ pass"]);
  });
});

test("a verify page opens on its findings", async () => {
  testfest(["verify", "suites/example-class", "--html", scratch("verify.html")], 1);
  await visit("verify.html", async (page) => {
    assert.match(await page.locator("section").first().innerText(), /^Findings[^]*wrong-output/);
    assert.equal((await column(page, "cases", 2))[0], "alpha");
    await page.getByLabel("Only problems").check();
    assert.equal((await column(page, "cases", 1)).length, 6);
  });
});

test("100 teams by 500 cases have every cell, and stay usable", async () => {
  const big = enlarge(readJson(scratch("example/report.json")), 100, 5);
  fs.writeFileSync(scratch("big.json"), JSON.stringify(big));
  testfest(["merge", scratch("big.json"), "--html", scratch("big.html")]);
  await visit("big.html", async (page) => {
    const cells = await page.evaluate(() =>
      [...document.querySelectorAll("#heat td")].map((td) => Number(td.textContent) || 0),
    );
    assert.equal(cells.length, 100 * 100);
    assert.equal(
      cells.reduce((a, b) => a + b),
      big.results.filter(({ verdict }) => verdict !== "pass").length,
    );
    await cell(page, "team100", "team100").click();
    assert.match(await dialogText(page), /^team100 on the cases of team100/);
    assert.equal(await page.locator("dialog summary .bad").count(), 5);
    await press(page, "Escape");
    await page.locator("#cases + div button").press("Enter");
    const ids = await column(page, "cases", 1);
    assert.equal(ids.length, 200);
    assert.equal(await focused(page), ids[100]);
    await page.locator("#filter").fill("team42");
    await page.waitForFunction(() => document.querySelectorAll("#heat td").length === 100);
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), ["team42"]);
  });
});

test("each failure of a fest has a command to copy, which repeats it", () =>
  visit(
    EXAMPLE,
    async (page) => {
      await cell(page, "echo", "alpha").click();
      await button(page, "Copy").first().click();
      await button(page, "Copied").waitFor();
      const command = await page.evaluate(() => navigator.clipboard.readText());
      const { stderr } = spawnSync("sh", ["-c", command], { cwd: ROOT, encoding: "utf8" });
      assert.match(stderr, /KeyError: \('black', 5\)/);
      await button(page, "Close").click();
      await cell(page, "foxtrot", "alpha").click();
      assert.match(await dialogText(page), /--team foxtrot --keep/);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));
