//! The list that `LiExecute` works on.

use super::slot::index_of;
use crate::base::memory::{self, Grow, OutOfMemory};

/// A place in a ring of handles.
#[derive(Clone, Copy, Default)]
struct Link {
    handle: usize,
    earlier: u32,
    later: u32,
}

/// Handles in the order in which they joined.
pub struct ActiveList {
    /// The head of the ring, and then a link for each slot of a primitive.
    links: Vec<Link>,
    count: usize,
}

impl ActiveList {
    pub const EMPTY: Self = Self { links: Vec::new(), count: 0 };

    /// Appends `handle`, which is not on the list.
    pub fn push(&mut self, handle: usize) -> Result<(), OutOfMemory> {
        let place = index_of(handle) + 1;
        self.links.try_fill_to(Link::default(), place + 1)?;
        let last = std::mem::replace(&mut self.links[0].earlier, place as u32);
        self.links[last as usize].later = place as u32;
        self.links[place] = Link { handle, earlier: last, later: 0 };
        self.count += 1;
        Ok(())
    }

    /// Takes off `handle`, which is on the list.
    pub fn remove(&mut self, handle: usize) {
        let Link { earlier, later, .. } = self.links[index_of(handle) + 1];
        self.links[earlier as usize].later = later;
        self.links[later as usize].earlier = earlier;
        self.count -= 1;
    }

    pub fn to_vec(&self) -> Result<Vec<usize>, OutOfMemory> {
        let (mut handles, mut place) = (memory::with_capacity(self.count)?, 0);
        handles.extend((0..self.count).map(|_| {
            place = self.links[place].later as usize;
            self.links[place].handle
        }));
        Ok(handles)
    }

    /// Frees its memory, if nothing is on it.
    pub fn shrink(&mut self) {
        if self.count == 0 {
            *self = Self::EMPTY;
        }
    }
}
