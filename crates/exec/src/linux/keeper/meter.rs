//! Looks at a running execution, and keeps the most memory that it was seen to use.

use crate::linux::census::{self, Member};
use crate::linux::threads::{children, own_thread};

#[derive(Default)]
pub struct Meter {
    /// The peak of its largest process, or the private memory of all of them if that was more.
    pub peak_bytes: u64,
}

impl Meter {
    pub fn look(&mut self) {
        let keeper = own_thread();
        let members: Vec<Member> = census::members(&keeper, children(&keeper)).collect();
        self.weigh(&members);
    }

    fn weigh(&mut self, members: &[Member]) {
        let mut at_most = 0;
        for footprint in members.iter().map(Member::footprint) {
            at_most += footprint.private;
            self.peak_bytes = self.peak_bytes.max(footprint.peak);
        }
        if at_most > self.peak_bytes + self.peak_bytes / 16 {
            // They are read one by one, so a page counts twice if it changes hands meanwhile.
            let shares = || members.iter().map(Member::share).sum::<u64>();
            let first = shares();
            if first > self.peak_bytes {
                self.peak_bytes = self.peak_bytes.max(first.min(shares()));
            }
        }
    }
}
