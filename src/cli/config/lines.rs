//! Finds the line of the configuration that an error is about.

use toml::de::DeTable;

use super::Config;
use crate::settings::Mistake;
use crate::settings::staff::Staff;

impl Config {
    /// With the file and the line in front, if it is about a key of the file.
    pub fn place(&self, error: anyhow::Error) -> anyhow::Error {
        let is_from_file = |Mistake { keys, .. }: &&Mistake| {
            keys.first().is_some_and(|key| Staff::KEYS.contains(&&**key) || self.supplies(key))
        };
        let mistake = error.downcast_ref().filter(is_from_file);
        match mistake.and_then(|mistake| self.line_of(mistake)).zip(self.path.as_ref()) {
            Some((line, path)) => error.context(format!("{}: line {line}", text::of_name(path))),
            None => error,
        }
    }

    /// That of the first scope that has the key.
    pub(super) fn line_of(&self, mistake: &Mistake) -> Option<usize> {
        let file = DeTable::parse(&self.source).ok()?;
        let start_in = |scope: &[String]| {
            let mut table = Some(file.get_ref());
            let mut start = None;
            for wanted in scope.iter().chain(&mistake.keys) {
                let (key, value) = table?.iter().find(|(key, _)| key.get_ref() == wanted)?;
                (table, start) = (value.get_ref().as_table(), Some(key.span().start));
            }
            start
        };
        let start =
            self.scopes.iter().rev().map(Vec::as_slice).chain([&[][..]]).find_map(start_in)?;
        Some(1 + self.source[..start].matches('\n').count())
    }
}
