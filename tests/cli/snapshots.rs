//! The main outputs, whole: stdout, then stderr.
//!
//! `SNAPSHOTS=overwrite cargo test --test cli snapshots::` rewrites them. Read what it changed.

use snapbox::str;

use crate::support::*;

/// Cases 1 and 2 in `s/a`, and 3 and 4 in `s/b`. Each expects its input.
fn suite() -> Dir {
    let dir = Dir::new();
    for (folder, number) in [("s/a", "1"), ("s/a", "2"), ("s/b", "3"), ("s/b", "4")] {
        dir.pair(folder, number, number, number);
    }
    dir
}

/// Of the cases 1 to 5, b gets 3 wrong. It also copies a's case 1, and has a wrong output for 6.
fn class() -> Dir {
    let dir = Dir::new();
    dir.team("a", "cat").echoes("a", &[1, 2, 3]);
    dir.team("b", "sed s/3/0/").echoes("b", &[4, 5, 1]).pair(&hand_in("b"), 4, "6", "7");
    dir
}

#[test]
fn a_run_that_passes() {
    suite().run("run s --driver cat").exits(0).shows(
        str![[r#"
passed, by folder
  a 2/2     b 2/2

4 passed, 0 failed in [TIME] with cat

"#]],
        str![],
    );
}

#[test]
fn a_mismatch_has_context_boards_stderr_and_a_rerun_that_works() {
    let dir = Dir::new();
    let board = |black: &str| format!("{{\"black\": {black}, \"white\": {WHITE}}}");
    let input = request("board", r#"["black",6,5]"#);
    dir.pair("my cases", 1, &input, &board(&BLACK.replace("6,6", "5,6")));
    dir.script("my driver", &format!("echo '{}'; echo oops >&2", board(BLACK)));
    let ran = dir.run("run --driver './my driver'").exits(1).shows(
        str![[r#"
FAIL  my cases/input1.json  mismatch  [TIME]
  reply 1, .black[10]   expected 5, got 6
      "black": [ … 4, 5, 5,
  -       5,
  +       6,
          6, "home", … ]
  reply 1: checkers on each position; * differs
    expected                             │ actual
          bar  1  2  3  4  5  6    7  8  │       bar  1  2  3  4  5  6    7  8
    black   ·  2  2  2  2  3* 1*   ·  ·  │ black   ·  2  2  2  2  2* 2*   ·  ·
    white   2  ·  ·  ·  ·  ·  ·    ·  ·  │ white   2  ·  ·  ·  ·  ·  ·    ·  ·
            9 10 11 12 13 14 15   16 17  │         9 10 11 12 13 14 15   16 17
    black   ·  ·  ·  ·  ·  ·  ·    ·  ·  │ black   ·  ·  ·  ·  ·  ·  ·    ·  ·
    white   ·  ·  ·  1  ·  ·  3    1  ·  │ white   ·  ·  ·  1  ·  ·  3    1  ·
           18 19 20 21 22 23 24 home     │        18 19 20 21 22 23 24 home
    black   ·  ·  ·  ·  ·  ·  ·    3     │ black   ·  ·  ·  ·  ·  ·  ·    3
    white   2  ·  3  ·  1  ·  2    ·     │ white   2  ·  3  ·  1  ·  2    ·
  stderr:
  │ oops
  rerun: './my driver' < 'my cases/input1.json'

0 passed, 1 failed in [TIME] with ./my driver

"#]],
        str![],
    );
    let rerun = ran.out.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap();
    assert_eq!(dir.shell(rerun).out.trim(), board(BLACK));
}

#[test]
fn replies_that_are_too_few_too_many_or_quoted() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1 2").pair("s", 2, "1 2", "1").pair("s", 3, "\"true\"", "true");
    dir.run("run s --driver cat").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  mismatch  [TIME]
  expected 2 replies, got 1
  reply 2   missing 2
  rerun: cat < s/input1.json

FAIL  s/input2.json  mismatch  [TIME]
  expected 1 reply, got 2
  reply 2   extra 2
  rerun: cat < s/input2.json

FAIL  s/input3.json  mismatch  [TIME]
  reply 1   expected true, got "true"
  help: "true" is a string; drop the quotes and write true
  rerun: cat < s/input3.json

0 passed, 3 failed in [TIME] with cat

"#]],
        str![],
    );
}

#[test]
fn bad_output() {
    let dir = Dir::new();
    dir.scripted("s", 1, "echo Building board...; echo true", "true");
    dir.scripted("s", 2, "echo True", "true");
    dir.run("run s --driver ./fake").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  bad-output  [TIME]
  stdout is not JSON at line 1, column 1: a banner or a debug print stands among the replies
 |
 | Building board...
 | ^^^^^^^^
  stdout:
  │ Building board...
  │ true
  help: print only JSON on stdout, and all else on stderr
  rerun: ./fake < s/input1.json

FAIL  s/input2.json  bad-output  [TIME]
  stdout is not JSON at line 1, column 1: True is Python; JSON spells it true
 |
 | True
 | ^^^^
  help: write true (in Python, write JSON with json.dumps)
  rerun: ./fake < s/input2.json

0 passed, 2 failed in [TIME] with ./fake

"#]],
        str![],
    );
}

#[test]
fn a_crash() {
    let dir = Dir::new();
    dir.scripted("s", 1, "echo no such point >&2; exit 3", "1");
    dir.scripted("s", 2, "echo 1; kill -TERM $$", "1");
    dir.run("run s --driver ./fake").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  crash  [TIME]
  the driver exited with code 3
  stderr:
  │ no such point
  rerun: ./fake < s/input1.json

FAIL  s/input2.json  crash  [TIME]
  the driver died of signal 15 (SIGTERM)
  stdout:
  │ 1
  rerun: ./fake < s/input2.json

0 passed, 2 failed in [TIME] with ./fake

"#]],
        str![],
    );
}

