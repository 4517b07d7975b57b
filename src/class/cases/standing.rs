//! Gives each verified case its standing: whether it counts, and whether it earns its author points.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use compare::json::Digest;

use super::gather::OfferedCase;
use crate::engine::{Engine, Examined};
use crate::outcome::{CaseInfo, Dispute, Finding, Rival, Standing};
use crate::settings::Feed;
use crate::suite::Case;
use crate::suite::fixture::{self, LoadedCase};

/// A valid case with an input of its own.
pub struct CountedCase {
    pub loaded: LoadedCase,
    /// An oracle or the staff vouch for the expected replies, so drivers cannot dispute them.
    pub is_settled: bool,
    /// Uncounted cases that say the same, and so share a dispute.
    pub copies: Vec<Arc<str>>,
    /// It counts for no driver's mark. Drivers can still dispute it, or a cap would earn points for
    /// wrong cases.
    pub is_capped: bool,
}

impl CountedCase {
    /// Whether running the drivers on it can change a mark.
    pub fn must_be_run(&self) -> bool {
        !self.is_capped || !self.is_settled
    }

    fn give_way_to(&mut self, copy: Self) {
        let capped = std::mem::replace(self, copy);
        self.is_settled |= capped.is_settled;
        self.copies = capped.copies;
        self.copies.push(capped.loaded.case.id);
    }
}

/// What is decided about a class's cases.
#[derive(Default)]
pub struct Standings {
    pub cases: Vec<CaseInfo>,
    pub counted: Vec<CountedCase>,
    pub findings: Vec<Finding>,
    pub disputes: Vec<Dispute>,
    pub notices: Vec<String>,
}

/// Admits cases one by one. Of equal inputs, the first to be admitted counts.
pub struct CaseSelector<'a> {
    engine: &'a Engine<'a>,
    feed: Feed,
    has_oracle: bool,
    rejected: HashSet<Arc<str>>,
    pub standings: Standings,
    /// Where in `standings.counted` each input is.
    counted_inputs: HashMap<Digest, usize>,
    credited_inputs: HashSet<(Arc<str>, Digest)>,
    counted_by_author: HashMap<Arc<str>, usize>,
}

impl<'a> CaseSelector<'a> {
    pub fn new(engine: &'a Engine, has_oracle: bool, rejected: HashSet<Arc<str>>) -> Self {
        Self {
            engine,
            feed: engine.settings.execution.feed,
            has_oracle,
            rejected,
            standings: Standings::default(),
            counted_inputs: HashMap::new(),
            credited_inputs: HashSet::new(),
            counted_by_author: HashMap::new(),
        }
    }

    /// `digests` are those of its input and its output.
    pub fn admit(&mut self, offer: &OfferedCase, mut examined: Examined, digests: [Digest; 2]) {
        let [input, _] = digests;
        let case = &offer.case;
        let staff = &self.engine.settings.class.staff;
        let is_accepted = staff.accepts(&case.id);
        if is_accepted && examined.fixture.output.is_some() {
            examined.fixture.findings.retain(|finding| !finding.blames_oracle());
        }
        self.standings.findings.extend(examined.fixture.findings.iter().cloned());

        // A hash of the id would give the author away to anyone who knows the teams' names.
        let label = Some(CaseInfo::label_for(blake3::hash(digests.as_flattened())));
        let mut info =
            CaseInfo { added: offer.is_added, accepted: is_accepted, label, ..fixture::info(case) };
        let is_in_doubt = examined.fixture.findings.iter().any(Finding::blames_oracle);
        if is_accepted || is_in_doubt || self.rejected.contains(&case.id) {
            info.excerpts = examined.fixture.excerpts(case, self.feed);
        }
        let standing = match examined.into_valid(case) {
            _ if self.rejected.contains(&case.id) => Standing::Rejected,
            Ok(loaded) => {
                info.credited =
                    !offer.is_added && self.credited_inputs.insert((case.team.clone(), input));
                let is_settled = is_accepted || self.has_oracle;
                let valid =
                    CountedCase { loaded, is_settled, copies: Vec::new(), is_capped: false };
                if offer.may_count || is_accepted {
                    self.count(offer, valid, input, &mut info)
                } else {
                    Standing::Unused
                }
            }
            Err(errors) if errors.iter().all(Finding::blames_oracle) => {
                self.dispute(case, errors[0].message.clone(), None)
            }
            Err(_) => Standing::Invalid,
        };
        if is_accepted && standing == Standing::Invalid {
            let notice = format!(
                "testfest.toml accepts {}, but it has an error, so it does not count",
                case.id
            );
            self.standings.notices.push(notice);
        }
        if let Some(excerpts) = &mut info.excerpts {
            excerpts.is_sample =
                self.engine.settings.suite.is_refereed || self.engine.judge(case).has_checker();
        }
        info.standing = Some(standing);
        self.standings.cases.push(info);
    }

