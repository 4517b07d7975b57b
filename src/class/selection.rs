//! Gathers the class's cases, verifies them, and settles which ones count.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::entry::{Entry, Task, hand_in_cases};
use super::teams::Class;
use crate::driver::{BuiltInDriver, Driver};
use crate::games::GAMES;
use crate::interrupt;
use crate::jobs::detect::{self, Election};
use crate::jobs::examine::Examined;
use crate::jobs::verify::{self, Examiner};
use crate::json::Digest;
use crate::outcome::{CaseInfo, Dispute, Excerpts, Finding, FindingKind, Standing};
use crate::settings::staff::{Staff, is_named, names_case};
use crate::suite::fixture;
use crate::suite::{self, Case};
use crate::text;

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
        let game = election.winner().map(|game| BuiltInDriver::of(GAMES[game]));
        let oracle = examiner.oracle.or(game.as_ref().map(|game| game as &dyn Driver));
        selection.oracle = oracle.map(|oracle| oracle.name().to_string());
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
            let mut examined = Examined::of(
                &entry.case,
                entry.read(examiner.max_fixture),
                oracle,
                examiner.judge,
                examiner.settings,
            );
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
        let mut done: Vec<_> = done.collect();
        // Of equal inputs, one that staff have accepted counts, wherever it stands.
        done.sort_by_key(|(entry, _)| !is_named(&staff.accept, &entry.case.id));
        let digests: Vec<_> = done
            .into_iter()
            .map(|(entry, examined)| (&*entry.case.id, clerk.admit(entry, examined)))
            .collect();
        let Clerk { mut selection, shares, .. } = clerk;
        selection.suite_digest =
            fixture::suite_digest(digests.iter().map(|(id, digests)| (*id, digests)));
        let order: HashMap<&str, usize> =
            entries.iter().map(|entry| &*entry.case.id).zip(0..).collect();
        selection.cases.sort_by_key(|case| order[&*case.id]);
        selection.tasks.sort_by_key(|task| order[&*task.loaded.case.id]);
        selection.findings.sort_by_key(|finding| finding.case.as_ref().map(|case| order[&**case]));
        selection.check_pool(&shares, class.members.len() > 1, examiner)?;
        Ok(selection)
    }

    fn check_pool(
        &mut self,
        shares: &HashMap<&str, usize>,
        is_class: bool,
        examiner: &Examiner,
    ) -> Result<()> {
        let total = self.tasks.len();
        if let Some((author, share)) =
            shares.iter().find(|(_, share)| **share * 2 > total && is_class)
        {
            self.notices.push(format!("{author} supplies most of the pool: {share} of {total} counted cases; cases-per-author under [marks] sets a cap"));
        }
        if total == 0 && !interrupt::happened() {
            let refusals = self.findings.iter().filter(|finding| {
                matches!(finding.kind, FindingKind::InvalidInput | FindingKind::WrongOutput)
            });
            let has_program =
                examiner.settings.suite.oracle.as_ref().is_some_and(|oracle| !oracle.is_built_in())
                    || examiner.settings.comparison.checker.is_some();
            // A whole class with no valid case would get no marks for the staff's own mistake.
            if let Some(first) = refusals.into_iter().next().filter(|_| is_class && has_program) {
                bail!(
                    "not one case of the class is valid, so check the oracle and the checker: {}",
                    first.summary()
                );
            }
            self.notices.push("no case is valid, so no driver was tested".into());
        }
        Ok(())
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
            let is_in = |list: &[String]| named.iter().any(|id| is_named(list, id));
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
        let [accepted, rejected] =
            [&self.staff.accept, &self.staff.reject].map(|list| is_named(list, &case.id));
        if accepted && examined.fixture.output.is_some() {
            examined.fixture.findings.retain(|finding| !finding.blames_oracle());
        }
        let (valid, findings) = examined.into_valid();
        let mut info = CaseInfo { added: entry.fence.is_none(), ..fixture::info(case) };
        info.standing = Some(match valid {
            _ if rejected => Standing::Rejected,
            Some((input, expected)) => {
                info.credited = !info.added && self.own.insert((&case.team, digests[0]));
                let is_settled = accepted || self.selection.oracle.is_some();
                self.count(
                    case,
                    digests[0],
                    Task {
                        loaded: fixture::LoadedCase { case: case.clone(), input, expected },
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
            let (original, judge) =
                (&mut self.selection.tasks[position], &self.examiner.settings.comparison);
            if !task.is_settled
                && judge.checker.is_none()
                && !judge
                    .rules
                    .equal(&original.loaded.expected.values, &task.loaded.expected.values)
            {
                return self
                    .dispute(case, format!("{} has the same input and another output", first.id));
            }
            original.copies.push(task.loaded.case.id);
            return Standing::Duplicate;
        }
        let share = self.shares.entry(&case.team).or_default();
        if self.staff.marks.cases_per_author.is_some_and(|cap| *share >= cap) {
            return Standing::Capped;
        }
        *share += 1;
        info.excerpts = Some(Excerpts::of(&task.loaded.input.text, &task.loaded.expected.text));
        self.counted.insert(digest, (case, self.selection.tasks.len()));
        self.selection.tasks.push(task);
        Standing::Counted
    }

    fn dispute(&mut self, case: &Case, reason: String) -> Standing {
        self.selection.disputes.push(Dispute {
            case: case.id.clone(),
            reason,
            ..Dispute::default()
        });
        Standing::Disputed
    }
}
