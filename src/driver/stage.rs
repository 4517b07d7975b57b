//! The fresh folder of one execution: the case's files go in, and those that it expects come out.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use exec::Program;

use super::{CaseFiles, Place};
use crate::scratch_folder::ScratchFolder;
use crate::suite::{Case, Extras};

/// A session has one, for case after case.
#[derive(Default)]
pub struct Stage {
    /// For a place that has no temporary folder.
    scratch: Option<ScratchFolder>,
    /// Of the execution under way.
    folder: Option<PathBuf>,
    /// For its table.
    copy: Option<ScratchFolder>,
}

impl Stage {
    /// The place's program, in a fresh folder if the case needs one. A place with a temporary folder of
    /// its own is clean for every execution, so there only the case's files call for another.
    pub fn prepare(&mut self, place: &mut dyn Place, case: &Case) -> Result<Program, String> {
        let mut program = place.prepare()?;
        program.keeps_stderr = case.expects_stderr();
        if case.has_own_folder() || (case.wants_fresh_folder && place.temporary().is_none()) {
            self.set(place, case, &mut program)
                .map_err(|error| format!("cannot write the case's files: {error}"))?;
        }
        Ok(program)
    }

    fn set(&mut self, place: &dyn Place, case: &Case, program: &mut Program) -> io::Result<()> {
        let parent = match (place.temporary(), &mut self.scratch) {
            (Some(temporary), _) => temporary,
            (None, Some(scratch)) => scratch.path().into(),
            (None, none) => none.insert(ScratchFolder::new()?).path().into(),
        };
        let folder = std::path::absolute(parent.join("case"))?;
        if fs::create_dir(&folder).is_err() {
            exec::remove_all(&folder)?;
            fs::create_dir(&folder)?;
        }
        for (name, text) in case.extras().iter().flat_map(|extras| &extras.setup.files).flatten() {
            if let Some((inner, _)) = name.rsplit_once('/') {
                fs::create_dir_all(folder.join(inner))?;
            }
            fs::write(folder.join(name), text)?;
            // It lies among the files that the program writes.
            program.quota.max_disk =
                program.quota.max_disk.saturating_add(text.len() as u64 + 4096);
        }
        program.move_to(place.path_to(&folder).as_ref().unwrap_or(&folder))?;
        self.folder = Some(folder);
        Ok(())
    }

    /// The case's arguments. `$file` leads to its table only from the user's usual folder, so anywhere
    /// else the program gets a copy.
    pub fn arguments(
        &mut self,
        place: &dyn Place,
        case: &Case,
        program: &mut Program,
    ) -> io::Result<Vec<String>> {
        let is_elsewhere = self.folder.is_some() || place.temporary().is_some();
        let Some(Extras { setup, .. }) =
            case.extras().filter(|extras| is_elsewhere && extras.setup.source.is_some())
        else {
            return Ok(case.args().into());
        };
        let copy = &self.copy.insert(CaseFiles::new(case, place.temporary().as_deref())?.folder);
        let copy =
            std::path::absolute(copy.path().join(case.file().file_name().unwrap_or_default()))?;
        let size = fs::copy(case.file(), &copy)?;
        program.quota.max_disk = program.quota.max_disk.saturating_add(size + 4096);
        Ok(setup.args_with(&text::of_name(&place.path_to(&copy).unwrap_or(copy))))
    }

    /// Once the execution has ended: the files that the case expects, in their order.
    pub fn clear(&mut self, case: &Case, largest: u64) -> Vec<Result<Vec<u8>, String>> {
        self.copy = None;
        let Some(folder) = self.folder.take() else { return Vec::new() };
        let names = case.effects().into_iter().flat_map(|effects| effects.files.keys());
        let files = names.map(|name| read(&folder, name, largest)).collect();
        let _ = exec::remove_all(&folder);
        files
    }
}

/// No link is followed, not even in the place of the folder itself.
fn read(folder: &Path, name: &str, largest: u64) -> Result<Vec<u8>, String> {
    let path = folder.join(name);
    if path
        .ancestors()
        .take_while(|step| step.starts_with(folder) || Some(*step) == folder.parent())
        .any(Path::is_symlink)
    {
        return Err("is behind a link, which is not followed".into());
    }
    match path.metadata() {
        Err(_) => Err("is missing".into()),
        Ok(found) if !found.is_file() => Err("is not a regular file".into()),
        Ok(found) if found.len() > largest => {
            Err(format!("is larger than {}", text::size(largest)))
        }
        Ok(_) => fs::read(path).map_err(|error| format!("cannot be read: {error}")),
    }
}
