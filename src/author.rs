//! Writes fixtures: `new` and `bless`. Neither writes an output that an oracle has not given.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use exec::interrupt;

use crate::engine::election::{Ballot, Election};
use crate::engine::{Engine, Examined};
use crate::files::{self, cannot_write};
use crate::outcome::{Finding, FindingKind};
use crate::paths;
use crate::suite::fixture::{self, Fixture};
use crate::suite::{self, Case, Document};
use crate::verify;

const NO_ORACLE: &str = "no built-in game fits, so there is nothing to give the right replies; name an oracle with --oracle CMD";

pub enum Added {
    Stored { pair: [PathBuf; 2], replies: Document, oracle: String, warning: Option<Box<Finding>> },
    Refused(Vec<Finding>),
}

/// Verifies the input of a lone case, and stores it as the folder's next pair.
pub fn add(engine: &Engine, folder: &Path, case: &Case, input: Document) -> Result<Added> {
    let ballot = Ballot::of(case, Some(&input));
    let mut ballots = vec![ballot];
    let mut warning = None;
    for mut neighbour in cases_directly_in(folder)? {
        neighbour.compare_as(case.compare);
        let other = Fixture::read_input(&neighbour, engine.settings.suite.max_fixture);
        ballots.push(Ballot::of(&neighbour, other.as_ref()));
        if warning.is_none() && other.is_some_and(|other| other.has_same_content(&input)) {
            let repeat = Case { team: neighbour.team.clone(), ..case.clone() };
            warning = Some(fixture::duplicate(&repeat, &neighbour).into());
        }
    }
    let game = Election::of(ballots).winner().or(Election::of([ballot]).winner());
    let oracle = engine.oracle().or(game);

    let examined = engine.run_row(1, |worker, _| {
        worker.examine(case, Fixture { input: Some(input.clone()), ..Fixture::default() }, oracle)
    })?;
    let Examined { fixture, answer } =
        examined.into_iter().flatten().next().context("interrupted")?;
    if !fixture.findings.is_empty() {
        return Ok(Added::Refused(fixture.findings));
    }
    let (Some(oracle), Some(replies)) = (oracle, answer) else { bail!(NO_ORACLE) };
    // What is shown must be what is stored.
    let replies = replies.tidied();
    let pair = store_pair(folder, &input, &replies)?;
    Ok(Added::Stored { pair, replies, oracle: oracle.name().to_string(), warning })
}

fn cases_directly_in(folder: &Path) -> Result<Vec<Case>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut suite = suite::discover(&[folder.to_owned()], suite::Guessing::Off)?;
    suite.retain(|case| paths::folder_of(case.file()) == paths::or_dot(&paths::tidy(folder)));
    Ok(suite.cases)
}

/// Stores a pair under the folder's next free number.
pub fn store_pair(folder: &Path, input: &Document, replies: &Document) -> Result<[PathBuf; 2]> {
    std::fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let [input_path, output_path] = claim_next_pair(&paths::tidy(folder), input)?;
    if let Err(error) = files::create(&output_path, replies.clone().tidied().bytes()) {
        let _ = std::fs::remove_file(&input_path);
        return Err(error).context(cannot_write(&output_path));
    }
    Ok([input_path, output_path])
}

/// Writes the input, and gives both names.
fn claim_next_pair(folder: &Path, input: &Document) -> Result<[PathBuf; 2]> {
    let mut pair = suite::next_pair(folder);
    while let Err(error) = files::create(&pair[0], input.bytes()) {
        // Another `new` may have taken this number a moment ago.
        let next = suite::next_pair(folder);
        if error.kind() != std::io::ErrorKind::AlreadyExists || next == pair {
            return Err(error).context(cannot_write(&pair[0]));
        }
        pair = next;
    }
    Ok(pair)
}

pub enum Blessing {
    Right,
    /// The output file is to hold these replies, for the reason found.
    Write {
        path: PathBuf,
        replies: Document,
        reason: Box<Finding>,
    },
    Refused(Vec<Finding>),
}

pub struct BlessingPlan {
    pub cases: Vec<Blessing>,
    pub oracle: String,
}

/// Decides on every case, and writes nothing.
pub fn plan_blessing(engine: &Engine, suite: &suite::Suite) -> Result<BlessingPlan> {
    let examination = verify::examine_suite(engine, suite, |case, examined, oracle| {
        ensure!(oracle.is_some() || !examined.fixture.has_request(), "{}: {NO_ORACLE}", case.id);
        Ok(blessing(case, examined))
    })?;
    ensure!(!interrupt::happened(), "interrupted");
    let cases: Vec<Blessing> = examination.cases.into_iter().flatten().collect::<Result<_>>()?;
    ensure_agreement(&suite.cases, &cases)?;
    Ok(BlessingPlan { cases, oracle: examination.oracle.unwrap_or_else(|| "no oracle".into()) })
}

/// Cases may share an output file, but only if they want the same in it.
fn ensure_agreement(cases: &[Case], blessings: &[Blessing]) -> Result<()> {
    let mut first_by_output = HashMap::new();
    for (case, blessing) in cases.iter().zip(blessings) {
        let new_content = match blessing {
            Blessing::Write { replies, .. } => Some(replies.bytes()),
            Blessing::Right if case.output.is_some() => None,
            _ => continue,
        };
        let output = case.output_path();
        let (first, its_content) =
            *first_by_output.entry(output.clone()).or_insert((case, new_content));
        ensure!(
            its_content == new_content,
            "{} and {} share {}, but need different replies; put {{name}} in --expect",
            first.id,
            case.id,
            text::of_name(&output)
        );
    }
    Ok(())
}

fn blessing(case: &Case, examined: Examined) -> Blessing {
    let mut findings = examined.fixture.findings;
    if findings.is_empty() {
        return Blessing::Right;
    }
    match examined.answer {
        _ if case.shares_file() => {
            for finding in &mut findings {
                finding.help = "bless never writes into a table; edit it yourself".into();
            }
            Blessing::Refused(findings)
        }
        Some(_) if case.output.as_ref().is_some_and(|output| output.is_symlink()) => {
            for finding in &mut findings {
                finding.help = "the output is a link, and bless does not write through one; put a file in its place".into();
            }
            Blessing::Refused(findings)
        }
        Some(replies) if findings.iter().all(is_mended_by_writing) => {
            let path = case.output_path();
            Blessing::Write { path, replies: replies.tidied(), reason: findings.remove(0).into() }
        }
        _ => {
            findings.retain(|finding| finding.kind != FindingKind::MissingOutput);
            Blessing::Refused(findings)
        }
    }
}

fn is_mended_by_writing(finding: &Finding) -> bool {
    match finding.kind {
        FindingKind::MissingOutput | FindingKind::WrongOutput => true,
        // A file that cannot even be read, such as a FIFO, is not ours to replace.
        FindingKind::BadJson => finding.line.is_some(),
        _ => false,
    }
}
