//! From flags to typed settings.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use compare::json::Rules;
use exec::interrupt;

use super::config::Config;
use super::console::Bar;
use super::flags::{
    CaseFlags, ClassFlags, ComparingFlags, DriverFlags, EngineFlags, EqualityFlags,
    KnownFailureFlags, LayoutFlags, ReadingFlags, RefereeFlags, VerifyingFlags,
};
use crate::class::ClassSource;
use crate::engine::Engine;
use crate::gates::KnownFailureFile;
use crate::settings::{
    ClassSettings, CommandLine, ComparisonSettings, Deadlines, Glob, LayoutSettings,
    RefereeSettings, Settings,
};
use crate::suite::{self, Suite};

/// The program that a flag names. One from the configuration starts in that file's folder.
pub fn command_line(config: &Config, flag: &str, text: Option<&str>) -> Option<CommandLine> {
    Some(CommandLine { text: text?.into(), folder: config.home_of(flag).into(), name: None })
}

/// `--driver`, which may be a name under `[drivers]`, started in `--cwd` if that is given.
pub fn driver(
    config: &Config,
    text: Option<&str>,
    cwd: Option<&Path>,
) -> Result<Option<CommandLine>> {
    let mut driver = match text.and_then(|name| config.drivers.get_key_value(name)) {
        Some((name, text)) => Some(CommandLine {
            text: text.clone(),
            folder: config.folder().into(),
            name: Some(name.clone()),
        }),
        None => command_line(config, "driver", text),
    };
    if let Some(cwd) = cwd {
        ensure!(cwd.is_dir(), "--cwd {} is not a folder", text::of_name(cwd));
        if let Some(driver) = &mut driver {
            driver.folder = cwd.into();
        }
    }
    Ok(driver)
}

impl CaseFlags {
    pub fn find(&self, settings: &Settings) -> Result<Suite> {
        suite::find(&self.paths, &self.filter, settings)
    }

    pub fn apply_to(&self, settings: &mut Settings, config: &Config) -> Result<()> {
        self.suites.apply_to(settings, config, self.paths.is_empty())
    }
}

impl LayoutFlags {
    /// `is_whole` says that the job looks at all the cases that these flags describe.
    pub fn settings(&self, config: &Config, is_whole: bool) -> LayoutSettings {
        let glob = |flag: &str, text: &String| {
            let folder = config.home_of(flag);
            let sees_all = is_whole && (self.files.is_some() || folder == Path::new("."));
            Glob {
                text: text::of_name(text).into(),
                folder: folder.into(),
                must_match: sees_all || !config.supplies(flag),
            }
        };
        LayoutSettings {
            files: self.files.as_ref().map(|text| glob("files", text)),
            each: self.each.clone(),
            table: self.table,
            expect: self.expect.clone(),
            must_reject: self.must_reject.iter().map(|text| glob("must-reject", text)).collect(),
            must_reject_if: self.must_reject_if.clone(),
            exclude: self.exclude.iter().map(|text| glob("exclude", text)).collect(),
            only: self.only.clone(),
            unpaired: self.unpaired,
            fresh_folder: self.fresh_folder,
        }
    }
}

impl ClassFlags {
    pub fn settings(&self, config: &Config) -> Result<ClassSettings> {
        let (assignment, staff) = (self.assignment.clone(), config.staff.clone());
        let deadlines = Deadlines {
            tests_due: self.tests_due,
            code_due: self.code_due,
            ..Deadlines::default()
        };
        let mut settings = ClassSettings {
            assignment,
            staff,
            deadlines,
            config_folder: config.folder().into(),
            ..ClassSettings::default()
        };
        settings.set_zone(self.time_zone)?;
        settings.check_deadlines()?;
        Ok(settings)
    }

    pub fn source(&self) -> ClassSource<'_> {
        ClassSource {
            root: &self.root,
            added: &self.cases,
            hidden: &self.hidden,
            against: &[],
            filters: &self.filter,
        }
    }
}

