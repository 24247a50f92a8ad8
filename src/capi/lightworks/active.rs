//! The active list: the primitives that `LiExecute` works on, in the order in which they joined.
//!
//! It is a circular doubly linked list, whose links are indexed by the handles' slots, so joining and
//! leaving take constant time.

use parking_lot::Mutex;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::capi::support::handle_table::index_of;

/// It holds just the primitives whose `is_active` is set. It may be locked while a primitive is, never
/// the other way round.
pub static ACTIVE: Mutex<ActiveList> = Mutex::new(ActiveList::EMPTY);

#[derive(Clone, Copy, Default)]
struct Link {
    handle: usize,
    /// The places of its neighbours in `links`.
    earlier: u32,
    later: u32,
}

/// Handles in the order in which they joined.
pub struct ActiveList {
    /// The head of the list, and then a link for each slot of the table of primitives.
    links: Vec<Link>,
    count: usize,
}

impl ActiveList {
    const EMPTY: Self = Self { links: Vec::new(), count: 0 };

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

    /// The handles, oldest first.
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
