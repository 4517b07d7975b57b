//! The drivers in docs/serving.md are run as they stand.

use std::path::Path;

use crate::docs::follow;
use crate::support::*;

/// Builds against a serde_json that cargo has left here, so that no network is needed.
fn build_rust_driver(dir: &Dir) {
    let deps = Path::new(TESTFEST).with_file_name("deps");
    // Some may be left over from another compiler.
    let script = r#"for library in "$0"/libserde_json-*.rlib; do
        rustc --edition 2024 -D warnings -L "$0" --extern serde_json="$library" "$1.rs" -o "$1" && exit
    done; exit 1"#;
    let mut command = dir.tool("sh");
    command.current_dir(REPO).args(["-c", script]).arg(deps).arg(dir.path("sum"));
    Ran::from(command.output().unwrap()).exits(0);
}

#[test]
fn the_page_goes_as_it_says_and_its_drivers_answer_and_reject() {
    let dir = Dir::new();
    assert!(follow(&dir, "docs/serving.md") >= 7);
    build_rust_driver(&dir);
    dir.write("bad/text.in", "[1,").write("bad/type.in", "[\"é\"]").write("bad/bytes.in", b"\xff");
    for driver in ["python3 sum.py", "node sum.js", "./sum"] {
        for (cases, summary) in
            [("tests", "2 passed"), ("--files 'bad/*' --must-reject 'bad/*'", "3 passed")]
        {
            // The variable would hide a missing flush.
            let mut run = dir.command(&format!("run {cases} --driver 'serve:{driver}' -j 1"));
            let ran = Ran::from(run.env_remove("PYTHONUNBUFFERED").output().unwrap());
            ran.exits(0).prints(summary).lacks("warning");
        }
    }
}
