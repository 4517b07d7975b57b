//! Where a suite's cases are, and what each one expects.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{CommandLine, ComparisonSettings, Settings, identity};

/// With nothing set, cases are found in the layouts that need no configuration.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct LayoutSettings {
    pub files: Option<Glob>,
    /// The expected output, named from the input's folder.
    pub expect: Option<String>,
    /// A jq filter that turns a file into cases.
    pub each: Option<String>,
    /// With none, each file's extension says.
    pub table: Option<TableFormat>,
    pub must_reject: Vec<Glob>,
    pub must_reject_if: Option<String>,
    pub exclude: Vec<Glob>,
    /// A file that lists the ids to keep.
    #[serde(serialize_with = "identity::optional_path")]
    pub only: Option<PathBuf>,
    pub unpaired: Unpaired,
    pub fresh_folder: bool,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Glob {
    pub text: String,
    /// The folder that it is written from.
    #[serde(serialize_with = "identity::path")]
    pub folder: PathBuf,
    /// False if it may be meant for cases that this job does not look at.
    #[serde(skip)]
    pub must_match: bool,
}

/// How a file is read before the filter gets it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TableFormat {
    Json,
    Yaml,
    Toml,
    Csv,
    Text,
}

impl TableFormat {
    pub const ALL: [Self; 5] = [Self::Json, Self::Yaml, Self::Toml, Self::Csv, Self::Text];

    pub fn name(self) -> &'static str {
        ["json", "yaml", "toml", "csv", "text"][self as usize]
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Json => &["json", "jsonl"],
            Self::Yaml => &["yaml", "yml"],
            Self::Toml => &["toml"],
            Self::Csv => &["csv", "tsv"],
            Self::Text => &["txt"],
        }
    }

    pub fn of(file: &Path) -> Self {
        let extension = file.extension().unwrap_or_default();
        let fits = |format: &Self| {
            format.extensions().iter().any(|own| extension.eq_ignore_ascii_case(own))
        };
        Self::ALL.into_iter().find(fits).unwrap_or(Self::Json)
    }
}

/// What becomes of an input with no expected output.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unpaired {
    #[default]
    Error,
    Skip,
    Run,
}

/// A `[suite.NAME]` of the configuration, with all that it inherits.
#[derive(Clone, Serialize)]
pub struct NamedSuite {
    pub name: String,
    pub layout: LayoutSettings,
    pub comparison: ComparisonSettings,
    /// In place of the job's.
    pub driver: Option<CommandLine>,
    /// The file that describes it.
    #[serde(serialize_with = "identity::path")]
    pub config: PathBuf,
}

/// One suite's settings, whether it is named or not.
#[derive(Clone, Copy)]
pub struct SuiteView<'a> {
    /// 0 for the job's own settings. A case names its suite by this.
    pub index: usize,
    pub named: Option<&'a NamedSuite>,
    pub layout: &'a LayoutSettings,
    pub comparison: &'a ComparisonSettings,
}

impl NamedSuite {
    pub fn view(&self, index: usize) -> SuiteView<'_> {
        SuiteView { index, named: Some(self), layout: &self.layout, comparison: &self.comparison }
    }
}

impl Settings {
    /// For the cases that belong to no named suite.
    pub fn unnamed_suite(&self) -> SuiteView<'_> {
        SuiteView {
            index: 0,
            named: None,
            layout: &self.suite.layout,
            comparison: &self.comparison,
        }
    }

    pub fn named_suites(&self) -> impl Iterator<Item = SuiteView<'_>> {
        (1..).zip(&self.suite.named).map(|(index, named)| named.view(index))
    }

    /// Of every program that the job may start.
    pub fn commands(&self) -> Vec<&CommandLine> {
        let mut commands = Vec::from_iter(&self.suite.drivers);
        commands.extend(&self.execution.driver);
        commands.extend(self.execution.referee.iter().map(|referee| &referee.command));
        commands.extend(self.suite.oracle.iter().chain(&self.suite.validator));
        commands.extend(self.suite.named.iter().flat_map(|named| &named.driver));
        commands.extend(self.suites().flat_map(|view| &view.comparison.checker));
        commands
    }

    pub fn has_checker(&self, suite: usize) -> bool {
        self.suites().nth(suite).is_some_and(|view| view.comparison.checker.is_some())
    }

    /// In the order of their indexes.
    pub fn suites(&self) -> impl Iterator<Item = SuiteView<'_>> {
        std::iter::once(self.unnamed_suite()).chain(self.named_suites())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::RefereeSettings;

    fn command(text: &str) -> CommandLine {
        CommandLine::here(text.into())
    }

    /// Of the two named suites, only the second has programs of its own.
    fn two_suites() -> Settings {
        let named = |name: &str| NamedSuite {
            name: name.into(),
            layout: LayoutSettings { each: Some(format!(".{name}")), ..LayoutSettings::default() },
            comparison: ComparisonSettings::default(),
            driver: None,
            config: "testfest.toml".into(),
        };
        let mut settings = Settings::default();
        settings.suite.named = vec![named("plain"), named("own")];
        settings.suite.named[1].driver = Some(command("suite's driver"));
        settings.suite.named[1].comparison.checker = Some(command("suite's checker"));
        settings
    }

    #[test]
    fn the_jobs_own_suite_is_0_and_the_named_ones_follow_with_their_layouts() {
        let settings = two_suites();
        let views = settings.suites().map(|view| {
            (view.index, view.named.map(|named| named.name.as_str()), view.layout.each.as_deref())
        });
        assert_eq!(
            Vec::from_iter(views),
            [(0, None, None), (1, Some("plain"), Some(".plain")), (2, Some("own"), Some(".own"))]
        );
    }

    #[test]
    fn a_checker_is_its_own_suites_alone() {
        let mut settings = two_suites();
        assert_eq!([0, 1, 2].map(|suite| settings.has_checker(suite)), [false, false, true]);
        settings.comparison.checker = Some(command("checker"));
        assert_eq!([0, 1, 2].map(|suite| settings.has_checker(suite)), [true, false, true]);
    }

    #[test]
    fn every_program_is_among_the_commands() {
        let mut settings = two_suites();
        settings.comparison.checker = Some(command("checker"));
        settings.execution.driver = Some(command("driver"));
        settings.execution.referee = Some(RefereeSettings {
            command: command("referee"),
            timeout: settings.execution.timeout,
            stop_driver: false,
            loopback: false,
        });
        settings.suite.drivers = vec![command("left"), command("right")];
        settings.suite.oracle = Some(command("oracle"));
        settings.suite.validator = Some(command("validator"));
        let mut commands = Vec::from_iter(settings.commands().into_iter().map(CommandLine::label));
        commands.sort();
        assert_eq!(
            commands.join(", "),
            "checker, driver, left, oracle, referee, right, suite's checker, suite's driver, validator"
        );
    }
}
