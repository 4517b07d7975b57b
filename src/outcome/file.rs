//! The JSON report's file format. `docs/report.schema.json` describes it.
//!
//! Stored reports must stay readable: add fields with a default, and never change one.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::finding::REFUSAL;
use super::{Command, Grading, Report};

const FORMAT: u64 = 1;

impl Report {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct File<'a> {
            format: u64,
            #[serde(flatten)]
            report: &'a Report,
            // Last, because a report is recognised by how it starts.
            version: &'a str,
        }
        // serde_json writes a few bytes at a time, which is slow through a `dyn`.
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        let version = env!("TESTFEST_VERSION");
        serde_json::to_writer(&mut out, &File { format: FORMAT, report: self, version })?;
        out.write_all(b"\n")?;
        out.flush()
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Header {
            format: u64,
        }
        let text = text::read_file(path)?;
        let Header { format } = parse(&text)?;
        ensure!(
            format <= FORMAT,
            "it has format {format}, and this testfest reads formats up to {FORMAT}; upgrade testfest"
        );
        let mut report: Self = parse(&text)?;
        // Each flattened part takes a pass of its own, since serde would lose its exact numbers.
        report.identity = parse(&text)?;
        report.gates = parse(&text)?;
        if report.command == Command::Fest {
            let mut grading: Grading = parse(&text)?;
            grading.filter = grading.filter.or_else(|| filter_in(&report.notices));
            report.grading = Some(grading);
        }
        ensure!(
            report.shard.is_none_or(|shard| (1..=shard.count).contains(&shard.index)),
            "its shard number is impossible"
        );
        report.complete_findings();
        report.separate_quotations();
        report.compose_names();
        Ok(report)
    }

    /// Earlier releases named a team just as its folder's name was stored.
    fn compose_names(&mut self) {
        let Some(grading) = &mut self.grading else { return };
        let late = grading.late.iter_mut().map(|late| &mut late.team);
        let teams = self
            .teams
            .iter_mut()
            .map(|team| &mut team.name)
            .chain(&mut grading.other_teams)
            .chain(late);
        let authors = self.cases.iter_mut().map(|case| &mut case.team);
        let found = self.findings.iter_mut().map(|finding| &mut finding.team);
        let compose = |name: &mut Arc<str>| {
            if !name.is_ascii() {
                *name = text::composed(name).into();
            }
        };
        teams.chain(authors).chain(found).for_each(compose);
        self.all_results_mut().map(|result| &mut result.driver).for_each(compose);
    }

    /// The reports of earlier releases have one message for staff and teams alike.
    fn separate_quotations(&mut self) {
        let own_words = |message: &str| {
            let quoting = [REFUSAL, "the validator refuses", "the checker rejects"];
            let (sentence, _) = message.split_once(": ")?;
            quoting.iter().any(|start| sentence.starts_with(start)).then(|| sentence.to_owned())
        };
        for finding in &mut self.findings {
            finding.team_message =
                finding.team_message.take().or_else(|| own_words(&finding.message));
        }
        for result in self.all_results_mut() {
            if let Some(sentence) = own_words(&result.message) {
                result.detail_mut().team_message.get_or_insert(sentence);
            }
        }
    }

    /// Format 1 holds a refusal only as a sentence, and tells of a shared file only with the case.
    fn complete_findings(&mut self) {
        let sharing = self.cases.iter().filter(|case| case.shares_file);
        let sharing: HashSet<_> = sharing.map(|case| &case.id).collect();
        for finding in &mut self.findings {
            let reason =
                finding.message.strip_prefix(REFUSAL).and_then(|rest| rest.strip_prefix(": "));
            finding.refusal = reason.map(|reason| reason.to_owned().into());
            finding.shares_file = finding.case.as_ref().is_some_and(|id| sharing.contains(id));
        }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        if error.is_eof() {
            return anyhow!("it is truncated; run the command that wrote it again");
        }
        anyhow!("it is not a testfest report: {error}")
    })
}

/// Every report has a list of disputes, also one that has no grading.
pub(super) fn grading<S: Serializer>(grading: &Option<Grading>, to: S) -> Result<S::Ok, S::Error> {
    match grading {
        Some(grading) => grading.serialize(to),
        None => to.collect_map([("disputes", [(); 0])]),
    }
}

/// The first reports of format 1 tell of a filter only in a notice.
fn filter_in(notices: &[String]) -> Option<String> {
    notices.iter().find_map(|notice| {
        let rest = notice.strip_prefix("only cases that match --filter ")?;
        Some(rest.rsplit_once(" were used")?.0.to_owned())
    })
}
