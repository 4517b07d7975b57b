//! The files and the command with which a team repeats one failure.

use text::printable;

use crate::outcome::{CaseInfo, CaseResult, Handout, Withheld};

/// In bytes, of all the files in one page, so that a browser can still open it.
const MOST_HELD: usize = 64 << 20;

pub struct Repeat<'a> {
    /// Each with whether the page holds it.
    pub files: Vec<(&'a Handout, bool)>,
    /// What to do before the command.
    pub advice: String,
    pub command: String,
}

/// Those of one page.
#[derive(Default)]
pub struct Repeats {
    held: usize,
}

impl Repeats {
    pub fn add<'a>(
        &mut self,
        result: &'a CaseResult<Withheld>,
        case: &'a CaseInfo,
    ) -> Option<Repeat<'a>> {
        let command = &result.detail().team_rerun;
        let mut files = Vec::new();
        for file in result.detail().replay.as_deref().into_iter().chain(&case.handouts) {
            let fits = self.held + file.size() <= MOST_HELD;
            self.held += if fits { file.size() } else { 0 };
            files.push((file, fits));
        }
        let names = files.iter().map(|(file, _)| &*file.name);
        let needed: Vec<&str> = names.filter(|name| command.contains(name)).collect();
        let advice = format!(
            "To repeat it, save {} at the top of your checkout, and run this there:",
            needed.join(" and ")
        );
        (!files.is_empty()).then(|| Repeat { files, advice, command: printable(command).into() })
    }
}
