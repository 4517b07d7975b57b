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
    fn take_room(&mut self, file: &Handout) -> bool {
        let fits = self.held + file.size() <= MOST_HELD;
        if fits {
            self.held += file.size();
        }
        fits
    }

    pub fn add<'a>(
        &mut self,
        result: &'a CaseResult<Withheld>,
        case: &'a CaseInfo,
    ) -> Option<Repeat<'a>> {
        let command = &result.detail().team_rerun;
        let all = result.detail().replay.as_deref().into_iter().chain(&case.handouts);
        let files: Vec<_> = all.map(|file| (file, self.take_room(file))).collect();
        let names = files.iter().map(|(file, _)| &*file.name);
        let needed: Vec<&str> = names.filter(|name| command.contains(name)).collect();
        let advice = format!(
            "To repeat it, save {} at the top of your checkout, and run this there:",
            needed.join(" and ")
        );
        (!files.is_empty()).then(|| Repeat { files, advice, command: printable(command).into() })
    }
}

#[test]
fn a_file_that_is_too_large_leaves_its_room_to_smaller_ones() {
    let mut repeats = Repeats { held: MOST_HELD - 3 };
    let mut fits = |size| repeats.take_room(&Handout::new(String::new(), "", &vec![0; size]));
    assert_eq!([fits(4), fits(2), fits(2), fits(1)], [false, true, false, true]);
}
