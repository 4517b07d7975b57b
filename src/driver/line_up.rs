//! The rows of a run: which driver takes which suite.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::unstartable::UnstartableDriver;
use super::{Driver, Referee, resolve};
use crate::settings::{CommandLine, Settings};

/// Who runs one suite in one row.
#[derive(Clone, Copy)]
pub enum Seat<'a> {
    Driver(&'a dyn Driver),
    /// The built-in game of each folder.
    Game,
    /// The suite has a driver of its own, in another row.
    Empty,
}

pub struct LineUp {
    drivers: Vec<Box<dyn Driver>>,
    /// How many of the drivers, from the first on, are for all suites.
    general: usize,
    /// For each of the settings' suites, its own driver as an index.
    own: Vec<Option<usize>>,
}

impl LineUp {
    /// `has_cases` tells the suites that need a driver, by their index.
    pub fn new(settings: &Settings, has_cases: impl Fn(usize) -> bool) -> Result<Self> {
        // Tried first, so that no driver is blamed for it.
        Referee::of(&settings.execution, None)?;
        let mut commands: Vec<&CommandLine> = Vec::new();
        for command in &settings.suite.drivers {
            let label = command.label();
            ensure!(
                commands.iter().all(|other| other.label() != label),
                "the driver {label} is named twice"
            );
            commands.push(command);
        }
        let general = commands.len();
        let mut own = Vec::new();
        for view in settings.suites() {
            let command = view.named.and_then(|named| named.driver.as_ref());
            own.push(match command {
                Some(command) if has_cases(view.index) => Some(index_of(command, &mut commands)),
                _ => None,
            });
        }

        let mut drivers = Vec::new();
        for command in commands {
            drivers.push(match resolve(command, &settings.execution, None) {
                Err(error) if general > 1 => Box::new(UnstartableDriver {
                    name: command.label().into(),
                    reason: format!("{error:#}"),
                }),
                resolved => resolved.context("cannot start the driver")?,
            });
        }
        Ok(Self { drivers, general, own })
    }

    pub fn names(&self) -> Vec<Arc<str>> {
        self.drivers.iter().map(|driver| driver.name().clone()).collect()
    }

    /// Each row has a seat for each suite. With several drivers for all suites, a row is a driver.
    pub fn rows(&self) -> Vec<Vec<Seat<'_>>> {
        let seat = |index: usize| Seat::Driver(&*self.drivers[index]);
        if self.general < 2 {
            let general = if self.general == 1 { seat(0) } else { Seat::Game };
            return vec![self.own.iter().map(|own| own.map_or(general, seat)).collect()];
        }
        let row = |index: usize| {
            let takes = |own: &Option<usize>| own.map_or(index < self.general, |own| own == index);
            self.own.iter().map(|own| if takes(own) { seat(index) } else { Seat::Empty }).collect()
        };
        (0..self.drivers.len()).map(row).collect()
    }
}

fn index_of<'a>(command: &'a CommandLine, commands: &mut Vec<&'a CommandLine>) -> usize {
    let is_same =
        |other: &&CommandLine| other.label() == command.label() && other.folder == command.folder;
    commands.iter().position(is_same).unwrap_or_else(|| {
        commands.push(command);
        commands.len() - 1
    })
}
