//! In a folder for each case, or a folder for each half, a `.txt` file is as often text as JSON.
//!
//! Text that is equal is equal as JSON too, so a wrong guess here never passes a wrong reply.

use std::path::{Path, PathBuf};

use compare::json::Value;

use super::{Listing, may_be_json, split};
use crate::settings::Compare;
use crate::suite::{Case, Document, Form, Unusable};

/// A larger file is left to the limit that the user set.
const LARGEST_READ: u64 = 16 << 20;

/// Reads all such cases as text if one of them is, and says so if that changes how they compare.
pub fn recognise(listings: &mut [Listing]) -> Option<String> {
    let open = listings.iter_mut().filter(|listing| listing.may_hold_text);
    let mut cases: Vec<&mut Case> = open.flat_map(|listing| &mut listing.cases).collect();
    cases.retain(|case| case.compare == Compare::Json && !has_json_name(case.file()));
    if let Some(output) = first_plain_text(cases.iter().filter_map(|case| case.output.as_ref())) {
        for case in
            cases.iter_mut().filter(|case| !case.output.as_deref().is_some_and(has_json_name))
        {
            case.compare_as(Compare::Text);
        }
        return Some(format!(
            "replies are compared as text, since {} is not JSON; --compare settles how",
            text::of_name(&output)
        ));
    }
    cases.retain(|case| case.input_form == Form::Json);
    if first_plain_text(cases.iter().filter_map(|case| case.input.as_ref())).is_some() {
        for case in cases {
            case.input_form = Form::Text;
        }
    }
    None
}

/// Takes the guess back for each case whose own output has a JSON array or object, as plain text
/// seldom has. In a fest, one bad file must not change how teams are held to its author's good ones.
pub fn confine_guess(cases: &mut [Case]) {
    let is_structure = |value: &Value| matches!(value, Value::Array(_) | Value::Object(_));
    for case in cases.iter_mut().filter(|case| case.compare == Compare::Text) {
        let output = case.output.as_deref().and_then(as_json);
        if output.is_some_and(|output| output.values.iter().any(is_structure)) {
            case.compare = Compare::Json;
            if case.input.as_deref().and_then(as_json).is_some() {
                case.input_form = Form::Json;
            }
        }
    }
}

fn as_json(file: &Path) -> Option<Document> {
    if !may_be_json(&split(file).1) {
        return None;
    }
    Document::read(file, Form::Json, LARGEST_READ).ok()
}

fn has_json_name(file: &Path) -> bool {
    split(file).1 == "json"
}

fn first_plain_text<'a>(mut files: impl Iterator<Item = &'a PathBuf>) -> Option<PathBuf> {
    let is_plain_text = |file: &&PathBuf| {
        !has_json_name(file)
            && matches!(Document::read(file, Form::Json, LARGEST_READ), Err(Unusable::PlainText(_)))
    };
    files.find(is_plain_text).cloned()
}
