//! Rules as data, so that they can be hashed with the other settings.

use serde::{Serialize, Serializer};

use super::Rules;

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            tolerance: Option<String>,
            unordered: Vec<&'a [String]>,
        }
        let Self { tolerance, unordered } = self;
        let tolerance = tolerance.as_ref().map(ToString::to_string);
        let unordered = unordered.iter().map(|pattern| &pattern.0[..]).collect();
        Fields { tolerance, unordered }.serialize(serializer)
    }
}
