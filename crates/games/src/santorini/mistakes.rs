//! Wrong boards that students write, to measure a suite against. None of this is the real board.

use compare::json::Value;

use self::Bug::*;
use super::board::{Cell, Direction, Worker};
use super::request::{Operation, SantoriniRequest, grid_json};
use crate::mistakes::catalogue;

catalogue! {
    SwapsEastWest: "swaps east and west", "move or build to the E or W";
    SwapsNorthSouth: "swaps north and south", "move or build to the N or S";
    SwapsDiagonals: "swaps NE and SW", "move or build to the NE or SW";
    NoDiagonals: "reads only a direction's first letter", "move or build diagonally";
    WrapsNorth: "wraps round the northern edge", "ask whether a cell exists N of a worker in the first row";
    WrapsWest: "wraps round the western edge", "ask whether a cell exists W of a worker in the first column";
    SixthRow: "has a sixth row", "ask whether a cell exists S of a worker in the last row";
    SixthColumn: "has a sixth column", "ask whether a cell exists E of a worker in the last column";
    NoLastLine: "cannot reach the last row or column", "aim at a cell in the last row or column";
    ConfusesPartners: "takes a colour's first worker for both", "move or build with blue2 or white2";
    OwnHeight: "gives the height of the worker's own cell", "get the height of a cell higher or lower than the worker's";
    NoHeightUnderWorker: "loses the height under a worker", "get the height of a raised cell with a worker on it";
    DomeIsThree: "gives a dome's height as 3", "get the height of a dome";
    BuildingOccupies: "takes a building for an occupant", "ask \"occupied?\" of a raised cell with no worker";
    SeesOnlyRivals: "sees only the other colour's workers", "ask \"occupied?\" of the cell of the worker's partner";
    SeesOnlyPartner: "sees only the same colour's workers", "ask \"occupied?\" of a cell with a worker of the other colour";
    NoBuildUnderWorker: "refuses to build under a worker", "build on an occupied cell";
    BuildRemovesWorker: "drops the worker that it builds under", "build on an occupied cell";
    BuildSetsOne: "always builds to height 1", "build on a cell that is already raised";
    NoDomeBuilt: "never builds a dome", "build on a cell of height 3";
    ClimbsOneLevel: "climbs at most one level", "move up two or more levels";
    NoMoveOntoDome: "refuses to move onto a dome", "move onto a cell of height 4";
    LeavesGround: "flattens the cell that a worker leaves", "move a worker off a raised cell";
    CarriesHeight: "moves the height along with the worker", "move a worker to a cell of another height";
    LeavesCopy: "leaves a moved worker in its old cell too", "move any worker";
}

/// The row and column that a board with this bug aims at, if it believes in such a cell.
fn aim(bug: Option<Bug>, from: Cell, direction: Direction) -> Option<(i8, i8)> {
    let (down, right) = match (bug, direction.offset()) {
        (Some(SwapsEastWest), (down, right)) => (down, -right),
        (Some(SwapsNorthSouth), (down, right)) => (-down, right),
        (Some(SwapsDiagonals), (down, right)) if down == -right => (right, down),
        (Some(NoDiagonals), (down, _)) if down != 0 => (down, 0),
        (_, offset) => offset,
    };
    let (rows, columns) = match bug {
        Some(WrapsNorth) => (-1..5, 0..5),
        Some(WrapsWest) => (0..5, -1..5),
        Some(SixthRow) => (0..6, 0..5),
        Some(SixthColumn) => (0..5, 0..6),
        Some(NoLastLine) => (0..4, 0..4),
        _ => (0..5, 0..5),
    };
    let row = from.row() as i8 + down;
    let column = from.column() as i8 + right;
    if rows.contains(&row) && columns.contains(&column) { Some((row, column)) } else { None }
}

/// What a board with this bug replies, or `None` if it fails.
pub fn reply(bug: Option<Bug>, request: &SantoriniRequest) -> Option<Value> {
    let is = |this: Bug| bug == Some(this);
    let colour = |worker: Worker| worker as usize / 2;
    let actor =
        if is(ConfusesPartners) { Worker::ALL[colour(request.worker) * 2] } else { request.worker };
    let start = request.board.cell_of(actor)?;
    let target = aim(bug, start, request.direction);
    if request.operation == Operation::Exists {
        return Some(target.is_some().into());
    }
    let contents = |cell| (request.board.height(cell).level(), request.board.worker_on(cell));
    let mut cells: Vec<_> = Cell::all().map(contents).collect();
    let (row, column) = target?;
    let from = usize::from(start.row() * 5 + start.column());
    let to = usize::try_from(row * 5 + column).ok()?;
    let (own_height, _) = cells[from];
    let (height, occupant) = *cells.get(to)?;
    let is_partner = occupant.map(|other| colour(other) == colour(actor));

    match (request.operation, bug) {
        (Operation::GetHeight, Some(OwnHeight)) => return Some(own_height.into()),
        (Operation::GetHeight, Some(NoHeightUnderWorker)) if occupant.is_some() => {
            return Some(0_u8.into());
        }
        (Operation::GetHeight, Some(DomeIsThree)) => return Some(height.min(3).into()),
        (Operation::GetHeight, _) => return Some(height.into()),
        (Operation::Occupied, Some(BuildingOccupies)) if height > 0 => return Some(true.into()),
        (Operation::Occupied, Some(SeesOnlyRivals)) => {
            return Some((is_partner == Some(false)).into());
        }
        (Operation::Occupied, Some(SeesOnlyPartner)) => {
            return Some((is_partner == Some(true)).into());
        }
        (Operation::Occupied, _) => return Some(occupant.is_some().into()),
        (Operation::Build, Some(NoBuildUnderWorker)) if occupant.is_some() => {}
        (Operation::Build, Some(BuildRemovesWorker)) => cells[to] = (height + 1, None),
        (Operation::Build, Some(BuildSetsOne)) => cells[to].0 = 1,
        (Operation::Build, Some(NoDomeBuilt)) if height == 3 => {}
        (Operation::Build, _) => cells[to].0 += 1,
        (_, Some(ClimbsOneLevel)) if height > own_height + 1 => {}
        (_, Some(NoMoveOntoDome)) if height == 4 => {}
        _ => {
            let height_left = if is(LeavesGround) { 0 } else { own_height };
            let worker_left = if is(LeavesCopy) { Some(actor) } else { None };
            cells[from] = (height_left, worker_left);
            cells[to] = (if is(CarriesHeight) { own_height } else { height }, Some(actor));
        }
    }
    Some(grid_json(cells.into_iter()))
}

#[test]
fn without_a_bug_the_model_is_right() {
    let mut rng = fastrand::Rng::with_seed(1);
    for request in std::iter::repeat_with(|| super::generate::request(&mut rng)).take(500) {
        assert_eq!(reply(None, &request), request.reply().ok());
    }
}