    fn count(
        &mut self,
        offer: &OfferedCase,
        mut valid: CountedCase,
        input: Digest,
        info: &mut CaseInfo,
    ) -> Standing {
        let original = self.counted_inputs.get(&input).copied();
        if let Some(original) = original
            && let Some(standing) = self.admit_copy(offer, &valid, original)
        {
            info.repeats_hidden = self.standings.counted[original].loaded.case.is_hidden;
            if standing == Standing::Disputed {
                info.excerpts = Some(valid.loaded.excerpts(self.feed));
            }
            return standing;
        }
        if !self.has_room(offer) {
            valid.is_capped = true;
            self.add_new(valid, input);
            return Standing::Capped;
        }

        if offer.can_be_capped {
            *self.counted_by_author.entry(info.team.clone()).or_default() += 1;
        }
        info.excerpts = Some(valid.loaded.excerpts(self.feed));
        match original {
            Some(capped) => self.standings.counted[capped].give_way_to(valid),
            None => self.add_new(valid, input),
        }
        Standing::Counted
    }

    fn has_room(&self, offer: &OfferedCase) -> bool {
        let Some(cap) = self.engine.settings.class.staff.marks.cases_per_author else {
            return true;
        };
        let counted = self.counted_by_author.get(&offer.case.team).copied().unwrap_or(0);
        !offer.can_be_capped || counted < cap
    }

    fn add_new(&mut self, valid: CountedCase, input: Digest) {
        self.counted_inputs.insert(input, self.standings.counted.len());
        self.standings.counted.push(valid);
    }

    /// `None` if the copy is to count in place of an original that is capped.
    fn admit_copy(
        &mut self,
        offer: &OfferedCase,
        copy: &CountedCase,
        original: usize,
    ) -> Option<Standing> {
        let case = &offer.case;
        let has_room = self.has_room(offer);
        let original = &mut self.standings.counted[original];
        let judge = self.engine.judge(&original.loaded.case);
        let is_same = judge.has_checker()
            || judge.are_equal(&original.loaded.expected, &copy.loaded.expected);
        let is_decided = self.has_oracle || (copy.is_settled && original.is_settled);
        let agrees = is_decided || (is_same && case.expects_as(&original.loaded.case));
        if agrees && original.is_capped && has_room {
            return None;
        }
        if !agrees {
            let reason =
                format!("{} has the same input and another output", original.loaded.case.id);
            let rival = Rival {
                case: original.loaded.case.id.clone(),
                expected: original.loaded.excerpts(self.feed).expected,
            };
            return Some(self.dispute(case, reason, Some(rival)));
        }
        self.standings.findings.push(fixture::duplicate(case, &original.loaded.case));
        original.is_settled |= copy.is_settled;
        original.copies.push(case.id.clone());
        Some(Standing::Duplicate)
    }

    fn dispute(&mut self, case: &Case, reason: String, rival: Option<Rival>) -> Standing {
        self.standings.disputes.push(Dispute {
            case: case.id.clone(),
            reason,
            rival,
            ..Dispute::default()
        });
        Standing::Disputed
    }
}