impl ReadingFlags {
    pub fn start_threads(&self) -> Result<()> {
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        let threads = jobs.map_or(1, NonZeroUsize::get).min(exec::most_children());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build_global().context("cannot start threads")
    }
}

impl EqualityFlags {
    pub fn settings(&self) -> ComparisonSettings {
        let rules = Rules {
            tolerance: self.tolerance.clone(),
            relative_tolerance: self.relative_tolerance.clone(),
            unordered: self.unordered.clone(),
            is_subset: false,
        };
        ComparisonSettings {
            compare: self.compare,
            rules,
            ignore_case: self.ignore_case,
            normalize: self.normalize.clone(),
            ..ComparisonSettings::default()
        }
    }
}

impl ComparingFlags {
    pub fn settings(&self, config: &Config) -> ComparisonSettings {
        ComparisonSettings {
            checker: command_line(config, "checker", self.checker.as_deref()),
            reject_code: self.reject_code,
            ..self.equality.settings()
        }
    }
}

impl EngineFlags {
    pub fn settings(&self, config: &Config, oracle: Option<&str>) -> Settings {
        let mut settings = Settings::default();
        settings.execution.timeout = self.timeout;
        settings.execution.max_output = self.max_output;
        settings.execution.warm = self.warm;
        settings.comparison = self.comparing.settings(config);
        settings.suite.oracle = command_line(config, "oracle", oracle);
        settings.suite.validator = command_line(config, "validator", self.validator.as_deref());
        settings.suite.max_fixture = self.reading.max_fixture;
        settings
    }

    /// Starts the engine, its threads, and the watch for signals.
    pub fn start<'a>(&self, settings: &'a Settings, bar: &'a Bar) -> Result<Engine<'a>> {
        let engine = Engine::new(settings, bar)?;
        // A term starts an engine for each assignment.
        if !interrupt::is_watching() {
            self.reading.start_threads()?;
            interrupt::watch(&compare::cancel::flag())?;
        }
        Ok(engine)
    }
}

impl VerifyingFlags {
    pub fn settings(&self, config: &Config) -> Settings {
        self.engine.settings(config, self.oracle.as_deref())
    }
}

impl DriverFlags {
    pub fn apply_to(&self, settings: &mut Settings) {
        settings.execution.feed = self.feed;
        let quota = &mut settings.execution.quota;
        quota.memory = self.memory.unwrap_or(quota.memory);
        quota.processes = self.processes.unwrap_or(quota.processes);
        settings.comparison.strict_stderr = self.strict_stderr;
        settings.comparison.ignore_exit_code = self.ignore_exit_code;
    }
}

impl RefereeFlags {
    pub fn apply_to(&self, settings: &mut Settings, config: &Config) -> Result<()> {
        let Some(command) = command_line(config, "referee", self.referee.as_deref()) else {
            for (flag, is_set) in [("loopback", self.loopback), ("stop-driver", self.stop_driver)] {
                ensure!(!is_set || config.supplies(flag), "--{flag} needs --referee CMD");
            }
            return Ok(());
        };
        let timeout = self
            .referee_timeout
            .unwrap_or(RefereeSettings::usual_timeout(settings.execution.timeout));
        settings.execution.referee = Some(RefereeSettings {
            command,
            timeout,
            stop_driver: self.stop_driver,
            loopback: self.loopback,
        });
        settings.suite.is_refereed = true;
        Ok(())
    }
}

impl KnownFailureFlags {
    pub fn file<'a>(&'a self, config: &'a Config) -> Result<Option<KnownFailureFile<'a>>> {
        let (path, update) = (self.known_failures.as_deref(), self.update_known_failures);
        ensure!(path.is_some() || !update, "--update-known-failures needs --known-failures FILE");
        Ok(path.map(|path| KnownFailureFile {
            path,
            base: config.home_of("known-failures"),
            update,
        }))
    }
}
