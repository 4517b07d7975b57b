//! The shell command that repeats a failure.

use std::path::Path;

use crate::driver::{Driver, Invocation};
use crate::outcome::Verdict;
use crate::settings::{self, CommandLine, Compare, ComparisonSettings, Feed, Settings};
use crate::suite::fixture::LoadedCase;
use crate::suite::{Case, Expect, Origin};
use crate::{shell, text};

/// A longer input from a table is not written out in the command.
const LONGEST_PRINTED: usize = 1000;

pub struct Rerun {
    /// Whether a shell's `<` gives a driver what testfest gave it.
    is_fed_plainly: bool,
    /// What `testfest run` needs to be told to act as this job does.
    flags: String,
    oracle_flag: Option<String>,
    expect_flag: Option<String>,
    each: String,
}

impl Rerun {
    pub fn new(settings: &Settings) -> Self {
        let mut flags = [limit_flags(settings), comparing_flags(&settings.comparison)].concat();
        if settings::nearest_file().is_some() {
            flags.push("--no-config".into());
        }
        let execution = &settings.execution;
        Self {
            is_fed_plainly: execution.feed == Feed::Verbatim && execution.memory.is_none(),
            flags: flags.iter().map(|flag| format!(" {flag}")).collect(),
            each: settings.suite.layout.each.clone().unwrap_or_default(),
            expect_flag: settings
                .suite
                .layout
                .expect
                .as_ref()
                .map(|template| format!("--expect={}", shell::word(template))),
            oracle_flag: settings
                .suite
                .oracle
                .as_ref()
                .map(|oracle| program_flag("oracle", oracle)),
        }
    }

    /// Empty for a driver that cannot be started.
    pub fn line(&self, driver: &dyn Driver, loaded: &LoadedCase, verdict: Verdict) -> String {
        let Some(invocation) = driver.invocation() else { return String::new() };
        // On its own, a driver that hangs or floods would never stop.
        let needs_limits = matches!(verdict, Verdict::Timeout | Verdict::OutputLimit);
        if self.is_fed_plainly && !loaded.input.was_recoded && !needs_limits {
            let input = loaded.input.bytes();
            if loaded.case.row().is_none() {
                return invocation.direct_on(loaded.case.file());
            }
            if input.len() <= LONGEST_PRINTED && !invocation.takes_input_file() {
                return format!("{} | {}", shell::printing(input), invocation.direct());
            }
        }
        invocation.through(self.testfest_run(invocation, loaded))
    }

    fn testfest_run(&self, invocation: &Invocation, loaded: &LoadedCase) -> String {
        let driver = shell::word(shell::words(&invocation.words));
        let mut line = format!("testfest run {} --driver {driver}", self.case_flags(&loaded.case));
        if !invocation.starts_here() {
            line += &format!(" --cwd {}", shell::path(&invocation.folder));
        }
        if let Some(flag) = &self.oracle_flag
            && loaded.expects_oracles_replies
        {
            line += &format!(" {flag}");
        }
        line + &self.flags
    }

    /// What finds this case alone, and has it expect the same.
    fn case_flags(&self, case: &Case) -> String {
        let mut flags = vec![match case.origin {
            Origin::Pair | Origin::OtherLayout => shell::path(case.file()),
            Origin::Table(_) => {
                let (file, id) = (shell::path(case.file()), shell::word(&*case.id));
                format!("{file} --each={} --filter={id}", shell::word(&self.each))
            }
            Origin::Pattern => {
                let literal = globset::escape(&text::of_name(case.file()).replace('\\', "\\\\"));
                format!("--files={}", shell::word(literal))
            }
        }];
        match case.expect {
            Expect::Output => flags.extend(self.expect_flag.clone()),
            Expect::Rejection => flags.push("--must-reject '*'".into()),
            Expect::Unstated => flags.push("--unpaired run".into()),
        }
        if case.compare != Compare::Json {
            flags.push(format!("--compare {}", case.compare.name()));
        }
        flags.join(" ")
    }
}

fn limit_flags(settings: &Settings) -> Vec<String> {
    let usual = Settings::default();
    let execution = &settings.execution;
    let mut flags = Vec::new();
    if execution.feed != usual.execution.feed {
        flags.push(format!("--feed {}", execution.feed.name()));
    }
    if execution.timeout != usual.execution.timeout {
        flags.push(format!("--timeout {}", execution.timeout.as_secs_f64()));
    }
    if execution.max_output != usual.execution.max_output {
        flags.push(format!("--max-output {}", execution.max_output));
    }
    if let Some(memory) = execution.memory {
        flags.push(format!("--memory {memory}"));
    }
    if settings.suite.max_fixture != usual.suite.max_fixture {
        flags.push(format!("--max-fixture {}", settings.suite.max_fixture));
    }
    flags
}

fn comparing_flags(settings: &ComparisonSettings) -> Vec<String> {
    // Every field is named, so that a new one cannot be forgotten. The case says how it compares.
    let ComparisonSettings {
        compare: _,
        rules,
        normalize,
        checker,
        strict_stderr,
        ignore_exit_code,
        reject_code,
    } = settings;
    let mut flags = Vec::new();
    if let Some(code) = reject_code {
        flags.push(format!("--reject-code {code}"));
    }
    if let Some(share) = &rules.relative_tolerance {
        flags.push(format!("--relative-tolerance {share}"));
    }
    if let Some(tolerance) = &rules.tolerance {
        flags.push(format!("--tolerance {tolerance}"));
    }
    for pattern in &rules.unordered {
        flags.push(format!("--unordered {}", shell::word(pattern.to_string())));
    }
    if let Some(filter) = normalize {
        flags.push(format!("--normalize={}", shell::word(filter)));
    }
    if let Some(checker) = checker {
        flags.push(program_flag("checker", checker));
    }
    if *strict_stderr {
        flags.push("--strict-stderr".into());
    }
    if *ignore_exit_code {
        flags.push("--ignore-exit-code".into());
    }
    flags
}

/// A program from the configuration starts in that file's folder, which no flag can say.
fn program_flag(flag: &str, command: &CommandLine) -> String {
    if command.folder == Path::new(".") || command.is_built_in() {
        return format!("--{flag} {}", shell::word(&command.text));
    }
    let script = format!("cd {} && exec {} \"$@\"", shell::path(&command.folder), command.text);
    format!("--{flag} {}", shell::word(format!("sh -c {} sh", shell::word(script))))
}
