//! Makes up requests, and makes them simpler.

use fastrand::Rng;

use super::board::{Board, Cell, Direction, Height, Worker};
use super::request::{Operation, SantoriniRequest};
use crate::pick;

pub fn request(rng: &mut Rng) -> SantoriniRequest {
    // Chosen once, so that the operations that are often undefined do not become rare.
    let operation = pick(rng, &Operation::ALL);
    loop {
        let worker = pick(rng, &Worker::ALL);
        let direction = pick(rng, &Direction::ALL);
        let request =
            SantoriniRequest { board: board(rng, worker, direction), operation, worker, direction };
        if request.reply().is_ok() {
            return request;
        }
    }
}

fn board(rng: &mut Rng, actor: Worker, direction: Direction) -> Board {
    let mut board = Board::empty();
    let levels: &[u8] =
        pick(rng, &[&[0, 1, 2, 3, 4][..], &[0, 1, 2, 3, 4], &[0, 0, 0, 1, 4], &[2, 3, 3, 4]]);
    for cell in Cell::all() {
        board.place_building(cell, Height(pick(rng, levels)));
    }
    for worker in [actor].into_iter().chain(Worker::ALL) {
        while board.cell_of(worker).is_none() {
            let mut line = || pick(rng, &[0, 0, 1, 2, 3, 4, 4]);
            let anywhere = Cell::new(line(), line()).ok();
            let spot = match (rng.u8(..6), board.cell_of(actor)) {
                (0, Some(actor)) => actor.neighbor(direction),
                (1, Some(actor)) => actor.neighbor(pick(rng, &Direction::ALL)),
                _ => anywhere,
            };
            // A spot that is taken or off the board is simply drawn again.
            if let Some(spot) = spot {
                let _ = board.place_worker(worker, spot);
            }
        }
    }
    board
}

/// Each candidate is lower than the request's board, so shrinking ends.
pub fn simplify(request: &SantoriniRequest) -> Vec<SantoriniRequest> {
    let built: Vec<Cell> =
        Cell::all().filter(|&cell| request.board.height(cell) > Height::GROUND).collect();
    let lowered = |cells: &[Cell], by: u8| {
        let mut simpler = request.clone();
        for &cell in cells {
            simpler
                .board
                .place_building(cell, Height(request.board.height(cell).0.saturating_sub(by)));
        }
        simpler
    };
    let groups = [25, 12, 6, 3, 1].into_iter().filter(|&size| size == 25 || size < built.len());
    let levelled = groups.flat_map(|size| built.chunks(size)).map(|cells| lowered(cells, 4));
    levelled.chain(built.chunks(1).map(|cell| lowered(cell, 1))).collect()
}
