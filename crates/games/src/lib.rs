//! The built-in protocols. The rest of testfest knows a game only through [`Game`].

#![forbid(unsafe_code)]

pub mod backgammon;
mod grammar;
mod mistakes;
pub mod santorini;

use compare::json::Value;
use fastrand::Rng;
pub use grammar::Flaw;
pub use mistakes::Mistake;

pub const GAMES: [&dyn Game; 2] = [&backgammon::Backgammon, &santorini::Santorini];

pub trait Game: Sync {
    fn name(&self) -> &'static str;

    /// Whether a value is meant as a request of this game, judged loosely.
    fn has_shape(&self, request: &Value) -> bool;

    /// Whether an input may hold more than one request.
    fn takes_streams(&self) -> bool;

    /// The right reply, or all that is wrong with the request.
    fn answer<'a>(&self, request: &'a Value) -> Result<Value, Vec<Flaw<'a>>>;

    /// Whether a value is a valid board.
    fn is_board(&self, value: &Value) -> bool;

    /// Draws a value that looks like a board, even one that breaks a contract.
    fn draw(&self, board: &Value) -> Option<Picture>;

    /// A valid, fully specified request that leans towards the edges.
    fn generate(&self, rng: &mut Rng) -> Value;

    /// Simpler versions of a valid request, boldest first. They need not be valid.
    fn simplify(&self, request: &Value) -> Vec<Value>;

    /// Plausible wrong boards.
    fn mistakes(&self) -> &'static [Mistake];

    /// The indexes of the mistakes that would get a valid request wrong.
    fn mistakes_caught(&self, request: &Value, right: &Value) -> Vec<usize>;

    /// The parts of the protocol that a suite can cover.
    fn topics(&self) -> Vec<Topic>;

    fn topics_covered(&self, request: &Value) -> Vec<Topic>;
}

/// A board as a table of short texts, so that two of them can be compared cell by cell.
pub struct Picture {
    /// A label, then the cells.
    pub rows: Vec<(&'static str, Vec<String>)>,
    pub legend: &'static str,
}

/// A group, such as "directions", and one of its members.
pub type Topic = (&'static str, String);

pub fn named(name: &str) -> Option<&'static dyn Game> {
    GAMES.into_iter().find(|game| game.name() == name)
}

/// The index in [`GAMES`] of the game that a stream's first recognisable request belongs to.
pub fn shape_of(requests: &[Value]) -> Option<usize> {
    requests.iter().find_map(|request| GAMES.iter().position(|game| game.has_shape(request)))
}

/// The replies to a whole input, or each flaw with the index of its request.
pub fn answer_all<'a>(
    game: &dyn Game,
    requests: &'a [Value],
) -> Result<Vec<Value>, Vec<(usize, Flaw<'a>)>> {
    let mut replies = Vec::new();
    let mut flaws = Vec::new();
    for (index, request) in requests.iter().enumerate() {
        if index == 1 && !game.takes_streams() {
            let message =
                format!("a {} input holds exactly one request, and this is a second", game.name());
            flaws.push((
                index,
                Flaw::new(request, message, "move it to a pair of files of its own"),
            ));
            break;
        }
        match game.answer(request) {
            Ok(reply) => replies.push(reply),
            Err(found) => flaws.extend(found.into_iter().map(|flaw| (index, flaw))),
        }
        if flaws.len() >= grammar::MAX_FLAWS {
            break;
        }
    }
    if flaws.is_empty() { Ok(replies) } else { Err(flaws) }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize]
}

#[cfg(test)]
mod tests;
