//! What a report says is what happened.

use crate::support::*;

#[test]
fn no_excerpt_of_a_stream_cuts_a_character() {
    let dir = Dir::new();
    let euros = |count| format!("printf x; yes \u{20ac}\u{20ac} | head -n {count} | tr -d '\\n'");
    dir.scripted(".", 1, "./long >&2; ./long; exit 3", "1").script("long", &euros(90_000));
    for flags in ["", "--max-output 100K"] {
        let report = dir.report(&format!("run --driver ./fake {flags}"), 1).to_string();
        assert!(
            report.contains("\u{20ac}\\n[\u{2026}]") && !report.contains('\u{fffd}'),
            "{flags}"
        );
    }
}
