//! Santorini (assignment 3.2).

pub mod board;
mod generate;
mod mistakes;
mod protocol;
mod request;

use compare::json::Value;
use fastrand::Rng;

use super::mistakes::caught;
use super::{Flaw, Game, Mistake, Picture, Topic};

pub struct Santorini;

impl Game for Santorini {
    fn name(&self) -> &'static str {
        "santorini"
    }

    fn has_shape(&self, request: &Value) -> bool {
        let Some([Value::Array(rows), _]) = request.as_array() else { return false };
        !rows.is_empty() && rows.iter().all(|row| row.as_array().is_some())
    }

    fn takes_streams(&self) -> bool {
        true
    }

    fn answer<'a>(&self, request: &'a Value) -> Result<Value, Vec<Flaw<'a>>> {
        protocol::read(request).map(|(_, reply)| reply)
    }

    fn is_board(&self, value: &Value) -> bool {
        protocol::board(&mut Default::default(), value).is_some()
    }

    fn draw(&self, board: &Value) -> Option<Picture> {
        let cell = |cell: &Value| match cell.as_array() {
            Some([height, Value::String(worker)]) => {
                let worker = worker.replace("blue", "b").replace("white", "w");
                format!(" {}:{}", height.brief(3), text::clip(&worker, 6))
            }
            _ => format!(" {:4}", cell.brief(8)),
        };
        let is_small = |items: &&[Value]| (1..=6).contains(&items.len());
        let row =
            |row: &Value| Some(("", row.as_array().filter(is_small)?.iter().map(cell).collect()));
        let rows = board.as_array().filter(is_small)?.iter().map(row).collect::<Option<_>>()?;
        Some(Picture { rows, legend: "heights, north at the top; b1 is blue1, w1 is white1" })
    }

    fn generate(&self, rng: &mut Rng) -> Value {
        generate::request(rng).to_json()
    }

    fn simplify(&self, request: &Value) -> Vec<Value> {
        let simpler = protocol::read(request).map(|(request, _)| generate::simplify(&request));
        simpler.unwrap_or_default().iter().map(request::SantoriniRequest::to_json).collect()
    }

    fn mistakes(&self) -> &'static [Mistake] {
        mistakes::MISTAKES
    }

    fn mistakes_caught(&self, request: &Value, right: &Value) -> Vec<usize> {
        let Ok((request, _)) = protocol::read(request) else { return Vec::new() };
        caught(mistakes::BUGS, right, |bug| mistakes::reply(Some(bug), &request))
    }

    fn topics(&self) -> Vec<Topic> {
        request::all_topics()
    }

    fn topics_covered(&self, request: &Value) -> Vec<Topic> {
        protocol::read(request).map(|(request, reply)| request.topics(&reply)).unwrap_or_default()
    }
}
