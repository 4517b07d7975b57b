//! The engine behind a fake driver. Case number N has the input N, and expects N back.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use exec::{Ending, Execution};

use super::*;
use crate::driver::{Invocation, Isolation, Session};
use crate::outcome::{CaseResult, Verdict};
use crate::suite::fixture::LoadedCase;
use crate::suite::{Case, Document};

struct NoProgress;

impl Progress for NoProgress {
    fn begin(&self, _: &'static str, _: usize) {}
    fn step(&self, _: bool) {}
}

/// Echoes its input, and ends as `script` says for that case and try, which counts from 1.
struct FakeDriver {
    name: Arc<str>,
    script: fn(i64, usize) -> Ending,
    tries: Mutex<HashMap<i64, usize>>,
    remembered: Mutex<Vec<i64>>,
}

impl FakeDriver {
    fn new(script: fn(i64, usize) -> Ending) -> Self {
        Self { name: "fake".into(), script, tries: Mutex::default(), remembered: Mutex::default() }
    }

    fn executions(&self) -> usize {
        self.tries.lock().unwrap().values().sum()
    }
}

impl Driver for FakeDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        Box::new(self)
    }

    fn invocation(&self) -> Option<&Invocation> {
        None
    }

    fn gains_from_help(&self, _: usize) -> bool {
        false
    }
}

impl Session for &FakeDriver {
    fn run(&mut self, Request { input, .. }: Request, _: Isolation) -> Response {
        let number = input.values[0].as_integer().unwrap();
        let attempt =
            *self.tries.lock().unwrap().entry(number).and_modify(|n| *n += 1).or_insert(1);
        let ending = (self.script)(number, attempt);
        let stdout = input.bytes().to_vec();
        Response::Ran(Execution::unmeasured(stdout, Vec::new(), ending))
    }

    fn remember(&mut self, Request { input, .. }: Request, _: &Response) {
        self.remembered.lock().unwrap().push(input.values[0].as_integer().unwrap());
    }
}

const WELL: Ending = Ending::Exited(0);

fn echo_case(number: usize) -> LoadedCase {
    let document = Document::of(vec![(number as i64).into()]);
    let case = Case::lone(Path::new(&number.to_string()));
    LoadedCase {
        case,
        input: document.clone(),
        expected: document,
        alternatives: Vec::new(),
        expects_oracles_replies: false,
    }
}

fn matrix(drivers: &[&FakeDriver], length: usize, fail_fast: bool) -> Vec<Vec<Option<CaseResult>>> {
    let settings = Settings::default();
    let engine = Engine::new(&settings, &NoProgress).unwrap();
    let rows: Vec<Row> =
        drivers.iter().map(|&driver| Row { length, driver: Some(driver) }).collect();
    let results = engine.run(&rows, |worker, cell| {
        let result = worker.test(drivers[cell.row], &echo_case(cell.column)).result;
        if fail_fast && !result.passed() {
            worker.stop_run();
        }
        result
    });
    results.unwrap()
}

fn verdicts(row: &[Option<CaseResult>]) -> Vec<Verdict> {
    row.iter().flatten().map(|result| result.verdict).collect()
}

#[test]
fn every_cell_is_run_once_and_comes_back_in_its_place() {
    let drivers = [(); 3].map(|()| FakeDriver::new(|_, _| WELL));
    for (row, driver) in matrix(&drivers.each_ref(), 50, false).iter().zip(&drivers) {
        let ids: Vec<usize> =
            row.iter().flatten().map(|result| result.case.parse().unwrap()).collect();
        assert_eq!(ids, Vec::from_iter(0..50));
        assert_eq!(driver.executions(), 50);
    }
}

#[test]
fn only_what_load_can_cause_is_tried_again_and_the_second_try_counts() {
    let driver = FakeDriver::new(|case, attempt| match (case, attempt) {
        (0, 1) => Ending::TimedOut,
        (1, 1) => Ending::Signalled(libc::SIGKILL),
        (2, 1) => Ending::Exited(137),
        (3, 1) => Ending::Signalled(libc::SIGSEGV),
        (4, 1) => Ending::Exited(1),
        _ => WELL,
    });
    let row = matrix(&[&driver], 5, false).remove(0);
    assert_eq!(verdicts(&row), [[Verdict::Pass; 3].as_slice(), &[Verdict::Crash; 2]].concat());
}

