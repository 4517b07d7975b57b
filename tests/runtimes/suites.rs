//! Each configuration on the page about suites is run as it stands.

use crate::docs::follow;
use crate::support::*;

#[test]
fn every_shape_of_suite_runs_as_the_docs_say() {
    assert!(follow(&Dir::new(), "docs/suites.md") >= 35);
}
