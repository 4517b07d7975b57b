//! Wrong boards that students write, to measure a suite against. None of this is the real board.

use compare::json::Value;

use self::Bug::*;
use super::board::{Color, Position};
use super::request::{BackgammonRequest, Move};
use crate::mistakes::catalogue;

catalogue! {
    SortsAsText: "sorts points as text", "ask for a board where one colour is on points such as 2 and 10";
    NeverSorts: "does not sort the final board", "move a checker past another of its colour, and ask for the board";
    BarsLast: "lists the bar after the points", "ask for a board where one colour is on the bar and on a point";
    HitsBlot: "hits a lone checker", "move onto a point with exactly one checker of the other colour, and ask for the board";
    RefusesBlockedPoint: "refuses a point that the other colour holds", "move onto a point with two or more checkers of the other colour";
    NeverLeavesHome: "never lets a checker leave home", "move a checker from \"home\" to a point";
    NeverLeavesBar: "never lets a checker leave the bar", "move a checker from \"bar\" to a point";
    NeverEntersBar: "never puts a checker on the bar", "move a checker to \"bar\"";
    NeverEntersHome: "never brings a checker home", "move a checker to \"home\"";
    MirrorsWhite: "mirrors white's points", "move a white checker to a point, or count white's checkers on one";
    OnlyForwards: "moves checkers only in their direction of play", "move black to a higher point, or white to a lower one";
    BarFirst: "makes a colour clear the bar first", "move a checker from a point while its colour has one on the bar";
    BearsOffByTheRules: "bears off only from the last six points", "move a checker from the middle of the board to \"home\"";
    FiveAPoint: "allows only five checkers on a point", "move a sixth checker of one colour onto a point";
    MovesWholeStack: "moves every checker on the source", "move one of several checkers on a position";
    LosesCheckerInPlace: "loses a checker that moves to where it is", "move a checker from a position to the same one";
    IgnoresRepeatedMove: "ignores a move that repeats the one before", "make the same move twice in a row";
    TakesTurns: "makes the colours take turns", "move one colour twice in a row";
    OnlyFirstMove: "applies only the first move", "make two or more moves that all show in the reply";
    Point24IsHome: "takes a move to point 24 for a move home", "move a checker to point 24";
    Point1IsBar: "takes a move to point 1 for a move to the bar", "move a checker to point 1";
    CountsBothColours: "counts both colours in a query", "query a position that holds checkers of the other colour";
    CountsBeforeMoves: "answers a query from the starting board", "query a position whose count the moves change";
    CountsOnlyPoints: "counts nothing on the bar or at home", "query \"bar\" or \"home\" where that colour has checkers";
    FailsOnEmpty: "fails on a query of an empty position", "write a query whose reply is 0";
    NeedsAMove: "fails on a request with no moves", "write a request with a board and no move";
}

type Lists = [Vec<Position>; 2];

fn count(list: &[Position], at: Position) -> u8 {
    list.iter().filter(|&&checker| checker == at).count() as u8
}

fn mirrored(bug: Option<Bug>, color: Color, at: Position) -> Position {
    match (bug, color, at.number()) {
        (Some(MirrorsWhite), Color::White, Some(point)) => Position(25 - point),
        _ => at,
    }
}

/// What a board with this bug replies, or `None` if it fails.
pub fn reply(bug: Option<Bug>, request: &BackgammonRequest) -> Option<Value> {
    let mut lists: Lists = Color::ALL.map(|color| request.start.checkers(color));
    for (index, &step) in request.moves.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| request.moves[index]);
        let skipped = bug == Some(CountsBeforeMoves) && request.query.is_some();
        if !skipped && !bug.is_some_and(|bug| ignores(bug, &lists, step, previous)) {
            apply(bug, &mut lists, step)?;
        }
    }
    if bug == Some(NeedsAMove) && request.moves.is_empty() {
        return None;
    }
    if let Some((color, at)) = request.query {
        let own = count(&lists[color as usize], mirrored(bug, color, at));
        return match bug {
            Some(CountsBothColours) => Some(count(&lists.concat(), at).into()),
            Some(CountsOnlyPoints) if at.number().is_none() => Some(0_u8.into()),
            Some(FailsOnEmpty) if own == 0 => None,
            _ => Some(own.into()),
        };
    }
    for list in &mut lists {
        match bug {
            Some(NeverSorts) => {}
            Some(SortsAsText) => list.sort_by_key(|&at| (at == Position::HOME, at.0.to_string())),
            Some(BarsLast) => list.sort_by_key(|&at| (at.number().is_none(), at)),
            _ => list.sort(),
        }
    }
    Some(Value::object(Color::ALL.map(Color::name).into_iter().zip(lists.map(Value::array))))
}

fn ignores(bug: Bug, lists: &Lists, step: Move, previous: Option<Move>) -> bool {
    let Move { color, from, to } = step;
    let own = &lists[color as usize];
    let other = &lists[1 - color as usize];
    let to_point = to.number().is_some();
    let black = color == Color::Black;
    match bug {
        RefusesBlockedPoint => to_point && count(other, to) >= 2,
        NeverLeavesHome => from == Position::HOME,
        NeverLeavesBar => from == Position::BAR,
        NeverEntersBar => to == Position::BAR,
        NeverEntersHome => to == Position::HOME,
        OnlyForwards => to_point && from.number().is_some() && (to > from) == black,
        BarFirst => from != Position::BAR && own.contains(&Position::BAR),
        BearsOffByTheRules => {
            to == Position::HOME && !if black { 1..=6 } else { 19..=24 }.contains(&from.0)
        }
        FiveAPoint => to_point && count(own, to) >= 5,
        IgnoresRepeatedMove => previous == Some(step),
        TakesTurns => previous.is_some_and(|previous| previous.color == color),
        OnlyFirstMove => previous.is_some(),
        _ => false,
    }
}

fn apply(bug: Option<Bug>, lists: &mut Lists, Move { color, from, to }: Move) -> Option<()> {
    let to = match (bug, to.number()) {
        (Some(Point24IsHome), Some(24)) => Position::HOME,
        (Some(Point1IsBar), Some(1)) => Position::BAR,
        _ => mirrored(bug, color, to),
    };
    let other = &mut lists[1 - color as usize];
    if bug == Some(HitsBlot) && to.number().is_some() && count(other, to) == 1 {
        *other.iter_mut().find(|at| **at == to)? = Position::BAR;
    }
    let own = &mut lists[color as usize];
    let index = own.iter().position(|&at| at == from)?;
    match bug {
        Some(LosesCheckerInPlace) if from == to => drop(own.remove(index)),
        Some(MovesWholeStack) => {
            for at in own {
                if *at == from {
                    *at = to;
                }
            }
        }
        _ => own[index] = to,
    }
    Some(())
}

#[test]
fn without_a_bug_the_model_is_right() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let (request, end) =
            super::protocol::read(&super::generate::request(&mut rng).to_json()).ok().unwrap();
        assert_eq!(reply(None, &request), Some(request.reply(&end)));
    }
}
