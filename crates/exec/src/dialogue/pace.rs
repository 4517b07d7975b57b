//! Keeps a rapid dialogue from waiting for us to wake up.
//!
//! Waking a thread on an idle processor costs more than relaying a line, and a relay doubles the
//! number of wake-ups. So while replies come at once, we poll for the next one without sleeping.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A reply within this time is rapid, and no longer than this is spent on polling for one.
const RAPID: Duration = Duration::from_micros(100);
/// After polling in vain, this many replies in a row must be rapid before it is tried again. On a
/// busy machine, our polling can be what keeps the reply from coming.
const STREAK: u32 = 16;

static HAS_SPARE_PROCESSOR: LazyLock<bool> =
    LazyLock::new(|| std::thread::available_parallelism().is_ok_and(|count| count.get() > 1));

pub struct Pace {
    last_message: Instant,
    rapid_replies: u32,
}

impl Pace {
    pub fn new() -> Self {
        Self { last_message: Instant::now(), rapid_replies: 0 }
    }

    pub fn note_message(&mut self) {
        let now = Instant::now();
        if now - self.last_message < RAPID {
            self.rapid_replies = self.rapid_replies.saturating_add(1);
        } else {
            self.rapid_replies = 0;
        }
        self.last_message = now;
    }

    pub fn expects_message(&self) -> bool {
        self.rapid_replies >= STREAK && self.last_message.elapsed() < RAPID && *HAS_SPARE_PROCESSOR
    }
}
