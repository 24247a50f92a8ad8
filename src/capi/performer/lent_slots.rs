//! The slots whose addresses the caller holds, and may write to without telling the mesh.
//!
//! An add checks a short ring in full, so one flag says whether any slot has been lent. A long ring is
//! checked, and searched, through an index that a write would outdate, so its lent slots are listed.
//! Checking only those keeps a fan that is read after each add linear (benchmark row "one fan, a query
//! after each add").

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::types::writable_pointer;
use crate::base::memory::{Grow, OutOfMemory};
use crate::topology::{Error, Rings, Slot};

#[derive(Default)]
pub struct LentSlots {
    any: AtomicBool,
    of_long_rings: Mutex<LongRingLoans>,
}

#[derive(Default)]
struct LongRingLoans {
    /// By vertex, a bit for each slot that was lent since its ring last changed.
    bits: HashMap<usize, Vec<u64>>,
    /// The vertices among those whose rings change if the present add succeeds.
    changing: Vec<usize>,
}

/// The places of the bits that are set.
fn places(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(at, &word)| {
        let nonzero = |word: u64| (word != 0).then_some(word);
        std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
            .map(move |word| 64 * at + word.trailing_zeros() as usize)
    })
}

impl LentSlots {
    /// Whether any slot has ever been lent.
    #[inline]
    pub fn any(&mut self) -> bool {
        *self.any.get_mut()
    }

    /// The address of a slot, which the caller may write to until the ring next changes.
    #[inline]
    pub fn lend(&self, rings: &Rings, vertex: usize, place: usize) -> Result<*mut Slot, Error> {
        let slot = rings.slot(vertex, place)?;
        // Read first, so that concurrent readers do not contend for the cache line.
        if !self.any.load(Relaxed) {
            self.any.store(true, Relaxed);
        }
        if rings.is_long(vertex) {
            self.list(vertex, place)?;
        }
        Ok(writable_pointer(slot))
    }

    #[cold]
    fn list(&self, vertex: usize, place: usize) -> Result<(), OutOfMemory> {
        let bits = &mut self.of_long_rings.lock().bits;
        bits.try_reserve(1)?;
        let bits = bits.entry(vertex).or_default();
        bits.try_fill_to(0, place / 64 + 1)?;
        bits[place / 64] |= 1 << (place % 64);
        Ok(())
    }

    /// [`Rings::find`], which also finds a lent slot that was changed to name `neighbor`.
    #[inline]
    pub fn find<'a>(
        &self,
        rings: &'a Rings,
        vertex: usize,
        neighbor: i32,
    ) -> Result<Option<&'a Slot>, Error> {
        let found = rings.find(vertex, neighbor)?;
        if found.is_some() || !rings.is_long(vertex) {
            return Ok(found);
        }
        let (ring, loans) = (rings.ring(vertex)?, self.of_long_rings.lock());
        let lent = places(loans.bits.get(&vertex).map_or(&[], |bits| bits));
        Ok(lent.filter_map(|place| ring.get(place)).find(|slot| slot.vertex == neighbor))
    }

    /// Tells `rings` of the lent slots of the long ring of `vertex`, which an add is about to change.
    pub fn report(&self, rings: &mut Rings, vertex: usize) {
        let LongRingLoans { bits, changing } = &mut *self.of_long_rings.lock();
        if let Some(bits) = bits.get(&vertex) {
            places(bits).for_each(|place| rings.slot_may_have_changed(vertex, place));
            // Without the memory, the loans only last longer than they need.
            let _ = changing.try_push(vertex);
        }
    }

    /// Ends the loans that were reported during an add, if it `succeeded`.
    #[inline]
    pub fn end_add(&mut self, succeeded: bool) {
        let LongRingLoans { bits, changing } = self.of_long_rings.get_mut();
        while let Some(vertex) = changing.pop() {
            if succeeded {
                bits.remove(&vertex);
            }
        }
    }
}