#[test]
fn a_driver_that_always_hangs_gets_three_second_tries_and_costs_no_other_its_own() {
    let hanging = FakeDriver::new(|_, _| Ending::TimedOut);
    let slow = FakeDriver::new(|_, attempt| if attempt == 1 { Ending::TimedOut } else { WELL });
    let rows = matrix(&[&hanging, &slow], 10, false);
    assert_eq!(hanging.executions(), 13);
    assert_eq!(rows[0].iter().flatten().filter(|result| result.detail().unconfirmed).count(), 7);
    assert_eq!(verdicts(&rows[1]), [Verdict::Pass; 10]);
}

#[test]
fn a_stop_stands_only_if_its_second_try_fails_too() {
    let once = FakeDriver::new(
        |case, attempt| if (case, attempt) == (2, 1) { Ending::TimedOut } else { WELL },
    );
    assert_eq!(verdicts(&matrix(&[&once], 6, true)[0]), [Verdict::Pass; 6]);
    let always = FakeDriver::new(|case, _| if case == 2 { Ending::TimedOut } else { WELL });
    let row = matrix(&[&always], 6, true).remove(0);
    assert_eq!(verdicts(&row), [Verdict::Pass, Verdict::Pass, Verdict::Timeout]);
}

#[test]
fn a_crash_is_never_offered_to_the_cache() {
    let driver = FakeDriver::new(|case, _| if case == 1 { Ending::Exited(1) } else { WELL });
    matrix(&[&driver], 3, false);
    assert_eq!(*driver.remembered.lock().unwrap(), [0, 2]);
}

#[test]
fn a_panic_costs_only_its_own_case() {
    let buggy = FakeDriver::new(|case, _| if case == 1 { panic!("planted") } else { WELL });
    let sound = FakeDriver::new(|_, _| WELL);
    let rows = matrix(&[&buggy, &sound], 3, false);
    assert_eq!(verdicts(&rows[0]), [Verdict::Pass, Verdict::BadFixture, Verdict::Pass]);
    assert!(rows[0][1].as_ref().unwrap().message.ends_with("a bug to report: planted"));
    assert_eq!(verdicts(&rows[1]), [Verdict::Pass; 3]);
}

#[test]
fn a_panic_outside_a_case_ends_the_job_and_leaves_no_thread_waiting() {
    let settings = Settings::default();
    let engine = Engine::new(&settings, &NoProgress).unwrap();
    let driver = FakeDriver::new(|_, _| WELL);
    let rows = [Row { length: 5, driver: Some(&driver) }];
    let outcome = crate::panics::catch(|| engine.run(&rows, |_, _| -> u8 { panic!("planted") }));
    assert!(outcome.is_err_and(|message| message.ends_with("planted")));
}

#[test]
fn an_oracles_ending_decides_its_ruling() {
    let ruling = |ending, stdout: &str| {
        let execution = Execution::unmeasured(stdout.into(), Vec::new(), ending);
        let limits = Settings::default().execution.limits();
        let LoadedCase { case, input, .. } = &echo_case(0);
        match OracleRuling::of(Response::Ran(execution), Request::new(case, input), &limits) {
            OracleRuling::Replies(_) => "replies",
            OracleRuling::Refused(_) => "refused",
            OracleRuling::Silent(_) => "silent",
            OracleRuling::Failed(_) => "failed",
        }
    };
    assert_eq!(ruling(WELL, "1 2"), "replies");
    assert_eq!(ruling(WELL, " \n"), "silent");
    assert_eq!(ruling(WELL, "oops"), "failed");
    assert_eq!(ruling(Ending::Exited(1), "1"), "refused");
    for ending in [Ending::Exited(127), Ending::Signalled(11), Ending::TimedOut, Ending::Flooded] {
        assert_eq!(ruling(ending, "1"), "failed");
    }
}
