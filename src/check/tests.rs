//! The verdicts that docs/running.md promises, for executions that are made up here.

use exec::{Ending, Execution};

use super::*;
use crate::driver::Response;
use crate::outcome::{CaseResult, Verdict};
use crate::settings::{CommandLine, Settings};
use crate::suite::fixture::LoadedCase;
use crate::suite::{Case, Document, Expect};

const WELL: Ending = Ending::Exited(0);

struct Trial {
    settings: ComparisonSettings,
    compare: Compare,
    expect: Expect,
    /// The first is the expected output, and the others are right too.
    answers: &'static [&'static str],
    stderr: &'static str,
}

impl Trial {
    fn expecting(answers: &'static [&'static str]) -> Self {
        let settings = ComparisonSettings::default();
        Self { settings, compare: Compare::Json, expect: Expect::Output, answers, stderr: "" }
    }

    fn result(&self, ending: Ending, stdout: &str) -> CaseResult {
        let document =
            |text: &&str| Document::parse(text.as_bytes(), self.compare.into()).ok().unwrap();
        let loaded = LoadedCase {
            case: Case { compare: self.compare, expect: self.expect, ..Case::lone("in".as_ref()) },
            input: document(&"0"),
            expected: document(&self.answers[0]),
            alternatives: self.answers[1..].iter().map(document).collect(),
            expects_oracles_replies: false,
        };
        let execution = Execution::unmeasured(stdout.into(), self.stderr.into(), ending);
        let usual = Settings::default().execution;
        let judge = Judge::new(self.compare, &self.settings, &usual);
        judge
            .unwrap()
            .verdict(&"driver".into(), &usual.limits(), &loaded, &Response::Ran(execution))
            .result
    }

    fn verdict(&self, ending: Ending, stdout: &str) -> Verdict {
        self.result(ending, stdout).verdict
    }

    fn with_checker(mut self, script: &str) -> Self {
        self.settings.checker = Some(CommandLine::here(format!("sh -c '{script}'")));
        self
    }
}

