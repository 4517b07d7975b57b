//! What each case that a team handed in earned it, and why.

use std::collections::{BTreeMap, HashMap};

use text::printable;

use crate::outcome::{CaseInfo, Cents, Report, Standing, TeamView};

pub struct Earning {
    pub case: String,
    pub points: f64,
    pub reason: String,
    pub is_credited: bool,
}

/// The points add up to the team's mark for tests.
pub fn of_team(TeamView { own_cases, disputes, weights, .. }: &TeamView) -> Vec<Earning> {
    let mut earnings = Vec::new();
    let mut credited = 0;
    for case in own_cases {
        let before = weights.for_pairs(credited);
        credited += usize::from(case.credited);
        let mut reason = reason(case).to_owned();
        if let Some(why) = disputes.get(&case.id) {
            reason = format!("It is disputed: {}. {reason}", printable(why));
        }
        if case.credited
            && Cents::share(weights.per_pair, credited, 1) > Cents::of(weights.pairs_max)
        {
            reason += &format!(" Tests earn at most {} in all.", weights.pairs_max);
        }
        let points = (weights.for_pairs(credited) - before).points();
        earnings.push(Earning {
            case: printable(&case.id).into(),
            points,
            reason,
            is_credited: case.credited,
        });
    }
    earnings
}

/// For each team that has any: its cases that earned nothing, as in "tests: 1 invalid, 2 repeated".
pub fn shortfalls(report: &Report) -> HashMap<&str, String> {
    let weights = report.grading.as_ref().map(|grading| &grading.weights);
    let Some(weights) = weights.filter(|weights| weights.for_tests() > 0.0) else {
        return HashMap::new();
    };
    let mut credited: HashMap<&str, usize> = HashMap::new();
    let mut counts: HashMap<&str, BTreeMap<&str, usize>> = HashMap::new();
    for case in report.cases.iter().filter(|case| !case.added) {
        let earlier = credited.entry(&case.team).or_default();
        let has_maximum = weights.for_pairs(*earlier) == Cents::of(weights.pairs_max);
        *earlier += usize::from(case.credited);
        let cause = match case.standing {
            _ if case.credited && has_maximum => "past the maximum",
            _ if case.credited => continue,
            Some(Standing::Invalid) => "invalid",
            Some(Standing::Rejected) => "rejected",
            Some(Standing::Disputed) => "disputed",
            _ => "repeated",
        };
        *counts.entry(&case.team).or_default().entry(cause).or_default() += 1;
    }
    let in_words = |counts: BTreeMap<&str, usize>| {
        let parts: Vec<_> =
            counts.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
        format!("tests: {}", parts.join(", "))
    };
    counts.into_iter().map(|(team, counts)| (team, in_words(counts))).collect()
}

fn reason(case: &CaseInfo) -> &'static str {
    match case.standing {
        Some(Standing::Invalid) => "It has an error, which is shown below.",
        Some(Standing::Rejected) => "Staff rejected it, or a case with the same input and output.",
        Some(Standing::Disputed) if case.credited => "No driver is marked on it until staff rule.",
        Some(Standing::Disputed) => "It earns nothing until staff rule on it.",
        _ if !case.credited => "Its input repeats one of your own or of the staff's.",
        Some(Standing::Duplicate) => {
            "It is valid. Another case has its input, and is run in its place."
        }
        Some(Standing::Unused) => "It is valid, but no driver is marked on it.",
        Some(Standing::Capped) => {
            "It is valid, but past the number of your cases that drivers are marked on."
        }
        Some(Standing::Counted) | None => "It is valid, and every driver is marked on it.",
    }
}
