//! A request as data: its reply, its JSON and what it covers.

use compare::json::Value;

use super::board::{Board, BoardError, Cell, Direction, SIZE, Worker};
use crate::Topic;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Exists,
    GetHeight,
    Occupied,
    Build,
    Move,
}

impl Operation {
    pub const ALL: [Self; 5] =
        [Self::Exists, Self::GetHeight, Self::Occupied, Self::Build, Self::Move];

    pub fn name(self) -> &'static str {
        ["neighboring-cell-exists?", "get-height", "occupied?", "build", "move"][self as usize]
    }
}

#[derive(Clone)]
pub struct SantoriniRequest {
    pub board: Board,
    pub operation: Operation,
    pub worker: Worker,
    pub direction: Direction,
}

/// A board's JSON, from each cell's height and worker, row by row.
pub fn grid_json(cells: impl Iterator<Item = (u8, Option<Worker>)>) -> Value {
    let mut cells = cells.map(|(height, worker)| match worker {
        Some(worker) => Value::array([Value::from(height), worker.name().into()]),
        None => height.into(),
    });
    Value::array((0..SIZE).map(|_| Value::array(cells.by_ref().take(SIZE.into()))))
}

fn board_json(board: &Board) -> Value {
    grid_json(Cell::all().map(|cell| (board.height(cell).level(), board.worker_on(cell))))
}

impl SantoriniRequest {
    /// An error means that the protocol defines no reply.
    pub fn reply(&self) -> Result<Value, BoardError> {
        let Self { mut board, operation, worker, direction } = self.clone();
        match operation {
            Operation::Exists => board.target_exists(worker, direction).map(Value::from),
            Operation::GetHeight => {
                board.target_height(worker, direction).map(|height| height.level().into())
            }
            Operation::Occupied => board.target_occupied(worker, direction).map(Value::from),
            Operation::Build => board.build(worker, direction).map(|()| board_json(&board)),
            Operation::Move => board.move_worker(worker, direction).map(|()| board_json(&board)),
        }
    }

    pub fn to_json(&self) -> Value {
        let command = [self.operation.name(), self.worker.name(), self.direction.name()];
        Value::array([board_json(&self.board), Value::array(command)])
    }

    pub fn topics(&self, reply: &Value) -> Vec<Topic> {
        let mut topics = vec![
            ("operations", self.operation.name().into()),
            ("directions", self.direction.name().into()),
            ("workers", self.worker.name().into()),
        ];
        if reply.as_array().is_none() {
            topics.push(answer_topic(self.operation, reply));
        }
        topics
    }
}

fn answer_topic(operation: Operation, reply: &Value) -> Topic {
    ("answers", format!("{} {reply}", operation.name()))
}

pub fn all_topics() -> Vec<Topic> {
    let mut topics = Vec::new();
    topics.extend(Operation::ALL.map(|operation| ("operations", operation.name().into())));
    topics.extend(Direction::ALL.map(|direction| ("directions", direction.name().into())));
    topics.extend(Worker::ALL.map(|worker| ("workers", worker.name().into())));
    for question in [Operation::Exists, Operation::Occupied] {
        topics.extend([true, false].map(|truth| answer_topic(question, &truth.into())));
    }
    topics.extend((0..=4_u8).map(|height| answer_topic(Operation::GetHeight, &height.into())));
    topics
}
