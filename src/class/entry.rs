//! The cases that teams hand in, before and after they are verified.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::teams::Member;
use crate::paths;
use crate::suite::fixture::{Document, Fixture, LoadedCase, Unusable};
use crate::suite::{self, Case};
use crate::text;

pub struct Entry {
    pub case: Case,
    /// The checkout that its files must lie in. `None` for a case from `--cases`.
    pub fence: Option<Arc<Path>>,
}

/// With a notice of those that were left out.
pub fn hand_in_cases(member: &Member, is_plain: bool) -> Result<(Vec<Entry>, Option<String>)> {
    let Some(folder) = member.hand_in() else { return Ok(Default::default()) };
    let fence: Arc<Path> = paths::or_dot(&member.root).canonicalize()?.into();
    let mut suite = suite::discover(std::slice::from_ref(&folder))?;
    suite.retain(|case| is_plain || paths::folder_of(case.file()) == folder);
    let notice = suite.bystanders.first().map(|first| {
        format!(
            "{} of {}, such as {}, lie below the assignment's folder and are left out",
            text::count(suite.bystanders.len(), "case"),
            member.name,
            first.id
        )
    });
    let own = |case| Entry {
        case: Case { team: member.name.clone(), ..case },
        fence: Some(fence.clone()),
    };
    Ok((suite.cases.into_iter().map(own).collect(), notice))
}

impl Entry {
    pub fn read(&self, max_fixture: u64) -> Fixture {
        Fixture::read_with(&self.case, |path| match &self.fence {
            Some(fence)
                if path.is_symlink()
                    && path.canonicalize().is_ok_and(|real| !real.starts_with(fence)) =>
            {
                Err(Unusable::Unreadable {
                    message: "this link leads out of the team's folder".into(),
                    help: "put the file itself here",
                })
            }
            _ => Document::read(path, max_fixture),
        })
    }
}

/// A case that counts.
pub struct Task {
    pub loaded: LoadedCase,
    /// An oracle or the staff vouch for the expected replies, so drivers cannot dispute them.
    pub is_settled: bool,
    /// Uncounted cases that say the same, and so share a dispute.
    pub copies: Vec<Arc<str>>,
}
