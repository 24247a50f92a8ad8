//! Stores the *ring* of each vertex: an array with one slot for each edge that leaves it.
//!
//! The slots' `next` and `previous` links form one loop for each fan of faces. Linking keeps that
//! true, but setters and callers' writes can store anything, so after any of those a ring is checked
//! before an add, split or update relies on it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::link::UnlinkedFaces;
use super::long_ring::{LONGEST_SCANNED, LongRing};
use super::pool::{Pool, Run};
use super::records::{Options, Slot};
use super::{Error, MAX_NEIGHBORS, in_range, out_of_range};
use crate::base::memory::Grow;

/// For each vertex of a mesh, the edges that leave it, in order of their first mention by a face.
#[derive(Default)]
pub struct Rings {
    /// Where each vertex's ring is in `slots`.
    pub(super) runs: Vec<Run>,
    pub(super) slots: Pool<Slot>,
    /// By vertex. A long ring that is missing here, for lack of memory, is searched linearly.
    pub(super) long_rings: HashMap<usize, LongRing>,
    /// An upper bound on the length of any ring.
    pub(super) longest: usize,
    /// Whether a setter or a caller may have written to any ring. Until then all are valid.
    pub(super) needs_checks: AtomicBool,
    /// The crease options that apply to the unlinked faces.
    pub(super) creases: Options,
    pub(super) unlinked: UnlinkedFaces,
}

impl Rings {
    /// The slots of `vertex`.
    #[inline]
    pub fn ring(&self, vertex: usize) -> Result<&[Slot], Error> {
        Ok(self.slots.get(self.run(vertex)?))
    }

    /// How many slots `vertex` has.
    #[inline]
    pub fn degree(&self, vertex: usize) -> Result<usize, Error> {
        Ok(self.run(vertex)?.len as usize)
    }

    #[inline]
    fn run(&self, vertex: usize) -> Result<Run, Error> {
        self.runs.get(vertex).copied().ok_or(out_of_range("vertex", vertex, self.runs.len()))
    }

    /// One slot of `vertex`, whose address the caller may write to until the ring next changes.
    #[inline]
    pub fn writable_slot(&self, vertex: usize, place: usize) -> Result<&Slot, Error> {
        let ring = self.ring(vertex)?;
        let slot = &ring[in_range("neighbour", place, ring.len())?];
        // Read first, so that concurrent readers do not contend for the cache line.
        if !self.needs_checks.load(Relaxed) {
            self.needs_checks.store(true, Relaxed);
        }
        if ring.len() > LONGEST_SCANNED {
            self.watch(vertex, place);
        }
        Ok(slot)
    }

    #[cold]
    fn watch(&self, vertex: usize, place: usize) {
        if let Some(hub) = self.long_rings.get(&vertex) {
            hub.watched.note(place);
        }
    }

    /// The lowest slot of `vertex` that names `neighbor`.
    #[inline]
    pub fn find(&self, vertex: usize, neighbor: i32) -> Result<Option<&Slot>, Error> {
        let ring = self.ring(vertex)?;
        if ring.len() > LONGEST_SCANNED
            && let Some(Ok(place)) =
                self.long_rings.get(&vertex).map(|hub| hub.find(ring, neighbor))
        {
            return Ok(place.map(|place| &ring[place]));
        }
        Ok(ring.iter().find(|slot| slot.vertex == neighbor))
    }

    /// Checks that the ring of `vertex` is whole loops, and names only vertices and faces that exist.
    pub(super) fn check(&self, vertex: usize, face_count: usize) -> Result<(), Error> {
        let ring = self.ring(vertex)?;
        for (place, slot) in ring.iter().enumerate() {
            in_range("vertex", slot.vertex as usize, self.runs.len())?;
            in_range("face", slot.face as usize, face_count)?;
            if ring.get(slot.next as usize).is_none_or(|next| next.previous as usize != place) {
                return Err(Error::BrokenLoop(vertex));
            }
        }
        Ok(())
    }

    /// Does as [`Self::check`], but for a long ring looks only at what may have changed.
    pub(super) fn recheck(&mut self, vertex: usize, face_count: usize) -> Result<(), Error> {
        let ring = self.slots.get(self.run(vertex)?);
        if ring.len() > LONGEST_SCANNED
            && let Some(hub) = self.long_rings.get_mut(&vertex)
        {
            hub.check_watched(ring);
            if hub.checked {
                return Ok(());
            }
            self.check(vertex, face_count)?;
            self.long_rings.entry(vertex).and_modify(|hub| hub.checked = true);
            return Ok(());
        }
        self.check(vertex, face_count)
    }

    /// Notes that `vertex`, which had no ring, has one of `len` slots.
    #[inline]
    pub(super) fn note_length(&mut self, vertex: usize, len: usize) {
        self.longest = self.longest.max(len);
        if len > LONGEST_SCANNED {
            self.ring_was_rewritten(vertex);
        }
    }

    /// Drops what was derived from the ring of `vertex`, which has been rewritten.
    pub(super) fn ring_was_rewritten(&mut self, vertex: usize) {
        let len = self.runs[vertex].len as usize;
        self.longest = self.longest.max(len);
        if len > LONGEST_SCANNED && self.long_rings.try_reserve(1).is_ok() {
            let hub = self.long_rings.entry(vertex).or_default();
            hub.forget();
            if hub.watched.reserve(len).is_ok() {
                return;
            }
        }
        self.long_rings.remove(&vertex);
    }

    /// Makes later adds check each ring again, since it may name a vertex or face that was dropped.
    pub(super) fn require_checks(&mut self) {
        *self.needs_checks.get_mut() = true;
        self.long_rings.values_mut().for_each(|hub| hub.checked = false);
    }

    pub(super) fn set_slot(
        &mut self,
        vertex: usize,
        place: usize,
        slot: Slot,
    ) -> Result<(), Error> {
        let ring = self.slots.get_mut(self.run(vertex)?);
        ring[in_range("neighbour", place, ring.len())?] = slot;
        *self.needs_checks.get_mut() = true;
        self.long_rings.entry(vertex).and_modify(|hub| hub.check_slot(place, &slot));
        Ok(())
    }

    pub(super) fn set_degree(&mut self, vertex: usize, degree: usize) -> Result<(), Error> {
        if degree > MAX_NEIGHBORS {
            return Err(Error::TooManyNeighbors(vertex));
        }
        self.runs[vertex] = self.slots.resize(self.run(vertex)?, degree)?;
        *self.needs_checks.get_mut() = true;
        self.ring_was_rewritten(vertex);
        Ok(())
    }

    /// Drops rings, or appends empty ones, until there are `len`.
    pub(super) fn resize(&mut self, len: usize) -> Result<(), Error> {
        self.runs.try_fill_to(Run::default(), len)?;
        self.truncate(len);
        Ok(())
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for vertex in len..self.runs.len() {
            self.slots.release(self.runs[vertex]);
            self.long_rings.remove(&vertex);
        }
        self.runs.truncate(len);
    }
}
