use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::console::Stream;
use super::flags::CaseFlags;
use super::flags::VerifyingFlags;
use crate::interrupt;
use crate::jobs::author::{self, Blessing};
use crate::outcome::{Finding, FindingKind};
use crate::report::page::{Page, Tone};
use crate::report::{failure, finding};
use crate::{files, json, text};

/// Write missing outputs and correct wrong ones, from the oracle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest bless Deliverables/3/3.1 --dry-run
  testfest bless tests --oracle 'python3 reference.py'")]
pub struct Args {
    #[command(flatten)]
    cases: CaseFlags,
    /// Show what would change and write nothing; exit 1 if anything would
    #[arg(long, help_heading = "Cases")]
    dry_run: bool,
    #[command(flatten)]
    verifying: VerifyingFlags,
}

impl Args {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let settings = self.verifying.settings(config);
        self.verifying.engine.start()?;
        let (plans, oracle) = crate::jobs::verify::with_examiner(
            &settings,
            &super::console::Bar::new(),
            |examiner| author::plan_blessing(&self.cases.find()?, examiner),
        )?;
        ensure!(!interrupt::happened(), "interrupted");
        let verb = if self.dry_run { "would write" } else { "wrote" };
        let (mut page, mut written, mut refused) = (Page::default(), 0, 0);
        let outcome = plans.iter().try_for_each(|plan| {
            match plan {
                Blessing::Right => {}
                Blessing::Refused(findings) => {
                    findings.iter().for_each(|found| finding::show(&mut page, found));
                    refused += 1;
                }
                Blessing::Write { path, replies, reason } => {
                    let (name, text) = (text::of_name(path), json::readable(replies));
                    if !self.dry_run {
                        files::replace(path, |file| file.write_all(text.as_bytes()))
                            .with_context(|| format!("cannot write {name}"))?;
                    }
                    page.put(Tone::Good, verb).line(Tone::Strong, format!(" {name}"));
                    change(&mut page, reason, &text);
                    written += 1;
                }
            }
            page.gap();
            anyhow::Ok(())
        });
        if outcome.is_ok() {
            let right = plans.len() - written - refused;
            page.line(
                Tone::Strong,
                format!(
                    "{verb} {} from {oracle}; {right} already right, {refused} left broken",
                    text::count(written, "output")
                ),
            );
        }
        Stream::Out.show(&page)?;
        outcome.map(|()| refused == 0 && !(self.dry_run && written > 0))
    }
}

fn change(page: &mut Page, reason: &Finding, new_text: &str) {
    if reason.kind == FindingKind::WrongOutput {
        page.line(Tone::Dim, "  the old output, held against the oracle's:");
        return failure::differences(
            page,
            &reason.differences,
            reason.more_differences,
            reason.drawing.as_ref(),
            ["new", "old"],
        );
    }
    page.field(
        "was",
        if reason.kind == FindingKind::MissingOutput {
            "missing".into()
        } else {
            format!("not JSON: {}", reason.message)
        },
    );
    page.quote("now", new_text, 12);
}
