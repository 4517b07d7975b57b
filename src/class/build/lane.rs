//! A lane as the place of a team's driver, in which every start is clean.

use std::cell::{RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use exec::{Program, Quota};

use super::image::Image;
use super::lanes::{Lanes, cannot_keep};
use super::replica::Replica;
use crate::driver::{Place, WarmStarts};

pub struct Lane<'a> {
    lanes: &'a Lanes<'a>,
    pub number: usize,
    seen_at: PathBuf,
    program: Result<Program, String>,
    replica: Replica,
    /// Why its files are no longer known to be right.
    failure: Option<String>,
}

/// A session and a rehearsal take turns with one lane.
pub struct SharedLane<'a> {
    lane: Rc<RefCell<Lane<'a>>>,
    quota: Quota,
    pub warm_starts: Option<Arc<WarmStarts>>,
}

impl<'a> SharedLane<'a> {
    pub fn take(lanes: &'a Lanes<'a>) -> Result<Self, String> {
        let (number, replica) = lanes.take()?;
        let workspace = &lanes.workspace;
        let seen_at = workspace.lane(workspace.seen_as(number));
        let lane = Lane {
            lanes,
            number,
            seen_at,
            program: lanes.driver(number, workspace.recipe.settings.has_loopback()),
            replica,
            failure: None,
        };
        let quota = workspace.recipe.settings.quota;
        Ok(Self { lane: Rc::new(RefCell::new(lane)), quota, warm_starts: None })
    }

    pub fn with_quota(&self, quota: Quota) -> Self {
        Self { lane: self.lane.clone(), quota, warm_starts: None }
    }

    pub fn get(&self) -> RefMut<'_, Lane<'a>> {
        self.lane.borrow_mut()
    }
}

impl Place for SharedLane<'_> {
    fn prepare(&mut self) -> Result<Program, String> {
        let mut lane = self.get();
        lane.restore()?;
        let mut program = lane.program.clone()?;
        program.quota = self.quota;
        program.room = Some(lane.replica.room(&lane.seen_at));
        Ok(program)
    }

    fn path_to(&self, file: &Path) -> Option<PathBuf> {
        let lane = self.get();
        Some(lane.seen_at.join(file.strip_prefix(lane.root()).ok()?))
    }

    fn temporary(&self) -> Option<PathBuf> {
        let lane = self.get();
        Some(lane.lanes.workspace.temporary(lane.number))
    }

    fn warm_starts(&self) -> Option<Arc<WarmStarts>> {
        self.warm_starts.clone()
    }

    fn leave(&mut self, stderr: &mut Vec<u8>) {
        let lane = self.get();
        *stderr = lane.lanes.workspace.without_scratch_path(lane.number, std::mem::take(stderr));
    }
}

impl Lane<'_> {
    pub fn root(&self) -> &Path {
        &self.replica.root
    }

    pub fn image(&self) -> Arc<Image> {
        self.replica.image.clone()
    }

    pub fn without_network(&self) -> Result<Program, String> {
        self.lanes.driver(self.number, false)
    }

    pub fn shares_memory(&self) -> bool {
        let sandbox = self.program.as_ref().ok().and_then(|program| program.sandbox.as_ref());
        sandbox.is_some_and(|sandbox| sandbox.shares_memory())
    }

    pub fn may_have_changed(&self) -> bool {
        self.replica.may_have_changed()
    }

    pub fn restore(&mut self) -> Result<(), String> {
        match &self.failure {
            Some(reason) => Err(reason.clone()),
            None => self.replica.restore().map(drop).map_err(cannot_keep),
        }
    }

    /// From now on executions start from the files as they are. `None` if nothing has changed.
    pub fn keep_changes(&mut self) -> Option<Arc<Image>> {
        if !self.may_have_changed() {
            return None;
        }
        let image = Arc::new(Image::capture(self.root()).ok()?);
        self.replica = Replica::adopt(image.clone(), self.root().into()).ok()?;
        Some(image)
    }

    /// From now on executions start from this image.
    pub fn start_from(&mut self, image: Arc<Image>) {
        match Replica::make(image, self.root().into()) {
            Ok(replica) => self.replica = replica,
            Err(error) => self.failure = Some(cannot_keep(error)),
        }
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        if self.number == 0 {
            let failure = self.restore().err();
            self.lanes.give_back_first(failure);
        } else {
            let _ = exec::remove_all(self.root());
        }
    }
}
