//! Lets several threads run one team's driver, each in a lane of its own, and each time as built.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

use exec::Program;

use super::image::Image;
use super::replica::Replica;
use super::workspace::Workspace;
use crate::driver::Place;

/// What an execution is taken to cost before one has been timed: an interpreter's start.
const LIKELY_SECONDS: f64 = 0.05;

pub struct Lanes<'a> {
    pub workspace: Workspace<'a>,
    words: Vec<String>,
    /// The driver in lane 0.
    as_built: Result<Program, String>,
    state: Mutex<LaneState>,
    first_is_free: Condvar,
}

struct LaneState {
    /// Only lanes in use hold it, so that a class does not take twice the room.
    image: Weak<Image>,
    first: FirstLane,
    copies: usize,
    /// `None` until a copy is wanted.
    can_copy: Option<bool>,
    copy_seconds: f64,
    execution_seconds: f64,
}

enum FirstLane {
    /// And as the build left it.
    Free,
    Taken,
    Spoilt(String),
}

impl<'a> Lanes<'a> {
    pub fn new(workspace: Workspace<'a>, words: &[String], copy_seconds: f64) -> Self {
        let state = LaneState {
            image: Weak::new(),
            first: FirstLane::Free,
            copies: 0,
            can_copy: None,
            copy_seconds,
            execution_seconds: LIKELY_SECONDS,
        };
        Self {
            as_built: workspace.driver(words, 0),
            workspace,
            words: words.into(),
            state: Mutex::new(state),
            first_is_free: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, LaneState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_copy_worthwhile(&self, cases_left: usize) -> bool {
        let Ok(mut state) = self.state.try_lock() else { return false };
        let Some(image) = state.image.upgrade() else { return false };
        cases_left as f64 * state.execution_seconds > 2.0 * state.copy_seconds
            && self.can_copy(&mut state, &image)
    }

    /// Without private mounts a copy lies at another path, where files that name the path of their
    /// build would not work.
    fn can_copy(&self, state: &mut LaneState, image: &Image) -> bool {
        *state.can_copy.get_or_insert_with(|| {
            self.workspace.seen_as(1) == 0
                || matches!(image.mentions(&self.workspace.root), Ok(false))
        })
    }

    /// Waits for the first lane if there can be no other.
    pub fn take(&self) -> Result<Lane<'_>, String> {
        let mut state = self.state();
        loop {
            let image = match (&state.first, state.image.upgrade()) {
                (FirstLane::Spoilt(reason), _) => return Err(reason.clone()),
                (_, Some(image)) => image,
                (_, None) => {
                    Arc::new(Image::capture(&self.workspace.lane(0)).map_err(cannot_keep)?)
                }
            };
            state.image = Arc::downgrade(&image);
            if matches!(state.first, FirstLane::Free) {
                let replica = Replica::adopt(image, self.workspace.lane(0)).map_err(cannot_keep)?;
                state.first = FirstLane::Taken;
                return Ok(self.lane(0, replica));
            }
            if !self.can_copy(&mut state, &image) {
                state = self.first_is_free.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            state.copies += 1;
            let (number, started) = (state.copies, Instant::now());
            drop(state);
            let copy = Replica::make(image, self.workspace.lane(number));
            state = self.state();
            state.copy_seconds = started.elapsed().as_secs_f64();
            match copy {
                Ok(replica) => return Ok(self.lane(number, replica)),
                Err(_) => state.can_copy = Some(false),
            }
        }
    }

    fn lane(&self, number: usize, replica: Replica) -> Lane<'_> {
        let Self { workspace, words, .. } = self;
        let seen_as = workspace.seen_as(number);
        let found =
            if seen_as == 0 { self.as_built.clone() } else { workspace.driver(words, seen_as) };
        let has_network = workspace.recipe.settings.has_loopback();
        let program = found.and_then(|found| workspace.confine(found, words, number, has_network));
        Lane {
            lanes: self,
            number,
            seen_at: workspace.lane(seen_as),
            program,
            replica,
            last_request: Instant::now(),
        }
    }
}

fn cannot_keep(error: io::Error) -> String {
    format!("this machine could not keep its files as they were built: {error}")
}

pub struct Lane<'a> {
    lanes: &'a Lanes<'a>,
    number: usize,
    seen_at: PathBuf,
    program: Result<Program, String>,
    replica: Replica,
    last_request: Instant,
}

impl Lane<'_> {
    pub fn root(&self) -> &Path {
        &self.replica.root
    }

    pub fn image(&self) -> Arc<Image> {
        self.replica.image.clone()
    }

    /// Says whether any file had been changed.
    pub fn restore(&mut self) -> Result<bool, String> {
        self.replica.restore().map_err(cannot_keep)
    }

    /// From now on executions start from the files as they are. No other lane may be in use.
    pub fn keep_changes(&mut self) -> Result<Arc<Image>, String> {
        let image = Arc::new(Image::capture(self.root()).map_err(cannot_keep)?);
        self.replace(Replica::adopt(image.clone(), self.root().into()))?;
        Ok(image)
    }

    /// From now on executions start from this image. No other lane may be in use.
    pub fn start_from(&mut self, image: Arc<Image>) -> Result<(), String> {
        self.replace(Replica::make(image, self.root().into()))
    }

    fn replace(&mut self, replica: io::Result<Replica>) -> Result<(), String> {
        self.replica = replica.map_err(cannot_keep)?;
        self.lanes.state().image = Arc::downgrade(&self.replica.image);
        Ok(())
    }
}

impl Place for Lane<'_> {
    fn prepare(&mut self) -> Result<Program, String> {
        self.restore()?;
        let mut program = self.program.clone()?;
        program.room = Some(self.replica.room(&self.seen_at));
        Ok(program)
    }

    fn path_to(&self, file: &Path) -> Option<PathBuf> {
        Some(self.seen_at.join(file.strip_prefix(&self.replica.root).ok()?))
    }

    fn temporary(&self) -> Option<PathBuf> {
        Some(self.lanes.workspace.temporary(self.number))
    }

    fn leave(&mut self, stderr: &mut Vec<u8>) {
        let since = std::mem::replace(&mut self.last_request, Instant::now());
        self.lanes.state().execution_seconds = since.elapsed().as_secs_f64();
        *stderr = self.lanes.workspace.without_scratch_path(self.number, std::mem::take(stderr));
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        if self.number > 0 {
            let _ = exec::remove_all(&self.replica.root);
            return;
        }
        let first = match self.replica.restore() {
            Ok(_) => FirstLane::Free,
            Err(error) => FirstLane::Spoilt(cannot_keep(error)),
        };
        self.lanes.state().first = first;
        self.lanes.first_is_free.notify_all();
    }
}
