//! Gathers the class's cases, verifies them, and settles which ones count.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::class::{Class, Member};
use super::staff::{Staff, names_case};
use crate::driver::Driver;
use crate::fixture::{self, Document, Fixture, Unusable};
use crate::games::GAMES;
use crate::jobs::detect::{self, Election};
use crate::jobs::examine::Examined;
use crate::jobs::verify::{self, Examiner};
use crate::json::Digest;
use crate::judge::Question;
use crate::outcome::{CaseInfo, Dispute, Excerpts, Finding, Standing};
use crate::suite::{self, Case, paths};
use crate::text;

/// A case that counts.
pub struct Task {
    /// An index into [`Selection::cases`].
    pub index: usize,
    pub id: Arc<str>,
    pub file: PathBuf,
    pub input: Document,
    pub expected: Document,
    /// An oracle or the staff vouch for the expected replies, so drivers cannot dispute them.
    pub is_settled: bool,
    /// Uncounted cases that say the same, and so share a dispute.
    pub copies: Vec<Arc<str>>,
}

impl Task {
    pub fn question(&self) -> Question<'_> {
        Question { case: &self.id, input: &self.input, expected: &self.expected }
    }
}

#[derive(Default)]
pub struct Selection {
    pub cases: Vec<CaseInfo>,
    pub tasks: Vec<Task>,
    pub findings: Vec<Finding>,
    pub disputes: Vec<Dispute>,
    pub notices: Vec<String>,
    pub oracle: Option<String>,
    pub suite_digest: String,
}

struct Entry {
    case: Case,
    /// The checkout that its files must lie in. `None` for a case from `--cases`.
    fence: Option<Arc<Path>>,
}

