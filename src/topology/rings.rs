//! Where the rings are kept: reading, checking and setting them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::hub::{Hub, LONGEST_SCANNED};
use super::link::Backlog;
use super::pool::{Pool, Run};
use super::records::{Options, Slot};
use super::{Error, MAX_NEIGHBORS, in_range, out_of_range};
use crate::base::memory::Grow;

/// For each vertex of a mesh, the edges that leave it, in order of their first mention by a face.
#[derive(Default)]
pub struct Rings {
    pub(super) runs: Vec<Run>,
    pub(super) slots: Pool<Slot>,
    /// A long ring that is missing here, for lack of memory, is scanned.
    pub(super) hubs: HashMap<usize, Hub>,
    /// No ring is longer.
    pub(super) longest: usize,
    /// Whether any ring may hold what linking did not put there. Until then none needs a check.
    pub(super) is_exposed: AtomicBool,
    pub(super) creases: Options,
    pub(super) backlog: Backlog,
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

    /// One slot of `vertex`, noting that it may be written to until the ring next changes.
    #[inline]
    pub fn lend(&self, vertex: usize, place: usize) -> Result<&Slot, Error> {
        let ring = self.ring(vertex)?;
        let slot = &ring[in_range("neighbour", place, ring.len())?];
        // Read first, so that threads do not fight over the line.
        if !self.is_exposed.load(Relaxed) {
            self.is_exposed.store(true, Relaxed);
        }
        if ring.len() > LONGEST_SCANNED {
            self.note_loan(vertex, place);
        }
        Ok(slot)
    }

    #[cold]
    fn note_loan(&self, vertex: usize, place: usize) {
        if let Some(hub) = self.hubs.get(&vertex) {
            hub.loans.note(place);
        }
    }

    /// The lowest slot of `vertex` that names `neighbor`.
    #[inline]
    pub fn find(&self, vertex: usize, neighbor: i32) -> Result<Option<&Slot>, Error> {
        let ring = self.ring(vertex)?;
        if ring.len() > LONGEST_SCANNED
            && let Some(Ok(place)) = self.hubs.get(&vertex).map(|hub| hub.find(ring, neighbor))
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
            && let Some(hub) = self.hubs.get_mut(&vertex)
        {
            hub.review_loans(ring);
            if hub.checked {
                return Ok(());
            }
            self.check(vertex, face_count)?;
            self.hubs.entry(vertex).and_modify(|hub| hub.checked = true);
            return Ok(());
        }
        self.check(vertex, face_count)
    }

    /// Notes that `vertex`, which had no ring, has one of `len` slots.
    #[inline(always)]
    pub(super) fn note_length(&mut self, vertex: usize, len: usize) {
        self.longest = self.longest.max(len);
        if len > LONGEST_SCANNED {
            self.rewritten(vertex);
        }
    }

    /// Drops what was derived from the ring of `vertex`, which has been rewritten.
    pub(super) fn rewritten(&mut self, vertex: usize) {
        let len = self.runs[vertex].len as usize;
        self.longest = self.longest.max(len);
        if len > LONGEST_SCANNED && self.hubs.try_reserve(1).is_ok() {
            let hub = self.hubs.entry(vertex).or_default();
            hub.forget();
            if hub.loans.reserve(len).is_ok() {
                return;
            }
        }
        self.hubs.remove(&vertex);
    }

    /// Has every ring checked again before it is trusted, since vertices or faces are gone.
    pub(super) fn doubt(&mut self) {
        *self.is_exposed.get_mut() = true;
        self.hubs.values_mut().for_each(|hub| hub.checked = false);
    }

    pub(super) fn set_slot(
        &mut self,
        vertex: usize,
        place: usize,
        slot: Slot,
    ) -> Result<(), Error> {
        let ring = self.slots.get_mut(self.run(vertex)?);
        ring[in_range("neighbour", place, ring.len())?] = slot;
        *self.is_exposed.get_mut() = true;
        self.hubs.entry(vertex).and_modify(|hub| hub.review_slot(place, &slot));
        Ok(())
    }

    pub(super) fn set_degree(&mut self, vertex: usize, degree: usize) -> Result<(), Error> {
        if degree > MAX_NEIGHBORS {
            return Err(Error::TooManyNeighbors(vertex));
        }
        self.runs[vertex] = self.slots.resize(self.run(vertex)?, degree)?;
        *self.is_exposed.get_mut() = true;
        self.rewritten(vertex);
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
            self.hubs.remove(&vertex);
        }
        self.runs.truncate(len);
    }
}