#[test]
fn replies_decide_once_the_driver_has_exited_well() {
    let trial = Trial::expecting(&[r#"{"a": 1, "b": [2]} 3"#]);
    assert_eq!(trial.verdict(WELL, r#"{"b":[2.0],"a":1}3"#), Verdict::Pass);
    assert_eq!(trial.verdict(WELL, r#"{"a": 1, "b": [2]}"#), Verdict::Mismatch);
    assert_eq!(trial.verdict(WELL, r#"{"a": 1, "b": [2]} 3 3"#), Verdict::Mismatch);
    assert_eq!(trial.verdict(WELL, ""), Verdict::Mismatch);
    assert_eq!(trial.verdict(WELL, "Welcome!\n3"), Verdict::BadOutput);
}

#[test]
fn a_bad_ending_fails_right_replies() {
    let trial = Trial::expecting(&["1"]);
    for (ending, verdict) in [
        (Ending::Exited(1), Verdict::Crash),
        (Ending::Signalled(11), Verdict::Crash),
        (Ending::TimedOut, Verdict::Timeout),
        (Ending::Flooded, Verdict::OutputLimit),
        (Ending::NotStarted("no".into()), Verdict::SpawnError),
        (Ending::Rejected, Verdict::Crash),
        (Ending::Unanswered(WELL.into()), Verdict::Crash),
        (Ending::StrayLine("is odd".into()), Verdict::BadOutput),
    ] {
        assert_eq!(trial.verdict(ending.clone(), "1"), verdict, "{ending:?}");
    }
}

#[test]
fn an_ignored_exit_code_excuses_no_signal_and_no_wrong_reply() {
    let mut trial = Trial::expecting(&["1"]);
    trial.settings.ignore_exit_code = true;
    assert_eq!(trial.verdict(Ending::Exited(3), "1"), Verdict::Pass);
    assert_eq!(trial.verdict(Ending::Exited(3), "2"), Verdict::Mismatch);
    assert_eq!(trial.verdict(Ending::Signalled(6), "1"), Verdict::Crash);
}

#[test]
fn stderr_counts_only_if_it_is_strict() {
    let mut trial = Trial { stderr: "debug", ..Trial::expecting(&["1"]) };
    assert_eq!(trial.verdict(WELL, "1"), Verdict::Pass);
    trial.settings.strict_stderr = true;
    assert_eq!(trial.verdict(WELL, "1"), Verdict::BadOutput);
    assert_eq!(trial.verdict(WELL, "2"), Verdict::Mismatch);
}

#[test]
fn only_the_rejecting_code_rejects() {
    let mut trial = Trial { expect: Expect::Rejection, ..Trial::expecting(&[""]) };
    assert_eq!(trial.verdict(Ending::Exited(1), ""), Verdict::Pass);
    assert_eq!(trial.verdict(Ending::Rejected, ""), Verdict::Pass);
    assert_eq!(trial.verdict(WELL, ""), Verdict::Mismatch);
    assert_eq!(trial.verdict(Ending::Exited(2), ""), Verdict::Crash);
    assert_eq!(trial.verdict(Ending::TimedOut, ""), Verdict::Timeout);
    trial.settings.reject_code = Some(2);
    assert_eq!(trial.verdict(Ending::Exited(2), ""), Verdict::Pass);
    assert_eq!(trial.verdict(Ending::Exited(1), ""), Verdict::Crash);
}

#[test]
fn any_right_answer_passes_and_a_wrong_one_is_held_against_the_closest() {
    let trial = Trial::expecting(&["[1, 2, 3]", "[7, 8, 9]"]);
    assert_eq!(trial.verdict(WELL, "[7, 8, 9]"), Verdict::Pass);
    let result = trial.result(WELL, "[7, 8, 0]");
    assert_eq!((result.verdict, result.differences.len()), (Verdict::Mismatch, 1));
}

#[test]
fn each_way_of_comparing_text_forgives_more_than_the_next() {
    let passes = |compare, stdout| {
        Trial { compare, ..Trial::expecting(&["a b\n"]) }.result(WELL, stdout).passed()
    };
    let ways = [Compare::Tokens, Compare::Text, Compare::Exact];
    assert_eq!(ways.map(|way| passes(way, "a b\n")), [true, true, true]);
    assert_eq!(ways.map(|way| passes(way, "a b\r\n")), [true, true, false]);
    assert_eq!(ways.map(|way| passes(way, "a\nb\n")), [true, false, false]);
    assert_eq!(ways.map(|way| passes(way, "ab\n")), [false, false, false]);
}

#[test]
fn a_checker_decides_and_its_own_faults_are_not_the_drivers() {
    let checked = |script, stdout| {
        let result = Trial::expecting(&["1"]).with_checker(script).result(WELL, stdout);
        (result.verdict, result.message.to_string())
    };
    assert_eq!(checked("exit 0", "2").0, Verdict::Pass);
    assert_eq!(
        checked("echo the replies differ; exit 1", "2"),
        (Verdict::Mismatch, "the checker rejects the replies: the replies differ".into())
    );
    assert_eq!(
        checked("exit 1", "1"),
        (Verdict::BadFixture, "the checker rejects the expected output itself".into())
    );
    assert_eq!(
        checked("exit 2", "2"),
        (Verdict::BadFixture, "the checker exited with code 2".into())
    );
}

#[test]
fn a_filter_that_fails_blames_the_side_that_it_fails_on() {
    let normalized = |answers, stdout| {
        let mut trial = Trial::expecting(answers);
        trial.settings.normalize = Some("sort".into());
        trial.verdict(WELL, stdout)
    };
    assert_eq!(normalized(&["[1, 2]"], "[2, 1]"), Verdict::Pass);
    assert_eq!(normalized(&["[1, 2]"], "3"), Verdict::Mismatch);
    assert_eq!(normalized(&["3"], "[1, 2]"), Verdict::BadFixture);
}