fn hand_in_cases(member: &Member, is_plain: bool) -> Result<(Vec<Entry>, Option<String>)> {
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
    fn read(&self, max_fixture: u64) -> Fixture {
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

impl Selection {
    pub fn make(
        class: &Class,
        added: &[PathBuf],
        filter: Option<&str>,
        staff: &Staff,
        examiner: &Examiner,
    ) -> Result<Self> {
        let mut selection = Self { notices: class.notices.clone(), ..Self::default() };
        let mut entries = selection.gather(class, added)?;
        selection.check_rulings(&entries, staff)?;

        let mut election = Election::default();
        if examiner.oracle.is_none() {
            let ballots = entries
                .par_iter()
                .map(|entry| detect::read_ballot(&entry.case, examiner.max_fixture));
            ballots.collect::<Vec<_>>().into_iter().for_each(|ballot| election.count(ballot));
        }
        let game = election.winner().map(|game| Driver::built_in(GAMES[game]));
        let oracle = examiner.oracle.or(game.as_ref());
        selection.oracle = oracle.map(|oracle| oracle.label.to_string());
        if oracle.is_none() {
            selection.notices.push(
                "no built-in game fits and there is no --oracle, so only the files were checked"
                    .into(),
            );
        }
        if let Some(filter) = filter {
            entries.retain(|entry| entry.case.id.contains(filter));
            selection.notices.push(format!("only cases that match --filter {filter} were used, so these are not the final marks"));
        }
        ensure!(
            !entries.is_empty(),
            "no cases found; a team hands in input1.json and output1.json, and so on, in the assignment's folder"
        );

        let examined = examiner.each(entries.len(), |index| {
            let entry = &entries[index];
            let mut examined =
                Examined::of(&entry.case, entry.read(examiner.max_fixture), oracle, examiner.judge);
            if entry.fence.is_none() && oracle.is_some() {
                examined.excuse_missing_output();
            }
            (examined.oracle_timed_out, examined)
        });
        let mut clerk = Clerk {
            selection,
            staff,
            examiner,
            counted: HashMap::new(),
            own: HashSet::new(),
            shares: HashMap::new(),
        };
        let done =
            entries.iter().zip(examined).filter_map(|(entry, examined)| Some((entry, examined?)));
        let digests: Vec<_> =
            done.map(|(entry, examined)| (&*entry.case.id, clerk.admit(entry, examined))).collect();
        let Clerk { mut selection, shares, .. } = clerk;
        selection.suite_digest =
            fixture::suite_digest(digests.iter().map(|(id, digests)| (*id, digests)));
        let total = selection.tasks.len();
        if let Some((author, share)) =
            shares.iter().find(|(_, share)| **share * 2 > total && class.members.len() > 1)
        {
            selection.notices.push(format!("{author} supplies most of the pool: {share} of {total} counted cases; cases-per-author under [marks] sets a cap"));
        }
        if total == 0 {
            selection.notices.push("no case is valid, so no driver was tested".into());
        }
        Ok(selection)
    }

    /// The hand-ins' cases team by team, then the added ones.
    fn gather(&mut self, class: &Class, added: &[PathBuf]) -> Result<Vec<Entry>> {
        let found: Vec<_> =
            class.members.par_iter().map(|member| hand_in_cases(member, class.is_plain)).collect();
        let mut entries = Vec::new();
        for (member, found) in class.members.iter().zip(found) {
            let (cases, notice) = found.unwrap_or_else(|error| {
                (Vec::new(), Some(format!("the cases of {} are left out: {error:#}", member.name)))
            });
            entries.extend(cases);
            self.notices.extend(notice);
        }
        let extra = suite::discover(added)?;
        ensure!(
            added.is_empty() || !extra.cases.is_empty(),
            "no cases found in {}",
            text::some_of(&added.iter().map(text::of_name).collect::<Vec<_>>(), 3)
        );
        self.notices.extend(extra.notices);
        let handed_in: HashSet<_> =
            entries.iter().map(|entry: &Entry| entry.case.id.clone()).collect();
        entries.extend(
            extra
                .cases
                .into_iter()
                .filter(|case| !handed_in.contains(&case.id))
                .map(|case| Entry { case, fence: None }),
        );
        Ok(entries)
    }

    fn check_rulings(&mut self, entries: &[Entry], staff: &Staff) -> Result<()> {
        for ruling in staff.accept.iter().chain(&staff.reject) {
            let named: Vec<&str> = entries
                .iter()
                .map(|entry| &*entry.case.id)
                .filter(|id| names_case(ruling, id))
                .collect();
            ensure!(
                named.len() < 2,
                "{ruling} in testfest.toml could be any of {}; write the whole id",
                text::some_of(&named, 2)
            );
            let is_in = |list: &[String]| {
                named.iter().any(|id| list.iter().any(|ruling| names_case(ruling, id)))
            };
            ensure!(
                !(is_in(&staff.accept) && is_in(&staff.reject)),
                "testfest.toml both accepts and rejects {ruling}"
            );
            if named.is_empty() {
                self.notices.push(format!(
                    "testfest.toml accepts or rejects {ruling}, but there is no such case"
                ));
            }
        }
        Ok(())
    }
}

/// Gives the cases their standing, one by one and in order.
struct Clerk<'a> {
    selection: Selection,
    staff: &'a Staff,
    examiner: &'a Examiner<'a>,
    /// Each counted input's case, and its index among the tasks.
    counted: HashMap<Digest, (&'a Case, usize)>,
    own: HashSet<(&'a str, Digest)>,
    shares: HashMap<&'a str, usize>,
}

impl<'a> Clerk<'a> {
    fn admit(&mut self, entry: &'a Entry, mut examined: Examined) -> [Digest; 2] {
        let (case, digests) = (&entry.case, examined.fixture.digests());
        let [accepted, rejected] = [&self.staff.accept, &self.staff.reject]
            .map(|list| list.iter().any(|ruling| names_case(ruling, &case.id)));
        if accepted && examined.fixture.output.is_some() {
            examined.fixture.findings.retain(|finding| !finding.blames_oracle());
        }
        let (valid, findings) = examined.into_valid();
        let mut info = CaseInfo { added: entry.fence.is_none(), ..fixture::info(case) };
        info.standing = Some(match valid {
            _ if rejected => Standing::Rejected,
            Some((input, expected)) => {
                info.credited = !info.added && self.own.insert((&case.team, digests[0]));
                let (index, is_settled) =
                    (self.selection.cases.len(), accepted || self.selection.oracle.is_some());
                self.count(
                    case,
                    digests[0],
                    Task {
                        index,
                        id: case.id.clone(),
                        file: case.file().into(),
                        input,
                        expected,
                        is_settled,
                        copies: Vec::new(),
                    },
                    &mut info,
                )
            }
            None if findings.iter().all(|finding| finding.blames_oracle()) => {
                self.dispute(case, findings[0].message.clone())
            }
            None => Standing::Invalid,
        });
        if accepted && info.standing == Some(Standing::Invalid) {
            self.selection.notices.push(format!(
                "testfest.toml accepts {}, but it has an error, so it does not count",
                case.id
            ));
        }
        self.selection.findings.extend(findings);
        self.selection.cases.push(info);
        digests
    }

    fn count(
        &mut self,
        case: &'a Case,
        digest: Digest,
        task: Task,
        info: &mut CaseInfo,
    ) -> Standing {
        if let Some(&(first, position)) = self.counted.get(&digest) {
            self.selection.findings.push(verify::duplicate(case, first));
            let (original, judge) = (&mut self.selection.tasks[position], self.examiner.judge);
            if !task.is_settled
                && judge.checker.is_none()
                && !judge.rules.equal(&original.expected.values, &task.expected.values)
            {
                return self
                    .dispute(case, format!("{} has the same input and another output", first.id));
            }
            original.copies.extend((!task.is_settled).then_some(task.id));
            return Standing::Duplicate;
        }
        let share = self.shares.entry(&case.team).or_default();
        if self.staff.marks.cases_per_author.is_some_and(|cap| *share >= cap) {
            return Standing::Capped;
        }
        *share += 1;
        info.excerpts = Some(Excerpts::of(&task.input.text, &task.expected.text));
        self.counted.insert(digest, (case, self.selection.tasks.len()));
        self.selection.tasks.push(task);
        Standing::Counted
    }

    fn dispute(&mut self, case: &Case, reason: String) -> Standing {
        self.selection.disputes.push(Dispute {
            case: case.id.clone(),
            reason,
            teams: Vec::new(),
            result: None,
        });
        Standing::Disputed
    }
}
