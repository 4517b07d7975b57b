//! The same misbehaving program on the same case means the same to every command.

use crate::support::*;

/// What the program does in place of replying 1; its verdict as a driver; its finding as an oracle.
const BEHAVIOURS: [(&str, &str, Option<&str>); 11] = [
    ("echo 1", "pass", None),
    ("echo noise >&2; echo 1", "pass", None),
    ("mkdir $ONCE 2> /dev/null && kill -9 $$; echo 1", "pass", None),
    ("mkdir $ONCE 2> /dev/null && sleep 900; echo 1", "pass", None),
    ("echo 2", "mismatch", Some("wrong-output")),
    (":", "mismatch", Some("unspecified")),
    ("echo 1; exit 3", "crash", Some("invalid-input")),
    ("echo 1; kill -SEGV $$", "crash", Some("oracle-failed")),
    ("kill -9 $$", "crash", Some("oracle-failed")),
    ("echo one", "bad-output", Some("oracle-failed")),
    ("yes 1", "output-limit", Some("oracle-failed")),
];

const LIMITS: &str = "--timeout 2 --max-output 64K";

/// Each behaviour once, in an order that the seed decides.
fn suite(seed: u64) -> (Dir, Vec<(&'static str, Option<&'static str>)>) {
    let dir = Dir::new();
    dir.program(&format!("{}/run", hand_in("a")), FAKE);
    let mut behaviours = BEHAVIOURS;
    fastrand::Rng::with_seed(seed).shuffle(&mut behaviours);
    for (number, (commands, ..)) in behaviours.iter().enumerate() {
        let marker = dir.path(format!("once/{number}")).display().to_string();
        dir.scripted("s", number, &commands.replace("$ONCE", &marker), "1");
    }
    (dir, behaviours.iter().map(|&(_, verdict, finding)| (verdict, finding)).collect())
}

/// Lets the programs that fail only once do so again.
fn afresh(dir: &Dir) -> &Dir {
    dir.shell("rm -rf once; mkdir once").exits(0);
    dir
}

#[test]
fn every_command_judges_a_driver_alike() {
    let (dir, expected) = suite(1);
    let right: Vec<&str> = expected.iter().map(|(verdict, _)| *verdict).collect();
    let run = afresh(&dir).report(&format!("run s --driver ./fake {LIMITS}"), 1);
    assert_eq!(verdicts(&run), right);
    let fest = afresh(&dir).report(&format!("fest class --cases s --allow-write once {LIMITS}"), 0);
    assert_eq!(verdicts(&fest), right);

    afresh(&dir);
    for (number, verdict) in right.into_iter().enumerate() {
        // The oracle accepts this one input alone, so there is nothing to shrink to.
        let input = format!("s/input{number}.json");
        dir.script("oracle", &format!("cmp -s - {input} && echo 1"));
        let fuzz = dir.run(&format!(
            "fuzz --driver ./fake --oracle ./oracle --from {input} --cases 1 {LIMITS}"
        ));
        if verdict == "pass" {
            fuzz.exits(0);
        } else {
            fuzz.exits(1).prints(&format!("found  {verdict}\n"));
        }
    }
}

#[test]
fn every_command_reads_an_oracle_alike() {
    let (dir, expected) = suite(2);
    let right: Vec<&str> = expected.iter().filter_map(|(_, finding)| *finding).collect();
    let flags = format!("--oracle ./fake {LIMITS}");
    for (command, code) in [
        ("verify s", 1),
        ("run s --driver 'echo 1'", 1),
        ("fest class --cases s --run 'echo 1'", 0),
    ] {
        let report = afresh(&dir).report(&format!("{command} {flags}"), code);
        assert_eq!(kinds(&report), right, "{command}");
    }

    afresh(&dir);
    for (number, (_, finding)) in expected.into_iter().enumerate() {
        let fuzz = format!("fuzz --driver 'echo 1' --from s/input{number}.json --cases 1 {flags}");
        match finding {
            None => drop(dir.run(&fuzz).exits(0)),
            Some("oracle-failed") => dir.run(&fuzz).refuses(": the oracle "),
            Some("invalid-input" | "unspecified") => dir.run(&fuzz).refuses("accepts none"),
            // fuzz reads no output file, so it cannot find one wrong.
            Some(_) => {}
        }
    }
}
