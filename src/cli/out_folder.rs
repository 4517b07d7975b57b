//! `--out`, and what to say after writing to it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use text::shell;

use crate::gradebook;
use crate::outcome::Report;
use crate::report::folder::rewrites;
use crate::report::page::{Page, Tone};
use crate::report::{folder, gradescope};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct FolderFlags {
    /// Write a fest's index.html, report.json, grades.csv and each team's feedback here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// When students see the tests in their results.json [default: visible, or what a merged report had]
    #[arg(long, value_name = "WHEN", value_parser = gradescope::VISIBILITIES)]
    gradescope_visibility: Option<String>,
}

impl FolderFlags {
    pub fn write(&self, report: &mut Report, advice: &mut Page) -> Result<()> {
        let Some(grading) = &mut report.grading else { return Ok(()) };
        if self.gradescope_visibility.is_some() {
            grading.gradescope_visibility.clone_from(&self.gradescope_visibility);
        }
        let visibility = grading.gradescope_visibility.clone().unwrap_or_else(|| "visible".into());
        let Some(out) = &self.out else { return Ok(()) };
        rewrites::flag(report, out);
        let stored = out.join(folder::REPORT);
        advice.lines(Tone::Plain, &folder::changes_of_marks(report, &stored));
        if stored.is_file()
            && let Err(edit) = gradebook::ensure_unedited(&stored)
        {
            advice.line(Tone::Warn, format!("These marks lack a change: {edit:#}"));
        }
        let has_kept_earlier = folder::write(report, out, &visibility)
            .with_context(|| format!("cannot write {}", text::of_name(out)))?;
        if has_kept_earlier {
            let line =
                "The marks that were in the folder are kept as previous-grades.csv and so on.";
            advice.line(Tone::Plain, line);
        }
        Ok(())
    }

    /// After a regrade, gives the command that folds it into the class's marks. `json` is where else
    /// the report went.
    pub fn advise_merge(&self, report: &Report, json: Option<&Path>, advice: &mut Page) {
        let Some(grading) = &report.grading else { return };
        if grading.other_teams.is_empty() || report.not_final().is_some() {
            return;
        }
        let out = self.out.as_deref();
        let kept =
            out.and_then(|out| folder::class_and_regrades(out, grading.assignment.as_deref()));
        let regrade = json.map(PathBuf::from).or(out.map(|out| out.join(folder::REPORT)));
        let (lead, reports) = match (kept, regrade) {
            (Some(kept), _) => ("", kept),
            (None, Some(regrade)) => {
                (", which CLASS.json holds", vec!["CLASS.json".into(), regrade])
            }
            (None, None) => (
                ", which CLASS.json holds, run it with --json regrade.json, and then",
                vec!["CLASS.json".into(), "regrade.json".into()],
            ),
        };
        let reports: Vec<String> = reports.iter().map(|path| shell::path(path)).collect();
        let out = shell::path(out.unwrap_or("DIR".as_ref()));
        advice.line(Tone::Plain, format!("To fold this regrade into the class's marks{lead}:"));
        advice.line(Tone::Strong, format!("  testfest merge {} --out {out}", reports.join(" ")));
    }
}
