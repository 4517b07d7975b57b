//! From the `[suite.NAME]` sections, and `--suite`, to settings.

use anyhow::{Context, Result, bail};

use super::config::{Config, SuiteSection};
use super::flags::SuiteChoiceFlags;
use crate::settings::{ComparisonSettings, NamedSuite, Settings};

impl SuiteChoiceFlags {
    /// `is_whole` says that the job looks at all cases, and not only those beneath some paths.
    pub fn apply_to(&self, settings: &mut Settings, config: &Config, is_whole: bool) -> Result<()> {
        let are_picked = !self.suite.is_empty();
        let sees_all = is_whole && !are_picked;
        settings.suite.are_picked = are_picked;
        settings.suite.layout = self.layout.settings(config, sees_all);
        for section in self.sections(config)? {
            let mut named = named_suite(section, is_whole)
                .with_context(|| format!("in the suite {}", section.name))?;
            // What a suite inherits may be meant for another.
            let inherited = &settings.suite.layout;
            for glob in named.layout.exclude.iter_mut().chain(&mut named.layout.must_reject) {
                glob.must_match &= !inherited
                    .exclude
                    .iter()
                    .chain(&inherited.must_reject)
                    .any(|other| other.text == glob.text);
            }
            settings.suite.named.push(named);
        }
        if are_picked {
            let others = config.suites.iter().filter(|other| !self.suite.contains(&other.name));
            settings.suite.unpicked =
                others.filter_map(|other| named_suite(other, false).ok()).collect();
        }
        Ok(())
    }

    fn sections<'a>(&self, config: &'a Config) -> Result<Vec<&'a SuiteSection>> {
        let names: Vec<&str> = config.suites.iter().map(|section| &*section.name).collect();
        if let Some(unknown) = self.suite.iter().find(|name| !names.contains(&name.as_str())) {
            if names.is_empty() {
                bail!(
                    "there is no suite {unknown}; describe it under [suite.{unknown}] in testfest.toml"
                );
            }
            bail!("there is no suite {unknown}; the suites are {}", text::some_of(&names, 20));
        }
        if !self.suite.is_empty() {
            let is_picked = |section: &&SuiteSection| self.suite.contains(&section.name);
            return Ok(config.suites.iter().filter(is_picked).collect());
        }
        let is_given = |flag, value: &Option<String>| value.is_some() && !config.supplies(flag);
        let describes_own =
            is_given("files", &self.layout.files) || is_given("each", &self.layout.each);
        Ok(if describes_own { Vec::new() } else { config.suites.iter().collect() })
    }
}

fn named_suite(
    SuiteSection { name, keys, config }: &SuiteSection,
    is_whole: bool,
) -> Result<NamedSuite> {
    Ok(NamedSuite {
        name: name.clone(),
        layout: keys.layout.settings(config, is_whole),
        comparison: ComparisonSettings {
            strict_stderr: keys.strict_stderr,
            ignore_exit_code: keys.ignore_exit_code,
            ..keys.comparing.settings(config)
        },
        driver: super::settings::driver(config, keys.driver.as_deref(), keys.cwd.as_deref())?,
        config: config.path.clone().unwrap_or_default(),
    })
}
