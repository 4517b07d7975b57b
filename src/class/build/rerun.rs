//! Where a rerun line builds and starts a team's driver: for staff, and in the team's own checkout.

use std::path::{Path, PathBuf};

use text::shell;

use super::Build;
use super::workspace::Recipe;
use crate::class::history::snapshots::CLONES;
use crate::class::launcher;
use crate::driver::Invocation;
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

impl Build<'_> {
    /// How the team would start it from the top of its checkout, with no path of this machine.
    pub fn own_invocation(&self) -> Option<Invocation> {
        let (record, recipe) = (self.record(), self.recipe.as_ref().ok()?);
        let mut words = record.command.clone().unwrap_or_else(|_| unusable_command(recipe));
        for word in &mut words {
            if let Some(name) = outside_name(word) {
                *word = if is_installed(word.as_ref()) { name } else { format!("./{name}") };
            }
        }
        let mut variables = recipe.team_settings.env.clone();
        variables.retain(|_, value| !Path::new(value).is_absolute());
        Some(Invocation {
            shell: record.shell.clone(),
            serves: recipe.serves(),
            preparation: record.preparation.clone(),
            variables,
            ..Invocation::new(paths::or_dot(recipe.assignment).into(), words)
        })
    }

    /// The names of those that `own_invocation` looks for in the assignment's folder.
    pub(super) fn staff_files(&self) -> Vec<String> {
        let overlay = self.recipe.iter().flat_map(|recipe| &recipe.settings.overlay);
        let laid_over = overlay.flat_map(|folder| paths::entries(folder));
        let mut names: Vec<String> =
            laid_over.map(|entry| text::of_name(&entry.file_name()).into()).collect();
        let words = self.record().command.iter().flatten();
        names.extend(words.filter(|word| !is_installed(word.as_ref())).filter_map(outside_name));
        names.sort();
        names
    }
}

/// The command that could not start, which a shell will then say too.
fn unusable_command(recipe: &Recipe) -> Vec<String> {
    let folder = recipe.hand_in.path().unwrap_or_default();
    let given =
        recipe.given_command().and_then(|command| launcher::command_words(command, &folder).ok());
    given.unwrap_or_else(|| {
        vec![format!("./{}", launcher::find_driver(&folder).unwrap_or("run".into()))]
    })
}

/// For a word that names a file of this machine.
fn outside_name(word: &String) -> Option<String> {
    let file = launcher::outside_files(std::slice::from_ref(word)).next()?;
    Some(text::of_name(file.file_name()?).into())
}

/// Whether a program goes by its bare name.
fn is_installed(file: &Path) -> bool {
    let search = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search).any(|folder| file.parent() == Some(&folder))
        || std::env::current_exe().is_ok_and(|testfest| testfest == file)
}
