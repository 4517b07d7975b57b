//! A driver that is one of the built-in games, run in this process.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use compare::json;
use exec::Execution;
use games::{Flaw, GAMES, Game};

use super::{Driver, Invocation, Isolation, Response, Session};
use crate::outcome::{Finding, FindingKind};
use crate::settings::BUILT_IN;
use crate::suite::fixture;
use crate::suite::{Document, Request};

/// How many distinct flaws of one input are reported.
const SHOWN_FLAWS: usize = 8;

pub struct BuiltInDriver {
    game: &'static dyn Game,
    name: Arc<str>,
    invocation: Invocation,
}

impl BuiltInDriver {
    pub fn of(game: &'static dyn Game) -> Self {
        let words = ["testfest", "driver", game.name()].map(String::from).into();
        let name = format!("{BUILT_IN}{}", game.name()).into();
        Self { game, name, invocation: Invocation::new(".".into(), words) }
    }

    pub fn named(name: &str, label: &str) -> Result<Self> {
        let Some(game) = games::named(name) else {
            let known = GAMES.map(|game| Self::of(game).name).join(" and ");
            bail!("there is no {BUILT_IN}{name}; the built-in ones are {known}");
        };
        Ok(Self { name: label.into(), ..Self::of(game) })
    }

    /// A flaw that stands in several places is reported once.
    fn objections(&self, input: &Document, flaws: &[(usize, Flaw)]) -> Vec<Finding> {
        let mut distinct: Vec<(usize, &Flaw, usize)> = Vec::new();
        for (request, flaw) in flaws {
            match distinct.iter_mut().find(|(_, first, _)| first.message == flaw.message) {
                Some((_, _, repeats)) if !flaw.unspecified => *repeats += 1,
                _ => distinct.push((*request, flaw, 0)),
            }
        }
        distinct.truncate(SHOWN_FLAWS);
        let objection = |(request, flaw, repeats)| self.objection(input, request, flaw, repeats);
        distinct.into_iter().map(objection).collect()
    }

    fn objection(&self, input: &Document, request: usize, flaw: &Flaw, repeats: usize) -> Finding {
        let mut message = flaw.message.clone();
        if input.values.len() > 1 && self.game.takes_streams() {
            message = format!("request {}: {message}", request + 1);
        }
        let mut help = flaw.help.clone();
        if repeats > 0 {
            help +=
                &format!("; the same goes for {} in this file", text::count(repeats, "more place"));
        }
        let kind =
            if flaw.unspecified { FindingKind::Unspecified } else { FindingKind::InvalidInput };
        let path = input.values[request].path_to(flaw.culprit).unwrap_or_default();
        Finding::new(kind, message, help).at(json::locate(
            &input.text(),
            request,
            &path,
            flaw.at_key,
        ))
    }
}

impl Driver for BuiltInDriver {
    fn name(&self) -> &Arc<str> {
        &self.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        Box::new(self)
    }

    fn invocation(&self) -> Option<&Invocation> {
        Some(&self.invocation)
    }
}

impl Session for &BuiltInDriver {
    fn run(&mut self, request: Request, _: Isolation) -> Response {
        if request.case.extras().is_some() {
            let reason = "a built-in driver has no arguments, files, exit code or stderr";
            return Response::Ran(Execution::not_started(reason.into()));
        }
        let input = match request.input.as_json() {
            Ok(input) => input,
            Err(error) => return Response::Objected(vec![fixture::not_json(*error)]),
        };
        if input.values.is_empty() {
            return Response::Objected(vec![fixture::no_request()]);
        }
        let started = Instant::now();
        match games::answer_all(self.game, &input.values) {
            Ok(replies) => Response::Replied {
                replies: Document::printed(replies, request.case.compare.into()),
                seconds: started.elapsed().as_secs_f64(),
            },
            Err(flaws) => Response::Objected(self.objections(&input, &flaws)),
        }
    }
}
