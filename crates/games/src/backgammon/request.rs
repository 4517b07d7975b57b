//! A request as data: its reply, its JSON and what it covers.

use compare::json::Value;

use super::board::{Board, Color, Position};
use crate::Topic;

pub const QUERY: &str = "ends-with-query";
pub const BOARD: &str = "ends-with-board";

#[derive(Clone, Copy, PartialEq)]
pub struct Move {
    pub color: Color,
    pub from: Position,
    pub to: Position,
}

#[derive(Clone)]
pub struct BackgammonRequest {
    pub start: Board,
    pub moves: Vec<Move>,
    /// With none, the reply is the final board.
    pub query: Option<(Color, Position)>,
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        position.number().map_or_else(|| kind(position).into(), Value::from)
    }
}

fn board_json(board: &Board) -> Value {
    Value::object(Color::ALL.map(|color| (color.name(), Value::array(board.checkers(color)))))
}

fn kind(position: Position) -> &'static str {
    match position {
        Position::BAR => "bar",
        Position::HOME => "home",
        _ => "point",
    }
}

impl BackgammonRequest {
    /// `end` is the board after the moves.
    pub fn reply(&self, end: &Board) -> Value {
        self.query.map_or_else(|| board_json(end), |(color, at)| end.count(color, at).into())
    }

    fn key(&self) -> &'static str {
        if self.query.is_some() { QUERY } else { BOARD }
    }

    pub fn to_json(&self) -> Value {
        let moves = self.moves.iter().map(|step| {
            Value::array([Value::from(step.color.name()), step.from.into(), step.to.into()])
        });
        let query =
            self.query.map(|(color, at)| Value::array([Value::from(color.name()), at.into()]));
        let steps = [board_json(&self.start)].into_iter().chain(moves).chain(query);
        Value::object([(self.key(), Value::array(steps))])
    }

    pub fn topics(&self) -> Vec<Topic> {
        let mut topics = vec![("requests", self.key().into())];
        if self.moves.is_empty() {
            topics.push(("requests", "no moves".into()));
        }
        for &Move { color, from, to } in &self.moves {
            topics.push(("colours moved", color.to_string()));
            topics.push(move_topic(from, to));
        }
        topics.extend(self.query.map(|(color, at)| query_topic(color, at)));
        topics
    }
}

fn move_topic(from: Position, to: Position) -> Topic {
    let name =
        if from == to { "in place".into() } else { format!("{} to {}", kind(from), kind(to)) };
    ("kinds of move", name)
}

fn query_topic(color: Color, at: Position) -> Topic {
    ("queries", format!("{color} {}", kind(at)))
}

pub fn all_topics() -> Vec<Topic> {
    let mut topics: Vec<Topic> =
        [QUERY, BOARD, "no moves"].map(|name| ("requests", name.into())).into();
    topics.extend(Color::ALL.map(|color| ("colours moved", color.to_string())));
    let places = [Position::BAR, Position(1), Position::HOME];
    topics.extend([move_topic(Position(1), Position(1)), move_topic(Position(1), Position(2))]);
    for from in places {
        topics.extend(places.into_iter().filter(|&to| to != from).map(|to| move_topic(from, to)));
    }
    topics.extend(Color::ALL.into_iter().flat_map(|color| places.map(|at| query_topic(color, at))));
    topics
}
