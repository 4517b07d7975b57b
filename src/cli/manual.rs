//! Shell completions and man pages, made from the flag definitions.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::console::Stream;
use crate::text;

/// Print shell completions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(testfest completions bash)
  testfest completions fish > ~/.config/fish/completions/testfest.fish")]
pub struct Completions {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut command: clap::Command) -> Result<bool> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "testfest", &mut script);
        Stream::Out.send(|out| out.write_all(&script)).map(|()| true)
    }
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest man > testfest.1
  testfest man --dir ~/.local/share/man/man1")]
pub struct Man {
    /// Write a page for each command into this folder instead
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn run(&self, command: clap::Command) -> Result<bool> {
        let Some(folder) = &self.dir else {
            return Stream::Out
                .send(|out| clap_mangen::Man::new(command).render(out))
                .map(|()| true);
        };
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder));
        written.map(|()| true).with_context(|| format!("cannot write to {}", text::of_name(folder)))
    }
}
