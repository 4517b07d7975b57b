use anyhow::{Context, Result};

use super::config::Config;
use super::console::{Bar, Stream};
use super::flags::{CaseFlags, VerifyingFlags};
use crate::author::{self, Blessing, BlessingPlan};
use crate::outcome::{Finding, FindingKind};
use crate::report::finding;
use crate::report::page::{Page, Tone};
use crate::{files, paths};

/// Write missing outputs and correct wrong ones, from the oracle
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest bless Deliverables/3/3.1
  testfest bless Deliverables/3/3.1 --dry-run
  testfest bless tests --oracle 'python3 reference.py'")]
pub struct BlessCommand {
    #[command(flatten)]
    cases: CaseFlags,
    /// Show what would change and write nothing; exit 1 if anything would
    #[arg(long, help_heading = "Cases")]
    dry_run: bool,
    #[command(flatten)]
    verifying: VerifyingFlags,
}

impl BlessCommand {
    pub fn run(&self, config: &Config) -> Result<bool> {
        let plan = self.plan(config)?;
        // What was written before an error is shown too.
        let mut page = Page::default();
        let all_is_well = self.carry_out(&plan, &mut page);
        Stream::Out.show(&page)?;
        all_is_well
    }

    fn plan(&self, config: &Config) -> Result<BlessingPlan> {
        let mut settings = self.verifying.settings(config);
        self.cases.apply_to(&mut settings, config)?;
        let bar = Bar::new();
        let engine = self.verifying.engine.start(&settings, &bar)?;
        author::plan_blessing(&engine, &self.cases.find(&settings)?)
    }

    fn carry_out(&self, plan: &BlessingPlan, page: &mut Page) -> Result<bool> {
        let verb = if self.dry_run { "would write" } else { "wrote" };
        let (mut right, mut written, mut refused) = (0, 0, 0);
        for blessing in &plan.cases {
            match blessing {
                Blessing::Right => right += 1,
                Blessing::Refused(findings) => {
                    for found in findings {
                        finding::show(page, found);
                    }
                    refused += 1;
                }
                Blessing::Write { path, replies, reason } => {
                    let name = text::of_name(path);
                    let new_text = replies.text();
                    if !self.dry_run {
                        std::fs::create_dir_all(paths::folder_of(path))
                            .and_then(|()| {
                                files::replace(path, |file| file.write_all(replies.bytes()))
                            })
                            .with_context(|| format!("cannot write {name}"))?;
                    }
                    page.put(Tone::Good, verb).line(Tone::Strong, format!(" {name}"));
                    show_change(page, reason, &new_text);
                    written += 1;
                }
            }
            page.gap();
        }
        let outputs = text::count(written, "output");
        page.line(
            Tone::Strong,
            format!(
                "{verb} {outputs} from {}; {right} already right, {refused} left broken",
                plan.oracle
            ),
        );
        Ok(refused == 0 && !(self.dry_run && written > 0))
    }
}

fn show_change(page: &mut Page, reason: &Finding, new_text: &str) {
    match reason.kind {
        FindingKind::WrongOutput => {
            page.line(Tone::Dim, "  the old output, held against the oracle's:");
            finding::comparison(page, reason, &reason.differences, ["new", "old"]);
        }
        FindingKind::MissingOutput => {
            page.field("was", "missing");
            page.quote("now", new_text, 12);
        }
        _ => {
            page.field("was", format!("not JSON: {}", reason.message));
            page.quote("now", new_text, 12);
        }
    }
}
