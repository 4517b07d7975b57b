//! Lets a signal cut a long comparison short. What such a comparison gives means nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Setting it cancels every comparison and filter from then on.
pub fn flag() -> Arc<AtomicBool> {
    FLAG.clone()
}

pub(crate) fn is_requested() -> bool {
    FLAG.load(Relaxed)
}
