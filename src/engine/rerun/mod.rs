//! The shell command that repeats a failure.

mod flags;
mod for_team;

use flags::{SuiteFlags, has_own_memory, met_limit, own_limit_flags, program_flag};
pub use for_team::TeamRerun;
use text::shell;

use crate::driver::{Driver, Invocation};
use crate::outcome::CaseResult;
use crate::settings::{ExecutionSettings, Feed, Settings};
use crate::suite::fixture::LoadedCase;

/// A longer input with no file of its own is not written out in the command.
const LONGEST_PRINTED: usize = 1000;

pub struct Rerun {
    /// Whether a shell's `<` gives a driver what testfest gave it.
    is_fed_plainly: bool,
    oracle_flag: Option<String>,
    /// In the order of the settings' suites.
    suites: Vec<SuiteFlags>,
}

impl Rerun {
    pub fn new(settings: &Settings) -> Self {
        let execution = &settings.execution;
        Self {
            is_fed_plainly: execution.feed == Feed::Verbatim && execution.referee.is_none(),
            oracle_flag: settings
                .suite
                .oracle
                .as_ref()
                .map(|oracle| program_flag("oracle", oracle)),
            suites: settings.suites().map(|view| SuiteFlags::new(view, settings)).collect(),
        }
    }

    /// Empty for a driver that cannot be started.
    pub fn line(
        &self,
        driver: &dyn Driver,
        execution: &ExecutionSettings,
        loaded: &LoadedCase,
        result: &CaseResult,
    ) -> String {
        let Some(invocation) = driver.invocation() else { return String::new() };
        let exceeded = result.detail().limit.is_some();
        let case = &loaded.case;
        // PowerShell cannot feed a program a file byte for byte.
        let needs_testfest = met_limit(result)
            || (has_own_memory(execution) && !exceeded)
            || shell::IS_POWERSHELL
            || invocation.serves
            || loaded.input.was_recoded
            || case.has_own_folder()
            || case.wants_fresh_folder
            || (case.extras().is_some_and(|extras| extras.setup.source.is_some())
                && !invocation.starts_here())
            || case.effects().is_some()
            || result.detail().checker_failed;
        if self.is_fed_plainly && !needs_testfest {
            let input = loaded.input.bytes();
            if let Some(file) = loaded.case.input_file() {
                return invocation.direct(Some(file), &[]);
            }
            if input.len() <= LONGEST_PRINTED && !invocation.takes_input_file() {
                return format!(
                    "{} | {}",
                    shell::printing(input),
                    invocation.direct(None, case.args())
                );
            }
        }
        invocation.through(self.testfest_run(
            invocation,
            loaded,
            &own_limit_flags(execution, exceeded),
        ))
    }

    fn testfest_run(&self, invocation: &Invocation, loaded: &LoadedCase, limits: &str) -> String {
        let suite = &self.suites[loaded.case.suite];
        let driver = shell::word(invocation.command());
        let mut line = format!("testfest run {} --driver {driver}", suite.for_case(&loaded.case));
        if !invocation.starts_here() {
            line += &format!(" --cwd {}", shell::path(&invocation.folder));
        }
        if let Some(flag) = &self.oracle_flag
            && loaded.expects_oracles_replies
        {
            line += &format!(" {flag}");
        }
        line + limits + &suite.others
    }
}
