//! Where a rerun line builds and starts a team's driver: for staff, and in the team's own checkout.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsStr;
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
            *word = without_outside_paths(word);
        }
        let mut variables = recipe.team_settings.env.clone();
        variables.retain(|_, value| outside_paths(value).next().is_none());
        Some(Invocation {
            shell: record.shell.clone(),
            serves: recipe.serves(),
            preparation: record.preparation.clone(),
            variables,
            ..Invocation::new(paths::or_dot(recipe.assignment).into(), words)
        })
    }

    /// What `own_invocation` lacks: files that it looks for in the assignment's folder, and variables.
    pub(super) fn staff_files(&self) -> Vec<String> {
        let Ok(recipe) = &self.recipe else { return Vec::new() };
        let laid_over = recipe.settings.overlay.iter().flat_map(|folder| paths::entries(folder));
        let mut names: BTreeSet<String> =
            laid_over.map(|entry| text::of_name(&entry.file_name()).into()).collect();
        let named = self.record().command.iter().flatten().flat_map(|word| outside_paths(word));
        names.extend(
            named.filter(|path| !is_installed(path.as_ref())).map(|path| last_name(path).into()),
        );
        let variables = recipe.team_settings.env.iter();
        let with_paths = variables.filter(|(_, value)| outside_paths(value).next().is_some());
        names.into_iter().chain(with_paths.map(|(name, _)| format!("${name}"))).collect()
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

/// The paths of this machine that a word is or holds, as `--lib=/a` and `/a:/b` do.
fn outside_paths(word: &str) -> impl Iterator<Item = &str> {
    let is_outside = |part: &&str| {
        let path = Path::new(part);
        path.is_absolute()
            && path.file_name().is_some()
            && !path.starts_with("/dev")
            && path.exists()
    };
    let is_whole = is_outside(&word);
    word.split(move |c| !is_whole && " =:,;|&<>()'\"".contains(c)).filter(is_outside)
}

fn last_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(OsStr::to_str).unwrap_or(path)
}

fn without_outside_paths(word: &str) -> String {
    let mut paths = Vec::from_iter(outside_paths(word));
    // One may be the start of another.
    paths.sort_by_key(|path| Reverse(path.len()));
    let mut word = word.to_owned();
    for path in paths {
        let folder = if is_installed(path.as_ref()) { "" } else { "./" };
        word = word.replace(path, &format!("{folder}{}", last_name(path)));
    }
    word
}

/// Whether a program goes by its bare name.
fn is_installed(file: &Path) -> bool {
    let search = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search).any(|folder| file.parent() == Some(&folder))
        || std::env::current_exe().is_ok_and(|testfest| testfest == file)
}
