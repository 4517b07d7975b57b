//! Backgammon (assignment 3.1).

pub mod board;
mod generate;
mod mistakes;
mod protocol;
mod request;

use board::{Color, Position};
use compare::json::Value;
use fastrand::Rng;

use super::mistakes::caught;
use super::{Flaw, Game, Mistake, Picture, Topic};

pub struct Backgammon;

impl Game for Backgammon {
    fn name(&self) -> &'static str {
        "backgammon"
    }

    fn has_shape(&self, request: &Value) -> bool {
        let is_board = |head: &Value| head.get("black").is_some() && head.get("white").is_some();
        match request.as_object().unwrap_or_default() {
            [(_, Value::Array(steps))] if steps.first().is_some_and(is_board) => true,
            members => members.iter().any(|(key, _)| key.starts_with("ends-with-")),
        }
    }

    fn takes_streams(&self) -> bool {
        false
    }

    fn answer<'a>(&self, request: &'a Value) -> Result<Value, Vec<Flaw<'a>>> {
        protocol::read(request).map(|(request, end)| request.reply(&end))
    }

    fn is_board(&self, value: &Value) -> bool {
        protocol::board(&mut Default::default(), value).is_some()
    }

    fn draw(&self, board: &Value) -> Option<Picture> {
        let lists = [board.get("black")?.as_array()?, board.get("white")?.as_array()?];
        let mut rows = Vec::new();
        for stretch in Position::all().collect::<Vec<_>>().chunks(9) {
            let stretch: Vec<Value> = stretch.iter().copied().map(Value::from).collect();
            rows.push((
                "",
                stretch.iter().map(|position| position.to_string().replace('"', "")).collect(),
            ));
            for (color, list) in Color::ALL.into_iter().zip(lists) {
                let count =
                    |position| match list.iter().filter(|&checker| checker == position).count() {
                        0 => "·".to_owned(),
                        count => count.to_string(),
                    };
                rows.push((color.name(), stretch.iter().map(count).collect()));
            }
        }
        Some(Picture { rows, legend: "checkers on each position" })
    }

    fn generate(&self, rng: &mut Rng) -> Value {
        generate::request(rng).to_json()
    }

    fn simplify(&self, request: &Value) -> Vec<Value> {
        let simpler = protocol::read(request).map(|(request, _)| generate::simplify(&request));
        simpler.unwrap_or_default().iter().map(request::BackgammonRequest::to_json).collect()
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
        protocol::read(request).map(|(request, _)| request.topics()).unwrap_or_default()
    }
}
