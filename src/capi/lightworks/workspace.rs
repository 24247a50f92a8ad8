//! What each thread keeps between calls, so that small primitives cost no allocation and no
//! shared lock.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::primitives::PRIMITIVES;
use super::registry::GlobalOptions;
use crate::capi::boundary::Outcome;
use crate::triangulate::{Triangulation, Triangulator};

/// A thread keeps arrays with room for this many items: some tens of megabytes at the most.
pub const KEPT_CAPACITY: usize = 1 << 19;

const KEPT_SLOTS: usize = 8;

#[derive(Default)]
pub struct Workspace {
    pub options: GlobalOptions,
    pub triangulator: Triangulator,
    pub scratch: Triangulation,
    /// Vacant slots of primitives, whose arrays are still allocated, each with the capacity of those
    /// up to it.
    slots: SmallVec<[(u32, usize); KEPT_SLOTS]>,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Workspace {
    /// Runs `work` with the calling thread's workspace.
    #[inline(always)]
    pub fn with<T>(mut work: impl FnMut(&mut Self) -> T) -> T {
        #[cold]
        fn without<T>(work: &mut dyn FnMut(&mut Workspace) -> T) -> T {
            work(&mut Workspace::default())
        }
        // Exit handlers and static destructors run after the thread's own has gone.
        WORKSPACE
            .try_with(|workspace| work(&mut workspace.borrow_mut()))
            .unwrap_or_else(|_| without(&mut work))
    }

    #[inline]
    pub fn take_slot(&mut self) -> Outcome<u32> {
        self.slots.pop().map_or_else(|| PRIMITIVES.take_vacancy(), |(index, _)| Ok(index))
    }

    /// Takes back a vacant slot, whose arrays have room for `capacity` items.
    #[inline]
    pub fn return_slot(&mut self, index: u32, capacity: usize) {
        let capacity = capacity + self.slots.last().map_or(0, |&(_, earlier)| earlier);
        if self.slots.len() < KEPT_SLOTS && capacity <= KEPT_CAPACITY {
            self.slots.push((index, capacity));
        } else {
            PRIMITIVES.give_back(index);
        }
    }

    /// Frees the scratch memory.
    #[cold]
    pub fn release(&mut self) {
        (self.triangulator, self.scratch) = Default::default();
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.slots.iter().for_each(|&(index, _)| PRIMITIVES.give_back(index));
    }
}
