//! Cases that went one way in a shared process, and another in a new one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// By the driver's name: each case's id, with what became of it both times.
#[derive(Default)]
pub struct Leaks(Mutex<BTreeMap<Arc<str>, Vec<String>>>);

impl Leaks {
    pub fn note(&self, driver: &Arc<str>, case: &str, shared: &str, fresh: &str) {
        let mut leaks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        leaks.entry(driver.clone()).or_default().push(format!("{case} ({shared}, then {fresh})"));
    }

    /// One for each driver that had any since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let leaks = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut warnings = Vec::new();
        for (driver, mut cases) in leaks {
            cases.sort_by_cached_key(|case| text::natural_key(case));
            warnings.push(format!(
                "with {driver}, {} went otherwise in a new process than in a shared one, so earlier cases may leave state behind; the new one counts: {}",
                text::count(cases.len(), "case"),
                text::some_of(&cases, 5)
            ));
        }
        warnings
    }
}
