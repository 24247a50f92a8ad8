//! What is known to hide a polygon that waits, so that it need not be searched for again.

use hashbrown::HashMap;

use super::scene::{Id, Scene};
use crate::base::memory::{self, OutOfMemory};

/// The lists may hold this many entries for each polygon of the scene.
const ENTRIES_PER_POLYGON: usize = 16;

/// Where a list comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The polygon itself, when a cycle made the walk step back. All of them hide it.
    Own,
    /// What the polygon was cut from. They are only suspects.
    Parent,
}

#[derive(Default)]
pub struct Shelf {
    lists: HashMap<Id, (Vec<Id>, Source)>,
    entries: usize,
}

impl Shelf {
    /// Keeps a `list` for `id`, if there is room.
    pub fn put(
        &mut self,
        scene: &Scene,
        id: Id,
        list: &[Id],
        source: Source,
    ) -> Result<(), OutOfMemory> {
        if self.entries + list.len() <= ENTRIES_PER_POLYGON * scene.extents.len() {
            self.lists.try_reserve(1)?;
            self.lists.insert(id, (memory::copied(list)?, source));
            self.entries += list.len();
        }
        Ok(())
    }

    /// Gives up the list of `id`, if it is here, without what has been placed since.
    #[inline]
    pub fn take(&mut self, scene: &Scene, id: Id) -> Option<(Vec<Id>, Source)> {
        if self.lists.is_empty() {
            return None;
        }
        let (mut list, source) = self.lists.remove(&id)?;
        self.entries -= list.len();
        list.retain(|&other| !scene.is_placed(other));
        Some((list, source))
    }
}
