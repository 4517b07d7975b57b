//! What each case that a team handed in earned it, and why.

use text::printable;

use crate::outcome::{CaseInfo, Cents, Standing, TeamView, Weights};

pub struct Earning {
    pub case: String,
    pub points: f64,
    pub reason: String,
}

/// The points add up to the team's mark for tests.
pub fn of_team(TeamView { own_cases, weights, .. }: &TeamView) -> Vec<Earning> {
    let mut earnings = Vec::new();
    let mut credited = 0;
    for case in own_cases {
        let before = mark_for(credited, weights);
        credited += usize::from(case.credited);
        let mut reason = reason(case).to_owned();
        if case.credited
            && Cents::share(weights.per_pair, credited, 1) > Cents::of(weights.pairs_max)
        {
            reason += &format!(" Tests earn at most {} in all.", weights.pairs_max);
        }
        let points = (mark_for(credited, weights) - before).points();
        earnings.push(Earning { case: printable(&case.id).into(), points, reason });
    }
    earnings
}

fn mark_for(credited_cases: usize, weights: &Weights) -> Cents {
    Cents::share(weights.per_pair, credited_cases, 1).min(Cents::of(weights.pairs_max))
}

fn reason(case: &CaseInfo) -> &'static str {
    match case.standing {
        Some(Standing::Invalid) => "It has an error, which is shown below.",
        Some(Standing::Rejected) => "Staff rejected it, or a case with the same input and output.",
        Some(Standing::Disputed) => "It is disputed, and earns nothing until staff settle that.",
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
