//! What an execution has used.

use serde::{Deserialize, Serialize};

/// Of all its processes together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}
