//! Which items have been lent to a caller who may write to them unannounced.
//!
//! An index over such items looks again at just these before it is trusted. Readers note their
//! loans at the same time and with no lock, so this is a stack threaded through one word an item.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::base::memory::OutOfMemory;

/// The link of an item that is not lent. Other links are an item's index plus `FIRST`, or `END`.
const HOME: u32 = 0;
const END: u32 = 1;
const FIRST: u32 = 2;

pub struct Loans {
    latest: AtomicU32,
    earlier: Vec<AtomicU32>,
}

impl Default for Loans {
    fn default() -> Self {
        Self { latest: AtomicU32::new(END), earlier: Vec::new() }
    }
}

impl Loans {
    /// Makes room for at least `count` items.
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

    /// Notes that item `index` is lent.
    #[inline]
    pub fn note(&self, index: usize) {
        let Some(link) = self.earlier.get(index) else { return };
        if link.load(Relaxed) == HOME && link.compare_exchange(HOME, END, Relaxed, Relaxed).is_ok()
        {
            let _ = self.latest.fetch_update(AcqRel, Acquire, |latest| {
                link.store(latest, Relaxed);
                Some(index as u32 + FIRST)
            });
        }
    }

    /// The items that are lent, latest first.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let item = |link: &AtomicU32| link.load(Acquire).checked_sub(FIRST).map(|n| n as usize);
        std::iter::successors(item(&self.latest), move |&index| item(&self.earlier[index]))
    }

    /// Forgets all loans but the latest `count`.
    pub fn keep_latest(&mut self, count: usize) {
        let last_kept = self.iter().take(count).last();
        let cut = last_kept.map_or(&self.latest, |index| &self.earlier[index]);
        let mut link = cut.load(Relaxed);
        cut.store(END, Relaxed);
        while let Some(index) = link.checked_sub(FIRST) {
            link = std::mem::replace(self.earlier[index as usize].get_mut(), HOME);
        }
    }
}
