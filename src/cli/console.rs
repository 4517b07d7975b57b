//! Standard output, standard error and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Progress;
use crate::located::LocatedError;
use crate::report::page::{Page, Tone};
use crate::report::{github, snippet};

pub fn choose_colour(choice: clap::ColorChoice) {
    let choice = match choice {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    };
    choice.write_global();
}

pub fn is_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    /// A reader that has left, such as `head`, is no error and changes no exit code.
    pub fn send(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut stream: Box<dyn Write> = match self {
            Self::Out => Box::new(io::stdout().lock()),
            Self::Err => Box::new(io::stderr().lock()),
        };
        match write(&mut stream).and_then(|()| stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    pub fn show(self, page: &Page) -> Result<()> {
        self.show_guarded(page, github::inert)
    }

    /// For a page that may be piped into another program.
    pub fn show_data(self, page: &Page) -> Result<()> {
        self.show_guarded(page, github::inert_data)
    }

    fn show_guarded(self, page: &Page, guard_on_github: fn(&str) -> String) -> Result<()> {
        let choice = match self {
            Self::Out => anstream::AutoStream::choice(&io::stdout()),
            Self::Err => anstream::AutoStream::choice(&io::stderr()),
        };
        let mut text =
            if choice == anstream::ColorChoice::Never { page.text() } else { page.ansi() };
        if is_github() {
            text = guard_on_github(&text);
        }
        self.send(|out| out.write_all(text.as_bytes()))
    }
}

pub fn complain(message: String) {
    let _ = Stream::Err
        .show(&Page::of(|page| page.put(Tone::Bad, "error: ").line(Tone::Plain, message)));
}

pub fn explain(error: &anyhow::Error) {
    complain(format!("{error:#}"));
    if let Some(LocatedError { place, .. }) = error.downcast_ref() {
        let _ = Stream::Err
            .show(&Page::of(|page| snippet::show(page, Some(place.line), &place.excerpt)));
    }
}

/// Drawn on stderr if that is a terminal, and gone once dropped.
pub struct Bar {
    bar: Option<ProgressBar>,
    failures: AtomicUsize,
}

impl Bar {
    pub fn new() -> Self {
        let bar = if io::stderr().is_terminal() { Some(ProgressBar::no_length()) } else { None };
        Self { bar, failures: AtomicUsize::new(0) }
    }

    pub fn hide_during<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Progress for Bar {
    fn begin(&self, activity: &'static str, steps: usize) {
        let Some(bar) = &self.bar else { return };
        let template = match steps {
            usize::MAX => "{prefix} {pos} {elapsed}",
            _ => "{prefix} [{bar:30}] {pos}/{len}, {eta} left{msg}",
        };
        self.failures.store(0, Relaxed);
        bar.set_style(
            ProgressStyle::with_template(template)
                .expect("the template is valid")
                .progress_chars("=> "),
        );
        bar.reset();
        bar.set_length(steps as u64);
        bar.set_prefix(activity);
        bar.set_message("");
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
    }

    fn step(&self, failed: bool) {
        let Some(bar) = &self.bar else { return };
        if failed {
            bar.set_message(format!(", {} failed", self.failures.fetch_add(1, Relaxed) + 1));
        }
        bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
