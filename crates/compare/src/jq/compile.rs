//! A filter's text to a program, or to its first mistake.

use jaq_core::Compiler;
use jaq_core::compile::Undefined;
use jaq_core::load::{self, Arena, File, Loader, lex, parse};

use super::{Metered, builtins, limits, tail_calls};
use crate::json::{LocatedError, Place};

/// jaq's parser recurses without a limit, so only the length bounds its depth.
const LONGEST_SOURCE: usize = 8 << 10;

type CompiledFilter = jaq_core::Filter<Metered>;

pub(super) fn compile(source: &str) -> Result<CompiledFilter, LocatedError> {
    if source.len() > LONGEST_SOURCE {
        let limit = text::size(LONGEST_SOURCE as u64);
        return Err(at_start(source, format!("a filter may be at most {limit} long")));
    }
    let work = || {
        // As written first, so that a mistake is placed in the user's own text.
        let program = compile_here(source)?;
        let rewritten = tail_calls::remove(source);
        if rewritten == source { Ok(program) } else { compile_here(&rewritten) }
    };
    limits::on_large_stack(work)
        .map_err(|error| at_start(source, format!("cannot start a thread for it: {error}")))?
}

fn compile_here(source: &str) -> Result<CompiledFilter, LocatedError> {
    let arena = Arena::default();
    let definitions = builtins::definitions().collect::<Vec<parse::Def<&str>>>();
    let modules = Loader::new(definitions).load(&arena, File { code: source, path: () }).map_err(
        |errors| first(source, errors.iter().filter_map(|(_, e)| unreadable(source, e))),
    )?;
    Compiler::default()
        .with_funs(builtins::natives())
        .with_global_vars(["$file"])
        .compile(modules)
        .map_err(|errors| {
            let names = errors.iter().flat_map(|(_, names)| names);
            first(source, names.map(|(name, kind)| at(source, name, undefined(name, kind))))
        })
}

fn first(source: &str, mut errors: impl Iterator<Item = LocatedError>) -> LocatedError {
    errors.next().unwrap_or_else(|| at_start(source, "this is not a jq filter".into()))
}

fn unreadable(source: &str, error: &load::Error<&str>) -> Option<LocatedError> {
    Some(match error {
        load::Error::Io(errors) => {
            at(source, errors.first()?.0, "a filter cannot load modules".into())
        }
        load::Error::Lex(errors) => match errors.first()? {
            (lex::Expect::Delim(opening), _) => {
                at(source, opening, format!("this {opening} is never closed"))
            }
            (expected, rest) => {
                let culprit = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
                let message = match expected {
                    lex::Expect::Token => format!("unexpected {}", text::printable(culprit)),
                    _ => format!("expected {}", with_article(expected.as_str())),
                };
                at(source, culprit, message)
            }
        },
        load::Error::Parse(errors) => {
            let (expected, found) = errors.first()?;
            let expected = match expected {
                parse::Expect::Just(word) => format!("`{word}`"),
                parse::Expect::Nothing => "an operator or the end of the filter".into(),
                parse::Expect::Term => "an expression".into(),
                parse::Expect::ElseOrEnd => "`else` or `end`".into(),
                other => with_article(other.as_str()),
            };
            at(source, found, format!("expected {expected}"))
        }
    })
}

fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} {noun}")
}

fn undefined(name: &str, kind: &Undefined) -> String {
    let name = text::clip(name, 60);
    if builtins::WITHHELD.contains(&name.as_str()) {
        return format!(
            "{name} is not available: a verdict must not depend on where or when it runs"
        );
    }
    let Undefined::Filter(arity) = kind else {
        return format!("the {} {name} is not defined", kind.as_str());
    };
    let defined = builtins::definitions().map(|definition| definition.name);
    let known = defined.chain(builtins::natives().map(|(name, ..)| name));
    match text::closest(&name, known.filter(|known| !known.starts_with('_'))) {
        Some(known) if known == name => {
            format!("{name} does not take {}", text::count(*arity, "argument"))
        }
        Some(known) => format!("{name} is not defined; did you mean {known}?"),
        None => format!("{name} is not defined"),
    }
}

fn at_start(source: &str, message: String) -> LocatedError {
    LocatedError { message, place: Place::of(source, 0..0) }
}

/// jaq names a place by a slice of the source. A missing token is put just after the last one.
fn at(source: &str, culprit: &str, message: String) -> LocatedError {
    let end = source.trim_end().len();
    let start = match culprit.as_ptr().addr().checked_sub(source.as_ptr().addr()) {
        Some(start) => start.min(end),
        None => end,
    };
    LocatedError { message, place: Place::of(source, start..end.min(start + culprit.len())) }
}
