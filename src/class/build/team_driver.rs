//! A team's hand-in as a driver. It is copied and built when it is first needed.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::lanes::Lanes;
use super::make::{self, BuildRecord};
use super::workspace::{Submission, Workspace};
use crate::class::member::Member;
use crate::driver::{self, Driver, Invocation, NoSession, Protocol, Session};
use crate::panics;

pub struct TeamDriver<'a> {
    pub member: &'a Member,
    /// Or why the team has none.
    submission: Result<Submission<'a>, String>,
    protocol: Protocol,
    /// What the cache says of a build that need not be repeated.
    recalled: Option<BuildRecord>,
    built: OnceLock<Built<'a>>,
    invocation: OnceLock<Option<Invocation>>,
}

pub struct Built<'a> {
    pub record: BuildRecord,
    /// Of the files that were copied.
    pub tree_digest: [u8; 32],
    /// `None` if there was nothing to copy, or the copy failed.
    pub lanes: Option<Lanes<'a>>,
}

impl<'a> TeamDriver<'a> {
    pub fn new(
        member: &'a Member,
        submission: Result<Submission<'a>, String>,
        recalled: Option<BuildRecord>,
    ) -> Self {
        let protocol = submission.as_ref().map_or(Protocol::PerCase, |submission| {
            Protocol::new(submission.serves(), submission.scratch.referee.clone())
        });
        Self {
            member,
            submission,
            protocol,
            recalled,
            built: OnceLock::new(),
            invocation: OnceLock::new(),
        }
    }

    pub fn build(&self) -> &Built<'a> {
        self.built.get_or_init(|| {
            let build = |submission| panics::catch(|| copy_and_build(submission))?;
            let built = self.submission.clone().and_then(build);
            built.unwrap_or_else(|reason| Built {
                record: BuildRecord::absent(reason),
                tree_digest: [0; 32],
                lanes: None,
            })
        })
    }

    pub fn record(&self) -> &BuildRecord {
        match (self.built.get(), &self.recalled) {
            (None, Some(recalled)) => recalled,
            _ => &self.build().record,
        }
    }

    pub fn workspace(&self) -> Option<&Workspace<'a>> {
        Some(&self.built.get()?.lanes.as_ref()?.workspace)
    }
}

fn copy_and_build(submission: Submission) -> Result<Built, String> {
    let started = Instant::now();
    let (workspace, survey) = Workspace::create(submission)
        .map_err(|error| format!("this machine could not copy its files: {error}"))?;
    let copy_seconds = started.elapsed().as_secs_f64();
    let record = make::build(&workspace, &survey);
    let lanes = Lanes::new(workspace, record.command.as_deref().unwrap_or_default(), copy_seconds);
    Ok(Built { record, tree_digest: survey.digest, lanes: Some(lanes) })
}

impl Driver for TeamDriver<'_> {
    fn name(&self) -> &Arc<str> {
        &self.member.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        let Built { record, lanes, .. } = self.build();
        match (&record.command, lanes) {
            (Ok(words), Some(lanes)) => {
                let settings = lanes.workspace.submission.settings;
                driver::open(words, &self.protocol, Box::new(lanes.take()), settings)
            }
            (command, _) => Box::new(NoSession(command.clone().err().unwrap_or_default())),
        }
    }

    fn invocation(&self) -> Option<&Invocation> {
        let in_hand_in = || {
            let record = self.record();
            Some(Invocation {
                folder: self.member.hand_in()?,
                words: record.command.clone().ok()?,
                serves: self.submission.as_ref().ok()?.serves(),
                preparation: record.preparation.clone(),
                variables: self.submission.as_ref().ok()?.team_settings.env.clone(),
            })
        };
        self.invocation.get_or_init(in_hand_in).as_ref()
    }

    fn gains_from_help(&self, cases_left: usize) -> bool {
        match self.built.get() {
            Some(Built { lanes: Some(lanes), .. }) => lanes.is_copy_worthwhile(cases_left),
            _ => true,
        }
    }
}
