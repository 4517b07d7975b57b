//! Shell completions and man pages, made from the flag definitions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::Stream;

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
        Stream::Out.send(|out| out.write_all(&script))?;
        Ok(true)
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
        match &self.dir {
            Some(folder) => write_man_pages(command, folder)
                .with_context(|| format!("cannot write to {}", text::of_name(folder)))?,
            None => Stream::Out.send(|out| clap_mangen::Man::new(command).render(out))?,
        }
        Ok(true)
    }
}

fn write_man_pages(command: clap::Command, folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    clap_mangen::generate_to(command, folder)
}
