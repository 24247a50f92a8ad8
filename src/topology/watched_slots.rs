//! The set of slots of one long ring that a caller may write to without telling the mesh.
//!
//! Readers on several threads add to it with no lock, so it is a linked stack with one atomic link for
//! each slot (Treiber, "Systems programming: coping with parallelism", 1986). Only a holder of `&mut`
//! removes from it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::base::memory::OutOfMemory;

/// The link of a slot that is not in the set. Other links are a slot's index plus `FIRST`, or `END`.
const ABSENT: u32 = 0;
const END: u32 = 1;
const FIRST: u32 = 2;

pub struct WatchedSlots {
    /// The top of the stack.
    latest: AtomicU32,
    /// For each slot, the link to the one below it.
    earlier: Vec<AtomicU32>,
}

impl Default for WatchedSlots {
    fn default() -> Self {
        Self { latest: AtomicU32::new(END), earlier: Vec::new() }
    }
}

impl WatchedSlots {
    /// Makes room for at least `count` slots.
    pub fn reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let more = count.saturating_sub(self.earlier.len());
        self.earlier.try_reserve(more)?;
        self.earlier.extend(std::iter::repeat_with(AtomicU32::default).take(more));
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.latest.load(Relaxed) == END
    }

    /// Adds slot `index`, unless it is there already.
    #[inline]
    pub fn note(&self, index: usize) {
        let Some(link) = self.earlier.get(index) else { return };
        if link.load(Relaxed) == ABSENT
            && link.compare_exchange(ABSENT, END, Relaxed, Relaxed).is_ok()
        {
            let _ = self.latest.fetch_update(AcqRel, Acquire, |latest| {
                link.store(latest, Relaxed);
                Some(index as u32 + FIRST)
            });
        }
    }

    /// The slots in the set, latest first.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let item = |link: &AtomicU32| link.load(Acquire).checked_sub(FIRST).map(|n| n as usize);
        std::iter::successors(item(&self.latest), move |&index| item(&self.earlier[index]))
    }

    /// Empties the set, in time proportional to its size.
    pub fn clear(&mut self) {
        let mut link = std::mem::replace(self.latest.get_mut(), END);
        while let Some(index) = link.checked_sub(FIRST) {
            link = std::mem::replace(self.earlier[index as usize].get_mut(), ABSENT);
        }
    }
}