#[test]
fn a_timeout() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1");
    dir.run("run s --driver 'sleep 900' --timeout 0.1").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  timeout  [TIME]
  the driver did not finish within 0.1 s
  rerun: testfest run s/input1.json --driver 'sleep 900' --timeout 0.1

0 passed, 1 failed in [TIME] with sleep 900

"#]],
        str![[r#"
note: s/input1.json: the driver did not finish within 0.1 s; a second try comes at the end

"#]],
    );
}

#[test]
fn too_much_output() {
    let dir = Dir::new();
    dir.pair("s", 1, "1", "1");
    dir.run("run s --driver 'echo 123456789' --max-output 4").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  output-limit  [TIME]
  the driver printed more than 4 bytes
  stdout:
  │ 123456789
  help: look for a loop that goes on at the end of input; --max-output sets the limit
  rerun: testfest run s/input1.json --driver 'echo 123456789' --max-output 4

0 passed, 1 failed in [TIME] with echo 123456789

"#]],
        str![],
    );
}

#[test]
fn a_driver_that_vanishes() {
    let dir = Dir::new();
    dir.scripted("s", 1, "rm fake; echo 1", "1").scripted("s", 2, "echo 1", "1");
    dir.run("run s --driver ./fake -j 1").exits(1).shows(
        str![[r#"
FAIL  s/input2.json  spawn-error  [TIME]
  the driver could not be started: No such file or directory (os error 2)
  rerun: ./fake < s/input2.json

1 passed, 1 failed in [TIME] with ./fake

"#]],
        str![],
    );
}

#[test]
fn a_driver_that_never_starts() {
    suite().run("run s --driver ./absent").exits(2).shows(
        str![],
        str![[r#"
error: cannot start the driver: ./absent does not exist; build it first, or check the path

"#]],
    );
}

#[test]
fn bad_fixtures() {
    let dir = Dir::new();
    dir.write("s/input1.json", "1").pair("s", 2, "[1,\n 2,]", "1");
    dir.run("run s --driver cat").exits(1).shows(
        str![[r#"
FAIL  s/input1.json  bad-fixture
error[missing-output]: this input has no output
 --> s/input1.json
  = help: write the replies to output1.json; with an oracle, `testfest bless` does it for you

FAIL  s/input2.json  bad-fixture
error[bad-json]: a trailing comma may not stand before ]
 --> s/input2.json:2:3
  |
2 |  2,]
  |   ^
  = help: delete the comma

0 passed, 0 failed, 2 bad fixtures in [TIME] with cat

"#]],
        str![],
    );
}

#[test]
fn a_difference_in_plain_text() {
    let dir = Dir::new();
    dir.write("s/1.in", "one\ntwo\nthree\nfour\n").write("s/1.ans", "one\ntoo\nthree\n");
    dir.run("run s --driver cat --compare text").exits(1).shows(
        str![[r#"
FAIL  s/1.in  mismatch  [TIME]
  line 2: expected "too", got "two"
  - expected  + actual
    1 │ one
  - 2 │ too
  + 2 │ two
    3 │ three
  + 4 │ four
  rerun: cat < s/1.in

0 passed, 1 failed in [TIME] with cat

"#]],
        str![],
    );
}

#[test]
fn several_drivers() {
    let dir = suite();
    dir.write("testfest.toml", "[drivers]\nmost = 'sed s/4/0/'\nodd = 'grep [13]'");
    dir.run("run s").exits(1).shows(
        str![[r#"
FAIL  most  s/b/input4.json  mismatch  [TIME]
  reply 1   expected 4, got 0
  rerun: sed s/4/0/ < s/b/input4.json

FAIL  odd  s/a/input2.json  crash  [TIME]
  the driver exited with code 1
  rerun: grep '[13]' < s/a/input2.json

Like s/a/input2.json:
  1 more case failed the same way: s/b/input4.json

The drivers differ on 1 case
  s/a/input2.json  odd: crash

Every driver fails 1 case
  s/b/input4.json  most: mismatch, odd: crash

folder           most     odd
a                 2/2     1/2
b                 1/2     1/2
all cases         3/4     2/4
pass rate         75%     50%
time in cases  [TIME]  [TIME]

5 passed, 3 failed in [TIME] with most and odd

"#]],
        str![],
    );
}

#[test]
fn known_failures() {
    let dir = suite();
    let run = "run s --driver 'sed s/[23]/0/' --known-failures known";
    dir.write("known", "s/a/*\ns/gone.json\n");
    dir.run(run).exits(1).shows(
        str![[r#"
FAIL  s/b/input3.json  mismatch  [TIME]
  reply 1   expected 3, got 0
  rerun: sed 's/[23]/0/' < s/b/input3.json

passed, by folder
  a 1/2 !   b 1/2 !

error: known:2: s/gone.json matches no case in the suite; remove or correct it
error: s/a/input1.json passes, but known lists it as a known failure; remove it there
2 passed, 1 failed, 1 known failure in [TIME] with sed s/[23]/0/

"#]],
        str![],
    );
    dir.run(&format!("{run} --update-known-failures")).exits(0).shows(
        str![[r#"
passed, by folder
  a 1/2 !   b 1/2 !

warning: removed s/a/* from known: s/a/input1.json passes, so its other cases are listed one by one
warning: removed s/gone.json from known: it matches no case
warning: known was rewritten to match this run
2 passed, 0 failed, 2 known failures in [TIME] with sed s/[23]/0/

"#]],
        str![],
    );
    dir.run(run).exits(0).shows(
        str![[r#"
passed, by folder
  a 1/2 !   b 1/2 !

2 passed, 0 failed, 2 known failures in [TIME] with sed s/[23]/0/

"#]],
        str![],
    );
}

#[test]
fn a_baseline() {
    let dir = suite();
    dir.script("d", "sed s/[12]/0/").run("run s --driver ./d --json old.out").exits(1);
    let again = "run s --driver ./d --baseline old.out";
    dir.run(again).exits(0).shows(
        str![[r#"
passed, by folder
  a 0/2 !   b 2/2

Nothing changed since old.out

2 passed, 0 failed, 2 failed in the baseline too in [TIME] with ./d

"#]],
        str![],
    );
    dir.script("d", "sed s/[235]/0/").pair("s/a", 0, "5", "5").shell("rm s/b/*4.json");
    dir.run(again).exits(1).shows(
        str![[r#"
FAIL  s/b/input3.json  mismatch  [TIME]
  reply 1   expected 3, got 0
  rerun: ./d < s/b/input3.json

FAIL  s/a/input0.json  mismatch  [TIME]
  reply 1   expected 5, got 0
  rerun: ./d < s/a/input0.json

passed, by folder
  a 1/3 !   b 0/1 !

Regressions since old.out: 1
  s/b/input3.json  pass → mismatch
Fixes since old.out: 1
  s/a/input1.json  mismatch → pass
New cases since old.out: 1
  s/a/input0.json  mismatch
Cases that are gone since old.out: 1
  s/b/input4.json

1 passed, 2 failed, 1 failed in the baseline too in [TIME] with ./d

"#]],
        str![],
    );
}

#[test]
fn junit_on_stdout_moves_the_text_to_stderr() {
    let dir = suite();
    dir.write("known", "s/b/input3.json");
    let ran = dir.run("run s --driver 'sed s/[23]/0/' --known-failures known --junit -");
    ran.exits(1).shows(str![[r#"
<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="testfest" tests="4" failures="1" errors="0" time="[TIME]">
    <testsuite name="a" tests="2" skipped="0" errors="0" failures="1">
        <testcase name="s/a/input1.json" classname="testfest.a" time="[TIME]"/>
        <testcase name="s/a/input2.json" classname="testfest.a" time="[TIME]">
            <failure message="reply 1: expected 2, got 0" type="mismatch">  reply 1   expected 2, got 0
  rerun: sed &apos;s/[23]/0/&apos; &lt; s/a/input2.json
</failure>
        </testcase>
    </testsuite>
    <testsuite name="b" tests="2" skipped="1" errors="0" failures="0">
        <testcase name="s/b/input3.json" classname="testfest.b" time="[TIME]">
            <skipped message="known failure: reply 1: expected 3, got 0"/>
        </testcase>
        <testcase name="s/b/input4.json" classname="testfest.b" time="[TIME]"/>
    </testsuite>
</testsuites>

"#]], str![[r#"
FAIL  s/a/input2.json  mismatch  [TIME]
  reply 1   expected 2, got 0
  rerun: sed 's/[23]/0/' < s/a/input2.json

passed, by folder
  a 1/2 !   b 1/2 !

2 passed, 1 failed, 1 known failure in [TIME] with sed s/[23]/0/

"#]]);
}

#[test]
fn verify() {
    let (dir, query) = (Dir::new(), |query| request("query", query));
    dir.pair("a", 1, &query(r#"["white",18]"#), "2");
    dir.run("verify").exits(0).shows(
        str![[r#"
1 valid, 0 broken in [TIME] with the oracle builtin:backgammon

"#]],
        str![],
    );
    dir.pair("a", 2, &query(r#"["white", 18]"#), "2");
    dir.pair("a", 3, &query(r#"["white",12]"#), "5");
    dir.pair("b", 1, &query(r#"["White",1]"#), "0");
    dir.pair("b", 2, &query(r#"["white",3]"#), "False");
    dir.run("verify --min-cases 1").exits(1).shows(
        str![[r#"
warning[duplicate]: this input equals a/input1.json as JSON
 --> a/input2.json
  = help: a repeat adds nothing; change it or delete it

error[wrong-output]: this output is not the oracle's: reply 1: expected 1, got 5
 --> a/output3.json:1:1
  |
1 | 5
  | ^
  = help: correct it; if the input is what you meant, `testfest bless` writes the oracle's replies

error[invalid-input]: "White" is not a colour; did you mean "white"?
 --> b/input1.json:4:2
  |
4 | ["White",1]]}
  |  ^^^^^^^
  = help: write one of "black", "white"

error[bad-json]: False is Python; JSON spells it false
 --> b/output2.json:1:1
  |
1 | False
  | ^^^^^
  = help: write false (in Python, write JSON with json.dumps)

error[too-few]: b has 0 valid cases, and needs 1
  = help: add or mend 1 case

valid cases
  a 2/3 !   b 0/2 !

2 valid, 3 broken, 1 warning in [TIME] with the oracle builtin:backgammon

"#]],
        str![],
    );
}

#[test]
fn list() {
    let dir = suite();
    dir.write("s/b/input10.json", "10");
    dir.run("list s").exits(0).shows(
        str![[r#"
a  s/a/input1.json  output1.json
a  s/a/input2.json  output2.json
b  s/b/input3.json  output3.json
b  s/b/input4.json  output4.json
b  s/b/input10.json  (no output)

5 cases in 2 folders

"#]],
        str![],
    );
}

#[test]
fn diff() {
    let dir = Dir::new();
    dir.write("a", r#"{"s": [1, 2], "x": 1.0, "y": 0}"#)
        .write("b", r#"{"x": 1.05, "s": [1, 2, 3]}"#);
    dir.run("diff a a").exits(0).shows(str![], str![]);
    dir.run("diff a b").exits(1).shows(
        str![[r#"
--- a
+++ b
  reply 1, .s[2]   extra 3
      "s": [ 1, 2,
  +       3
          ]
  reply 1, .x   expected 1.0, got 1.05
  reply 1, .y   missing 0

"#]],
        str![],
    );
    dir.feed("diff a -", "{'x': 1}").exits(2).shows(
        str![],
        str![[r#"
error[bad-json]: JSON strings take double quotes, not single quotes
 --> -:1:2
  |
1 | {'x': 1}
  |  ^^^
  = help: replace each ' with " (in Python, write JSON with json.dumps)
error: cannot compare -

"#]],
    );
}

// A fest says which guards the kernel lacks, so these run with no sandbox.

#[test]
fn a_fest_with_an_oracle() {
    class().run("fest class --oracle cat --no-sandbox --out out").exits(0).shows(str![[r#"
Failed cases: a row for each driver, a column for each author
· none   1-9 that many   + ten or more   # all
          1  2
  1 a     ·  ·
  2 b     1  ·

    team   score   tests  driver      passed  valid
  1 a      56.00    6.00   50.00         5/5    3/3
  2 b      46.00    6.00   40.00         4/5    3/4  tests: 1 invalid

Cases that caught the most drivers
  1 class/a/Deliverables/3/3.1/input3.json

7 cases found: 5 counted, 1 invalid, 1 duplicate

warning: a supplies most of the pool: 3 of 5 counted cases; cases-per-author under [marks] sets a cap
2 teams on 5 counted cases in [TIME] with the oracle cat
Open out/index.html

"#]], str![]);
}

#[test]
fn a_fest_with_a_dispute() {
    class().run("fest class --no-sandbox").exits(0).shows(str![[r#"
Failed cases: a row for each driver, a column for each author
· none   1-9 that many   + ten or more   # all
          1  2
  1 a     ·  ·
  2 b     1  ·

    team   score   tests  driver      passed  valid
  1 a      56.00    6.00   50.00         5/5    3/3
  2 b      46.00    6.00   40.00         4/5    3/4  tests: 1 disputed

Cases that caught the most drivers
  1 class/a/Deliverables/3/3.1/input3.json

DISPUTED: 1 case left out of the marks
  class/b/Deliverables/3/3.1/input4.json: 2 of the 2 drivers that work agree with one another, and not with its output file
    reply 1: expected 7, got 6
  if this case is right: accept = ["class/b/Deliverables/3/3.1/input4.json"]
  if it is wrong: reject = ["class/b/Deliverables/3/3.1/input4.json"]

To settle a dispute, put one of its lines at the top of testfest.toml, in the folder where you run the fest. If that list is there already, add the id to it.

7 cases found: 5 counted, 1 duplicate, 1 disputed

warning: no built-in game fits and there is no --oracle, so only the files were checked
2 teams on 5 counted cases in [TIME] with no oracle

"#]], str![]);
}

#[test]
fn a_gradebook() {
    let dir = class();
    dir.run("fest class --oracle cat --out first").exits(0);
    dir.shell("rm -r class/b; mv class/a/Deliverables/3/3.1 class/a/Deliverables/3/3.2").exits(0);
    dir.run("fest class --out second").exits(0);
    dir.run("gradebook first second --csv -").exits(0).shows(
        str![[r#"
team,3.1,3.2,total[CR]
a,56.00,56.00,112.00[CR]
b,46.00,,46.00[CR]

"#]],
        str![[r#"
warning: 3.2 has no mark for b

"#]],
    );
    dir.run("gradebook first --csv marks.csv").exits(0).shows(
        str![[r#"
wrote marks.csv: 1 assignment for 2 teams

"#]],
        str![],
    );
}

#[test]
fn the_short_help() {
    let dir = Dir::new();
    dir.run("-h").exits(0).shows(
        str![[r#"
Run JSON drivers on inputN/outputN fixtures, and say exactly what differs

Usage: testfest [OPTIONS] <COMMAND>

Commands:
  run          Run a driver, or several side by side, on the cases found
  verify       Check the fixtures themselves, and say how to mend them
  fest         Build every team's driver, run it on every team's valid cases, and give marks
  term         Grade every assignment of testfest.toml that is due, and write the gradebook
  list         Show what discovery finds: each case's team, input and output
  diff         Compare two files as a reply is compared with the expected one
  driver       Be the built-in driver: requests on stdin, one reply a line on stdout
  new          Verify an input, and add it as a folder's next pair, with the oracle's output
  bless        Write missing outputs and correct wrong ones, from the oracle
  pool         Export a class's valid, distinct cases, a folder for each team
  merge        Join the reports of shards, fold a regrade into a class's marks, or change a report's
               format
  gradebook    Put the marks of several fests in one spreadsheet, to import into Canvas or Moodle
  fuzz         Look for an input on which a driver and the oracle disagree, and shrink it
  completions  Print shell completions
  man          Print the man page
  help         Print this message or the help of the given subcommand(s)

Options:
  -h, --help     Print help
  -V, --version  Print version

General:
      --color <WHEN>   When to colour the output [default: auto] [possible values: auto, always,
                       never]
      --config <FILE>  Take defaults from this file, not from the nearest testfest.toml
      --no-config      Read no testfest.toml

Exit codes:
  0  all is well
  1  a case failed, a fixture has an error, or files differ
  2  the job could not be done
  130, 143  interrupted or terminated

Examples:
  testfest run tests --driver ./run
  testfest verify Deliverables/3/3.1
  testfest fest class --out fest-report

"#]],
        str![],
    );
    dir.run("run -h").exits(0).shows(
        str![[r#"
Run a driver, or several side by side, on the cases found

Usage: testfest run [OPTIONS] [PATH]...

Options:
  -h, --help  Print help (see more with '--help')

Arguments:
  [PATH]...  Folders to search, or files of single cases [default: .]

Cases:
      --filter <TEXT>  Only cases whose id holds this text. Repeat it for those that hold any of
                       several

Driver:
      --driver <CMD>  The program to test: CMD, serve:CMD, builtin:GAME or a name under [drivers].
                      Repeat it to compare several [default: all under [drivers], or the built-in
                      game that fits]

Limits:
      --timeout <SECONDS>  Stop a program that takes longer on one case [default: 10]

Comparing:
      --tolerance <X>        Numbers at any depth may differ by this much
      --unordered <POINTER>  The order of the array at this JSON Pointer does not count ('' is the
                             whole reply, * any step)

Gates:
      --known-failures <FILE>  Cases that are expected to fail: one id or glob a line. One that
                               passes fails the run

Reports:
      --junit <FILE>  Write JUnit XML
      --html <FILE>   Write one HTML page that works offline
  -v, --verbose       Show every failure in full

General:
      --color <WHEN>   When to colour the output [default: auto] [possible values: auto, always,
                       never]
      --config <FILE>  Take defaults from this file, not from the nearest testfest.toml
      --no-config      Read no testfest.toml

Examples:
  testfest run tests --driver ./run
  testfest run pool --driver 'python3 board.py' --oracle builtin:backgammon
  testfest run --driver ./run --known-failures known.txt --junit junit.xml
  testfest run tests --driver ./run --driver 'node other.js' --html conformance.html
  testfest run --driver ./run --baseline main.json
  testfest run --driver ./run --shard 2/4 --json shard-2.json

"#]],
        str![],
    );
}
