//! Makes every call of a filter's own functions take stack, where it is metered.
//!
//! With tail calls, `def f(g): f(g); f(.)` builds a chain of millions of closures in no stack at
//! all, and jaq then drops that chain by recursion, which aborts the process.

use jaq_core::load::lex::{Lexer, StrPart, Tok, Token};

/// Turns each `def f: BODY;` of a filter that compiles into `def f:( BODY)|.;`.
///
/// It also turns `|= f` into `|= null+ f`, so that `.a |= .` creates the key: see `paths::MISSING`.
pub fn remove(source: &str) -> String {
    let mut insertions = Vec::new();
    find_bodies(&Lexer::new(source).lex().unwrap_or_default(), &mut insertions);
    let mut rewritten = String::new();
    let mut copied = 0;
    for (address, insertion) in insertions {
        let at = address - source.as_ptr().addr();
        rewritten.push_str(&source[copied..at]);
        rewritten.push_str(insertion);
        copied = at;
    }
    rewritten + &source[copied..]
}

/// Notes what to insert at which address, in the order of the source.
fn find_bodies(tokens: &[Token<&str>], insertions: &mut Vec<(usize, &'static str)>) {
    let mut is_in_heading = false;
    let mut open_bodies = 0;
    for (index, Token(text, kind)) in tokens.iter().enumerate() {
        match (*text, kind) {
            (_, Tok::Block(inner)) => find_bodies(inner, insertions),
            (_, Tok::Str(parts)) => {
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        find_bodies(std::slice::from_ref(inner), insertions);
                    }
                }
            }
            // With no name after it, `def` is the key of an object.
            ("def", _) => {
                is_in_heading =
                    matches!(tokens.get(index + 1), Some(Token(_, Tok::Word | Tok::Fmt)));
            }
            ("|=", _) => insertions.push((text.as_ptr().addr() + text.len(), " null+")),
            (":", _) if is_in_heading => {
                is_in_heading = false;
                open_bodies += 1;
                insertions.push((text.as_ptr().addr() + text.len(), "("));
            }
            (";", _) if open_bodies > 0 => {
                open_bodies -= 1;
                insertions.push((text.as_ptr().addr(), ")|."));
            }
            _ => {}
        }
    }
}
