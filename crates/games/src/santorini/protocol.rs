//! Reads a request and holds it to the grammar and the board's contracts.

use compare::json::Value;

use super::board::{Board, BoardError, Cell, Direction, Height, Worker};
use super::request::{Operation, SantoriniRequest};
use crate::grammar::{Flaw, Reader};

const COMMAND_FORM: &str = "[operation, worker, direction]";

/// The request and its reply.
pub fn read(value: &Value) -> Result<(SantoriniRequest, Value), Vec<Flaw<'_>>> {
    let mut reader = Reader::default();
    let request = request(&mut reader, value);
    reader.finish(request)
}

fn request<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<(SantoriniRequest, Value)> {
    let [grid, command] =
        reader.tuple(value, "a request", "[board, [operation, worker, direction]]")?;
    let board = board(reader, grid);
    let [operation, worker, direction] = reader.tuple(command, "a command", COMMAND_FORM)?;
    let operation = reader.word(operation, "an operation", &Operation::ALL, Operation::name);
    let worker = reader.word(worker, "a worker", &Worker::ALL, Worker::name);
    let direction = reader.word(direction, "a direction", &Direction::ALL, Direction::name);
    let request = SantoriniRequest {
        board: board?,
        operation: operation?,
        worker: worker?,
        direction: direction?,
    };
    match request.reply() {
        Ok(reply) => Some((request, reply)),
        Err(error) => reader.record(unspecified(&request, command, error)),
    }
}

fn unspecified<'a>(request: &SantoriniRequest, command: &'a Value, error: BoardError) -> Flaw<'a> {
    let reason = match error {
        BoardError::Occupied(other) => {
            format!("{other} stands {} of {}", request.direction, request.worker)
        }
        _ => error.to_string(),
    };
    let defined =
        |&direction: &Direction| SantoriniRequest { direction, ..request.clone() }.reply().is_ok();
    let choices: Vec<&str> =
        Direction::ALL.into_iter().filter(defined).map(Direction::name).collect();
    let other_way = match choices.join(", ") {
        none if none.is_empty() => none,
        some => format!(", or turn to one of {some} and add its reply to the output"),
    };
    let message =
        format!("\"{}\" has no defined reply here, because {reason}", request.operation.name());
    let help = format!("a driver may print anything for it, so delete this request{other_way}");
    Flaw { unspecified: true, ..Flaw::new(command, message, help) }
}

pub(super) fn board<'a>(reader: &mut Reader<'a>, grid: &'a Value) -> Option<Board> {
    let rows: &[Value; 5] = reader.tuple(grid, "a board", "5 rows of 5 cells")?;
    let rows = reader.each(rows, |reader, row| {
        let cells: &[Value; 5] =
            reader.tuple(row, "a row", "5 cells, each a height or [height, worker]")?;
        reader.each(cells, cell)
    })?;
    let mut board = Board::empty();
    for (at, (height, occupant)) in Cell::all().zip(rows.into_iter().flatten()) {
        board.place_building(at, height);
        if let Some((worker, name)) = occupant
            && let Err(error) = board.place_worker(worker, at)
        {
            reader.refuse::<()>(
                name,
                error.to_string(),
                "each of the four workers stands on exactly one cell; rename or remove this one",
            );
        }
    }
    let absent = Worker::ALL.into_iter().filter(|&worker| board.cell_of(worker).is_none());
    let absent: Vec<&str> = absent.map(Worker::name).collect();
    if let Some(first) = absent.first() {
        let message =
            format!("the board lacks {}; it must hold all four workers", absent.join(", "));
        return reader.refuse(
            grid,
            message,
            format!("put each on a free cell, written as [0, \"{first}\"]"),
        );
    }
    Some(board)
}

/// A cell's height, and its worker with the value that names it.
type Contents<'a> = (Height, Option<(Worker, &'a Value)>);

fn cell<'a>(reader: &mut Reader<'a>, value: &'a Value) -> Option<Contents<'a>> {
    let height = |reader: &mut Reader<'a>, value| {
        reader.integer(value, "a height", "a height is 0, 1, 2, 3 or 4", |level| {
            Height::new(level).ok()
        })
    };
    match value.as_array() {
        None => Some((height(reader, value)?, None)),
        Some([level] | [level, Value::Null]) => {
            let message = "a cell with no worker is its bare height, not an array";
            reader.refuse::<()>(
                value,
                message,
                format!("write {} for {}", level.brief(9), value.brief(20)),
            );
            Some((height(reader, level)?, None))
        }
        Some(_) => {
            let [level, name] = reader.tuple(value, "a cell with a worker", "[height, worker]")?;
            let height = height(reader, level);
            let worker = reader.word(name, "a worker", &Worker::ALL, Worker::name);
            Some((height?, Some((worker?, name))))
        }
    }
}
