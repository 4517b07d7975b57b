//! Makes the names in a table unique by what the cases hold, never by where they stand, so that
//! an id survives an insertion. The hashes end up in lists of known failures: do not change them.

use std::collections::{HashMap, HashSet};

use blake3::Hasher;
use compare::jq;

use super::{RowExpect, TableRow};
use crate::settings::digest;

const HASH_DIGITS: usize = 8;

pub fn make_unique(rows: &mut [TableRow], answers_are_text: bool) {
    let mut unclear = shared_names(rows, 0..rows.len());
    if unclear.is_empty() {
        return;
    }
    for &index in &unclear {
        let row = &mut rows[index];
        if !row.name.is_empty() {
            row.name.push('-');
        }
        row.name.push_str(&short(&input_hash(row)));
    }

    unclear = shared_names(rows, unclear);
    if unclear.is_empty() {
        return;
    }
    for &index in &unclear {
        let row = &mut rows[index];
        row.name.truncate(row.name.len() - HASH_DIGITS);
        row.name.push_str(&short(&case_hash(row, answers_are_text)));
    }

    unclear = shared_names(rows, unclear);
    add_counters(rows, unclear);
}

/// Those of the candidates whose name is empty, or is also another row's.
fn shared_names(rows: &[TableRow], candidates: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut first_with_name = HashMap::with_capacity(rows.len());
    let mut is_shared = vec![false; rows.len()];
    for (index, row) in rows.iter().enumerate() {
        let first = *first_with_name.entry(row.name.as_str()).or_insert(index);
        if first != index || row.name.is_empty() {
            is_shared[first] = true;
            is_shared[index] = true;
        }
    }
    candidates.into_iter().filter(|&index| is_shared[index]).collect()
}

fn add_counters(rows: &mut [TableRow], mut alike: Vec<usize>) {
    if alike.is_empty() {
        return;
    }
    // Only `skip` can still tell them apart, so it decides before their order does.
    alike.sort_by_key(|&index| rows[index].skip);
    let taken: HashSet<String> = rows.iter().map(|row| row.name.clone()).collect();
    let mut counters: HashMap<String, usize> = HashMap::new();
    for index in alike {
        let counter = counters.entry(rows[index].name.clone()).or_default();
        rows[index].name = loop {
            *counter += 1;
            let name = format!("{}-{counter}", rows[index].name);
            if !taken.contains(&name) {
                break name;
            }
        };
    }
}

fn input_hash(row: &TableRow) -> Hasher {
    let mut hasher = Hasher::new();
    hasher.update(canonical(&row.input, row.input_is_json).as_bytes());
    if let Some(extras) = &row.extras {
        hasher.update(&[0xfc]).update(digest(&extras.setup).as_bytes());
    }
    hasher
}

fn case_hash(row: &TableRow, answers_are_text: bool) -> Hasher {
    // UTF-8 never holds the bytes that separate the parts.
    let mut hasher = input_hash(row);
    hasher.update(&[0xfd, row.input_is_json.into()]);
    match &row.expect {
        RowExpect::AnyOf(answers) => {
            let mut answers: Vec<_> =
                answers.iter().map(|answer| canonical(answer, !answers_are_text)).collect();
            answers.sort();
            for answer in answers {
                hasher.update(&[0xff]).update(answer.as_bytes());
            }
        }
        RowExpect::Rejection => {
            hasher.update(&[0xfe]);
        }
        RowExpect::Unstated => {}
    }
    if let Some(extras) = &row.extras {
        hasher.update(digest(&extras.effects).as_bytes());
    }
    hasher
}

fn canonical(text: &str, is_json: bool) -> String {
    if is_json && let Some(canonical) = jq::canonical(text) {
        return canonical;
    }
    text.to_owned()
}

fn short(hasher: &Hasher) -> String {
    hasher.finalize().to_hex()[..HASH_DIGITS].to_owned()
}
