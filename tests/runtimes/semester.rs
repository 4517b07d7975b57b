//! The guide for staff, from clones to uploaded marks.

use crate::docs::follow;
use crate::support::*;

#[test]
fn the_guide_for_staff_goes_as_it_says() {
    let dir = Dir::new();
    dir.shell(&format!("cp -R '{REPO}/suites/example-term/.' .")).exits(0);
    assert!(dir.read(&format!("{REPO}/docs/semester.md")).contains(&dir.read("testfest.toml")));
    assert_eq!(follow(&dir, "docs/semester.md"), 5);
}
