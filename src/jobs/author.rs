//! Writes fixtures: `new` and `bless`. Neither writes an output that an oracle has not given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::detect::{self, Election};
use super::examine::Examined;
use super::verify::{self, Examiner};
use crate::driver::{BuiltInDriver, Driver};
use crate::files;
use crate::games::GAMES;
use crate::json::{self, Value};
use crate::outcome::{Finding, FindingKind};
use crate::paths;
use crate::suite::fixture::{self, Document, Fixture, Unusable};
use crate::suite::{self, Case, Suite};
use crate::text;

const NO_ORACLE: &str = "no built-in game fits, so there is nothing to give the right replies; name an oracle with --oracle CMD";

#[derive(Default)]
pub struct Added {
    /// The input and the output, unless there is an error among the findings.
    pub pair: Option<[PathBuf; 2]>,
    pub replies: Vec<Value>,
    pub oracle: String,
    pub findings: Vec<Finding>,
}

/// Verifies an input that came from `source`, and stores it as the folder's next pair.
pub fn add(
    folder: &Path,
    source: &Path,
    input: Result<Document, Unusable>,
    examiner: &Examiner,
) -> Result<Added> {
    let case = Case::lone(source);
    let input = match input {
        Ok(input) => input,
        Err(problem) => {
            return Ok(Added {
                findings: vec![problem.finding(&case, source)],
                ..Added::default()
            });
        }
    };
    let mut neighbours =
        if folder.exists() { suite::discover(&[folder.to_owned()])? } else { Suite::default() };
    neighbours.retain(|case| paths::folder_of(case.file()) == paths::or_dot(&paths::tidy(folder)));
    let (mut election, mut twin) = (Election::default(), None);
    election.count(detect::ballot(Some(&input.values)));
    for neighbour in &neighbours.cases {
        let fixture = Fixture::read(neighbour, examiner.max_fixture);
        election.count(detect::ballot(fixture.requests()));
        twin = twin.or((fixture.requests() == Some(&input.values)).then_some(neighbour));
    }
    let game = election
        .winner()
        .or(detect::ballot(Some(&input.values)).flatten())
        .map(|game| BuiltInDriver::of(GAMES[game]));
    let oracle = examiner.oracle.or(game.as_ref().map(|game| game as &dyn Driver));
    let examined = Examined::of(
        &case,
        Fixture { input: Some(input), ..Fixture::default() },
        oracle,
        examiner.judge,
        examiner.settings,
    );
    let Fixture { input, mut findings, .. } = examined.fixture;
    let (Some(input), Some(replies), Some(oracle)) = (input, examined.answer, oracle) else {
        return if findings.is_empty() {
            bail!(NO_ORACLE)
        } else {
            Ok(Added { findings, ..Added::default() })
        };
    };
    if replies.is_empty() {
        return Ok(Added { findings: vec![no_reply(&case)], ..Added::default() });
    }
    findings.extend(
        twin.map(|twin| verify::duplicate(&Case { team: twin.team.clone(), ..case }, twin)),
    );
    Ok(Added {
        pair: Some(store_pair(folder, &input.text, &replies)?),
        replies,
        oracle: oracle.name().to_string(),
        findings,
    })
}

/// Silence is how an oracle meets an undefined request, and how a broken one meets any.
fn no_reply(case: &Case) -> Finding {
    let help = "if no reply is the right one, write the empty output file yourself";
    fixture::finding(case, FindingKind::Unspecified, "the oracle gave no reply to this input", help)
}

/// Stores a pair under the folder's next free number.
pub fn store_pair(folder: &Path, input: &str, replies: &[Value]) -> Result<[PathBuf; 2]> {
    let cannot = |path: &Path| format!("cannot write {}", text::of_name(path));
    std::fs::create_dir_all(folder).with_context(|| cannot(folder))?;
    let mut taken = None;
    loop {
        let [input_path, output_path] = suite::next_pair(&paths::tidy(folder));
        match files::create(&input_path, input) {
            // Another `new` took this number a moment ago.
            Err(error)
                if error.kind() == std::io::ErrorKind::AlreadyExists
                    && taken.replace(input_path.clone()).as_ref() != Some(&input_path) =>
            {
                continue;
            }
            created => created.with_context(|| cannot(&input_path))?,
        }
        let written = files::create(&output_path, &json::readable(replies));
        written
            .inspect_err(|_| drop(std::fs::remove_file(&input_path)))
            .with_context(|| cannot(&output_path))?;
        return Ok([input_path, output_path]);
    }
}

pub enum Blessing {
    Right,
    /// The output file is to hold these replies, for the reason found.
    Write {
        path: PathBuf,
        replies: Vec<Value>,
        reason: Box<Finding>,
    },
    Refused(Vec<Finding>),
}

/// Decides on every case, and writes nothing.
pub fn plan_blessing(suite: &Suite, examiner: &Examiner) -> Result<(Vec<Blessing>, String)> {
    let examination = examiner.all(suite, |case, examined, oracle| {
        let Fixture { input, mut findings, .. } = examined.fixture;
        // A file that cannot even be read, such as a FIFO, is not ours to replace.
        let is_mendable = |finding: &Finding| match finding.kind {
            FindingKind::MissingOutput | FindingKind::WrongOutput => true,
            kind => kind == FindingKind::BadJson && finding.line.is_some(),
        };
        match examined.answer {
            _ if oracle.is_none() && input.is_some_and(|input| !input.values.is_empty()) => None,
            Some(_) if findings.is_empty() => Some(Blessing::Right),
            Some(replies) if replies.is_empty() => Some(Blessing::Refused(vec![no_reply(case)])),
            Some(_) if case.output.as_ref().is_some_and(|output| output.is_symlink()) => {
                findings.iter_mut().for_each(|finding| finding.help = "the output is a link, and bless does not write through one; put a file in its place".into());
                Some(Blessing::Refused(findings))
            }
            Some(replies) if findings.iter().all(is_mendable) => {
                let path = case.output.clone().unwrap_or_else(|| suite::output_for(case.file()));
                Some(Blessing::Write { path, replies, reason: findings.remove(0).into() })
            }
            _ => {
                findings.retain(|finding| finding.kind != FindingKind::MissingOutput);
                Some(Blessing::Refused(findings))
            }
        }
    });
    let plans = examination.cases.into_iter().zip(&suite.cases).filter_map(|(plan, case)| {
        Some(plan?.with_context(|| format!("{}: {NO_ORACLE}", case.id)))
    });
    Ok((plans.collect::<Result<_>>()?, examination.oracle.unwrap_or_else(|| "no oracle".into())))
}
