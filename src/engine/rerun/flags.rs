//! Settings written back as flags.

use std::path::Path;

use exec::UNLIMITED;
use text::shell;

use crate::outcome::{CaseResult, Verdict};
use crate::settings::{
    self, CommandLine, Compare, ComparisonSettings, ExecutionSettings, FEST_QUOTA, Feed,
    RefereeSettings, Settings, SuiteView, USUAL_MAX_OUTPUT, USUAL_TIMEOUT,
};
use crate::suite::{Case, Expect};

/// What `testfest run` needs to be told to treat a suite as this job does.
pub struct SuiteFlags {
    /// Picks a named suite, whose layout the configuration has.
    picking: Option<String>,
    expect: Option<String>,
    each: String,
    is_refereed: bool,
    pub others: String,
}

impl SuiteFlags {
    pub fn new(view: SuiteView, settings: &Settings) -> Self {
        let mut comparison = view.comparison.clone();
        let mut others = limit_flags(settings);
        let nearest = settings::nearest_file();
        match view.named {
            Some(named) => {
                // It is long, and the configuration has it.
                comparison.normalize = None;
                if nearest.as_ref() != Some(&named.config) {
                    others.push(format!("--config {}", shell::path(&named.config)));
                }
            }
            None => {
                others.extend(nearest.map(|_| "--no-config".into()));
                others.extend(view.layout.table.map(|format| format!("--table {}", format.name())));
            }
        }
        others.extend(comparing_flags(&comparison));
        Self {
            picking: view.named.map(|named| format!("--suite={}", shell::word(&named.name))),
            expect: view
                .layout
                .expect
                .as_ref()
                .map(|template| format!("--expect={}", shell::word(template))),
            each: view.layout.each.clone().unwrap_or_default(),
            is_refereed: settings.suite.is_refereed,
            others: others.iter().map(|flag| format!(" {flag}")).collect(),
        }
    }

    /// What finds this case alone, and has it expect the same.
    pub fn for_case(&self, case: &Case) -> String {
        let mut flags = case.finding_flags(self.picking.as_deref(), &self.each);
        match case.expect {
            _ if self.picking.is_some() => {}
            Expect::Output => flags.extend(self.expect.clone()),
            Expect::Rejection => flags.push("--must-reject '*'".into()),
            Expect::Effects => {}
            Expect::Unstated if self.is_refereed => {}
            Expect::Unstated => flags.push("--unpaired run".into()),
        }
        if case.wants_fresh_folder {
            flags.push("--fresh-folder".into());
        }
        if case.compare != Compare::Json {
            flags.push(format!("--compare {}", case.compare.name()));
        }
        flags.join(" ")
    }
}

fn limit_flags(settings: &Settings) -> Vec<String> {
    let execution = &settings.execution;
    let mut flags = Vec::new();
    if execution.feed != Feed::Verbatim {
        flags.push(format!("--feed {}", execution.feed.name()));
    }
    flags.extend(output_limit_flag(execution));
    if let Some(RefereeSettings { command, timeout, stop_driver, loopback }) = &execution.referee {
        flags.push(program_flag("referee", command));
        if *timeout != RefereeSettings::usual_timeout(execution.timeout) {
            flags.push(format!("--referee-timeout {}", timeout.as_secs_f64()));
        }
        if *stop_driver {
            flags.push("--stop-driver".into());
        }
        if *loopback {
            flags.push("--loopback".into());
        }
    }
    if settings.suite.max_fixture != Settings::default().suite.max_fixture {
        flags.push(format!("--max-fixture {}", settings.suite.max_fixture));
    }
    flags
}

pub fn output_limit_flag(execution: &ExecutionSettings) -> Option<String> {
    let limit = execution.max_output;
    (limit != USUAL_MAX_OUTPUT).then(|| format!("--max-output {limit}"))
}

/// Whether it failed at a limit that `run` has. On its own, a driver that hangs or floods would never stop.
pub fn met_limit(result: &CaseResult) -> bool {
    matches!(result.verdict, Verdict::Timeout | Verdict::OutputLimit)
        || result.detail().limit.as_ref().is_some_and(|key| key != "max-disk")
}

/// A JVM is told its memory, and may fail for that.
pub fn has_own_memory(execution: &ExecutionSettings) -> bool {
    ![UNLIMITED, FEST_QUOTA.memory].contains(&execution.quota.memory)
}

/// The limits that can be a driver's own. A fest's usual quota is left out unless it was `exceeded`.
pub fn own_limit_flags(execution: &ExecutionSettings, exceeded: bool) -> String {
    let mut flags = String::new();
    if execution.timeout != USUAL_TIMEOUT {
        flags += &format!(" --timeout {}", execution.timeout.as_secs_f64());
    }
    for (key, limit, usual) in [
        ("memory", execution.quota.memory, FEST_QUOTA.memory),
        ("processes", execution.quota.processes, FEST_QUOTA.processes),
    ] {
        if limit != UNLIMITED && (exceeded || limit != usual) {
            flags += &format!(" --{key} {limit}");
        }
    }
    flags
}

pub fn comparing_flags(settings: &ComparisonSettings) -> Vec<String> {
    // Every field is named, so that a new one cannot be forgotten. The case says how it compares.
    let ComparisonSettings {
        compare: _,
        rules,
        ignore_case,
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
    if *ignore_case {
        flags.push("--ignore-case".into());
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
pub fn program_flag(flag: &str, command: &CommandLine) -> String {
    if command.folder == Path::new(".") || command.is_built_in() {
        return format!("--{flag} {}", shell::word(&command.text));
    }
    let program = command.program_text();
    let prefix = &command.text[..command.text.len() - program.len()];
    // The command follows as words, so that its placeholders are still filled in.
    let script = format!("cd {} && exec \"$@\"", shell::path(&command.folder));
    let words = exec::split(program, &command.folder)
        .and_then(|words| exec::with_root(&words, &command.folder));
    let words = shell::words(&words.unwrap_or_default());
    format!("--{flag} {}", shell::word(format!("{prefix}sh -c {} sh {words}", shell::word(script))))
}
