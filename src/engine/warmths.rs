//! The programs that a job has tried to start warm.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::driver::Warmth;

#[derive(Default)]
pub struct Warmths(Mutex<Vec<Arc<Warmth>>>);

impl Warmths {
    fn all(&self) -> MutexGuard<'_, Vec<Arc<Warmth>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, warmth: &Arc<Warmth>) {
        let mut all = self.all();
        if !all.iter().any(|known| Arc::ptr_eq(known, warmth)) {
            all.push(warmth.clone());
        }
    }

    pub fn count_cold(&self) -> usize {
        self.all().iter().filter(|warmth| warmth.is_cold()).count()
    }

    /// One for each reason that kept any of them cold.
    pub fn warnings(&self) -> Vec<String> {
        let all = self.all();
        let mut by_reason: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for warmth in all.iter() {
            if let Some(reason) = warmth.why_cold() {
                by_reason.entry(reason).or_default().insert(&warmth.name);
            }
        }
        let warning = |(reason, names): (&str, BTreeSet<&str>)| {
            let names = text::some_of(&Vec::from_iter(names), 5);
            format!("--warm has no effect on {names}: {reason}")
        };
        by_reason.into_iter().map(warning).collect()
    }
}
