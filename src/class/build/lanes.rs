//! Shares out a team's lanes, so that several threads can run its driver.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

use exec::Program;

use super::image::Image;
use super::replica::Replica;
use super::workspace::Workspace;

pub struct Lanes<'a> {
    pub workspace: Workspace<'a>,
    words: Vec<String>,
    /// The driver in lane 0.
    as_built: Result<Program, String>,
    state: Mutex<LaneState>,
    changed: Condvar,
}

struct LaneState {
    /// Only lanes in use hold it, so that a class does not take twice the room.
    image: Weak<Image>,
    first: FirstLane,
    copies: usize,
    /// `None` until a copy is wanted.
    can_copy: Option<bool>,
    is_rehearsed: bool,
    copy_seconds: f64,
    execution_seconds: f64,
}

enum FirstLane {
    /// And as its image has it.
    Free,
    /// No copy is made meanwhile, since the image may yet change.
    Alone,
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
            is_rehearsed: false,
            copy_seconds,
            execution_seconds: 0.0,
        };
        let as_built = workspace.driver(words, 0);
        Self {
            workspace,
            words: words.into(),
            as_built,
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, LaneState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_copy_worthwhile(&self, cases_left: usize) -> bool {
        let Ok(mut state) = self.state.try_lock() else { return false };
        cases_left as f64 * state.execution_seconds > 2.0 * state.copy_seconds
            && self.image_to_copy(&mut state).is_some()
    }

    /// Without private mounts a copy lies at another path, where files that name the path of their
    /// build would not work.
    fn image_to_copy(&self, state: &mut LaneState) -> Option<Arc<Image>> {
        let image = state.image.upgrade().filter(|_| matches!(state.first, FirstLane::Taken))?;
        let can_copy = state.can_copy.get_or_insert_with(|| {
            self.workspace.seen_as(1) == 0
                || matches!(image.mentions(&self.workspace.root), Ok(false))
        });
        can_copy.then_some(image)
    }

    /// A lane's number and its files. Waits for the first lane if there can be no other.
    pub fn take(&self) -> Result<(usize, Replica), String> {
        let mut state = self.state();
        loop {
            match &state.first {
                FirstLane::Spoilt(reason) => return Err(reason.clone()),
                FirstLane::Free => {
                    return Ok((0, self.take_first(&mut state).map_err(cannot_keep)?));
                }
                FirstLane::Alone | FirstLane::Taken => {}
            }
            let Some(image) = self.image_to_copy(&mut state) else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            state.copies += 1;
            let (number, started) = (state.copies, Instant::now());
            drop(state);
            let copy = Replica::make(image, self.workspace.lane(number));
            state = self.state();
            state.copy_seconds = started.elapsed().as_secs_f64();
            match copy {
                Ok(replica) => return Ok((number, replica)),
                Err(_) => state.can_copy = Some(false),
            }
        }
    }

    fn take_first(&self, state: &mut LaneState) -> io::Result<Replica> {
        let root = self.workspace.lane(0);
        let image = match state.image.upgrade() {
            Some(image) => image,
            None => Arc::new(Image::capture(&root)?),
        };
        state.image = Arc::downgrade(&image);
        let replica = Replica::adopt(image, root)?;
        state.first = FirstLane::Alone;
        Ok(replica)
    }

    /// The driver, ready to run in a lane that is at rest.
    pub fn driver(&self, number: usize, has_network: bool) -> Result<Program, String> {
        let Self { workspace, words, .. } = self;
        let found = match workspace.seen_as(number) {
            0 => self.as_built.clone()?,
            own => workspace.driver(words, own)?,
        };
        workspace.confine(found, words, number, has_network)
    }

    /// For the first lane. Says yes once at most, and only if no other lane is in use.
    pub fn begin_rehearsal(&self) -> bool {
        let mut state = self.state();
        if state.is_rehearsed || state.image.strong_count() > 1 {
            return false;
        }
        (state.is_rehearsed, state.first) = (true, FirstLane::Alone);
        true
    }

    /// The first lane has answered a request in this time, and may be copied with this image.
    pub fn note_answer(&self, seconds: f64, image: &Arc<Image>) {
        let mut state = self.state();
        state.execution_seconds = seconds;
        if matches!(state.first, FirstLane::Alone) {
            (state.first, state.image) = (FirstLane::Taken, Arc::downgrade(image));
            state.can_copy = None;
            self.changed.notify_all();
        }
    }

    /// With the reason, if it is not as its image has it.
    pub fn give_back_first(&self, failure: Option<String>) {
        self.state().first = failure.map_or(FirstLane::Free, FirstLane::Spoilt);
        self.changed.notify_all();
    }
}

pub fn cannot_keep(error: io::Error) -> String {
    format!("this machine could not keep its files as they were built: {error}")
}
