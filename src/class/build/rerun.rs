//! Where a rerun line builds and starts a team's driver.

use std::path::{Path, PathBuf};

use text::shell;

use super::workspace::Recipe;
use crate::class::history::snapshots::CLONES;
use crate::{files, paths};

/// The commands that make the folder, and the folder. An overlay must not replace a checkout's files.
pub fn place_for(recipe: &Recipe) -> Option<(Vec<String>, PathBuf)> {
    let Some(overlay) = &recipe.settings.overlay else {
        return Some((Vec::new(), recipe.hand_in.path()?));
    };
    let team = files::safe_name(&recipe.hand_in.name, &mut Default::default());
    let copy = Path::new(CLONES).join(format!("{team}.overlaid"));
    let folder = paths::tidy(&copy.join(recipe.assignment));
    let rivals = super::tree::rival_makefiles(overlay);
    let [checkout, overlay, copy, to] =
        [paths::or_dot(&recipe.hand_in.root), overlay, &copy, &folder].map(shell::path);
    let mut copying = vec![
        format!("rm -rf {copy}"),
        format!("mkdir -p {copy}"),
        format!(
            "tar -C {checkout} --exclude .git --exclude {CLONES} -cf - . | tar -C {copy} -xf -"
        ),
        format!("tar -C {overlay} -cf - . | tar -C {to} -xmf -"),
    ];
    copying.extend(rivals.iter().map(|name| format!("rm -f {to}/{name}")));
    Some((copying, folder))
}
