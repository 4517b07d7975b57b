//! The guide for staff, from clones to uploaded marks.

use crate::docs::follow;
use crate::support::*;

#[test]
fn the_guide_for_staff_goes_as_it_says() {
    assert_eq!(follow(&Dir::new(), "docs/semester.md"), 9);
}
