//! The shell command that repeats a failure.

use crate::driver::Driver;
use crate::settings::{Feed, Settings};
use crate::suite::fixture::LoadedCase;
use crate::text;

/// Empty for a driver that cannot be started.
pub fn rerun_line(driver: &dyn Driver, loaded: &LoadedCase, settings: &Settings) -> String {
    let Some(invocation) = driver.invocation() else { return String::new() };
    let file = text::of_name(loaded.case.file());
    let file = text::shell_word(&file);
    let command = invocation.command();
    let command = text::shell_word(&command);
    match settings.execution.feed {
        Feed::Verbatim if !loaded.input.was_recoded => {
            format!("{} < {file}", invocation.anywhere())
        }
        Feed::Verbatim => format!("testfest run {file} --driver {command}"),
        feed => format!("testfest run {file} --driver {command} --feed {}", feed.name()),
    }
}
