//! Reads a request and holds it to the grammar and the board's contracts.

use compare::json::Value;

use super::board::{self, Board, BoardError, CHECKERS, Color, Position};
use super::request::{BOARD, BackgammonRequest, Move, QUERY};
use crate::grammar::{Flaw, Reader, unknown_word};

const REQUEST_FORM: &str = "write {\"ends-with-query\": [board, move, …, query]} or \
                            {\"ends-with-board\": [board, move, …]}";
const BOARD_FORM: &str = "write a board as {\"black\": [15 positions], \"white\": [15 positions]}";
const POSITION_RULE: &str = "a position is \"bar\", a point from 1 to 24, or \"home\"";

/// The request, and the board after its moves.
pub fn read(value: &Value) -> Result<(BackgammonRequest, Board), Vec<Flaw<'_>>> {
    let mut reader = Reader::default();
    let request = request(&mut reader, value);
    reader.finish(request)
}

fn request<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<(BackgammonRequest, Board)> {
    let Some([(key, body)]) = value.as_object() else {
        let message = format!("a request is an object with one key, not {}", value.brief(30));
        return reader.refuse(value, message, REQUEST_FORM);
    };
    let key = match &**key {
        known @ (QUERY | BOARD) => known,
        other => reader.unknown_key(other, body, "a kind of request", &[QUERY, BOARD])?,
    };
    let Some([start, steps @ ..]) = body.as_array() else {
        return reader.refuse(
            body,
            "a request holds an array that starts with a board",
            REQUEST_FORM,
        );
    };
    let start = board(reader, start);
    let (steps, query) = split_query(reader, key, body, steps);
    let moves = reader.each(steps, one_move);
    let start = start?;
    let moves = moves?;

    let mut end = start.clone();
    for (index, &Move { color, from, to }) in moves.iter().enumerate() {
        if let Err(error) = end.move_checker(color, from, to) {
            let mut held = end.checkers(color);
            held.dedup();
            let help = format!(
                "by then {color}'s checkers are on {}; move one of those",
                Value::array(held)
            );
            return reader.refuse(&steps[index], format!("move {}: {error}", index + 1), help);
        }
    }
    Some((BackgammonRequest { start, moves, query }, end))
}

/// Takes the query off the end of the steps. One that cannot be read leaves a flaw behind.
fn split_query<'a>(
    reader: &mut Reader<'a>,
    key: &str,
    body: &'a Value,
    steps: &'a [Value],
) -> (&'a [Value], Option<(Color, Position)>) {
    let ends_in_move = steps.last().and_then(Value::as_array).map(|last| last.len() == 3);
    match (key, steps.split_last(), ends_in_move) {
        (QUERY, None, _) | (QUERY, _, Some(true)) => {
            let help = format!(
                "add a query such as [\"black\", 6] at the end, or use \"{BOARD}\" to ask for the board"
            );
            let message =
                format!("an \"{QUERY}\" request ends with a query, and this one has none");
            (steps, reader.refuse(steps.last().unwrap_or(body), message, help))
        }
        (QUERY, Some((last, moves)), _) => (moves, query(reader, last)),
        (_, Some((last, moves)), _) if last.as_array().is_some_and(|last| last.len() == 2) => {
            let help =
                format!("use \"{QUERY}\" to ask for a count, or write a move as [color, from, to]");
            (moves, reader.refuse(last, format!("an \"{BOARD}\" request takes no query"), help))
        }
        _ => (steps, None),
    }
}

pub(super) fn board<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<Board> {
    let Some(members) = value.as_object() else {
        return reader.refuse(
            value,
            format!("a board is an object, not {}", value.brief(30)),
            BOARD_FORM,
        );
    };
    let names = Color::ALL.map(Color::name);
    let strangers = members.iter().filter(|(key, _)| !names.contains(&&**key));
    let misspelt: Vec<_> =
        strangers.map(|(key, list)| reader.unknown_key(key, list, "a colour", &names)).collect();
    let [black, white] = Color::ALL.map(|color| match value.get(color.name()) {
        Some(list) => checkers(reader, color, list),
        None if misspelt.contains(&Some(color.name())) => None,
        None => reader.refuse(value, format!("the board has no \"{color}\" list"), BOARD_FORM),
    });
    Board::new(&black?, &white?).ok()
}

fn checkers<'a>(reader: &mut Reader<'a>, color: Color, list: &'a Value) -> Option<Vec<Position>> {
    let Some(items) = list.as_array() else {
        return reader.refuse(
            list,
            format!("{color}'s checkers are an array, not {}", list.brief(30)),
            BOARD_FORM,
        );
    };
    let mut positions = reader.each(items, position)?;
    match board::tally(color, &positions) {
        Ok(_) => Some(positions),
        Err(error @ BoardError::Unsorted(_, index)) => {
            positions.sort();
            reader.refuse(
                &items[index],
                error.to_string(),
                format!("write {}", Value::array(positions)),
            )
        }
        Err(error) => {
            let verb = if items.len() < CHECKERS { "add" } else { "remove" };
            let change = text::count(items.len().abs_diff(CHECKERS), "position");
            reader.refuse(
                list,
                error.to_string(),
                format!("{verb} {change}; a checker that has left the board is on \"home\""),
            )
        }
    }
}

fn one_move<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<Move> {
    let [who, from, to] = reader.tuple(value, "a move", "[color, from, to]")?;
    // All three are read before any is required, so that one flaw does not hide the next.
    let color = color(reader, who);
    let from = position(reader, from);
    let to = position(reader, to);
    Some(Move { color: color?, from: from?, to: to? })
}

fn query<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<(Color, Position)> {
    let [who, at] = reader.tuple(value, "a query", "[color, position]")?;
    color(reader, who).zip(position(reader, at))
}

fn color<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<Color> {
    reader.word(value, "a colour", &Color::ALL, Color::name)
}

fn position<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<Position> {
    match value.as_str() {
        Some("bar") => Some(Position::BAR),
        Some("home") => Some(Position::HOME),
        Some(word) if word.parse::<i64>().is_err() => {
            let flaw = unknown_word(value, value, "a position", &["bar", "home"]);
            reader.record(Flaw { help: POSITION_RULE.into(), ..flaw })
        }
        _ => reader.integer(value, "a point", POSITION_RULE, |number| Position::point(number).ok()),
    }
}
