//! Stores the *ring* of each vertex: an array with one slot for each edge that leaves it.
//!
//! The slots' `next` and `previous` links form one loop for each fan of faces. Linking keeps that
//! true, but setters, and an owner that writes by address, can store anything, so after any of those a ring
//! is checked before an add, split or update relies on it.

use hashbrown::HashMap;

use super::long_ring::{LONGEST_SCANNED, LongRing};
use super::pool::{Pool, Run};
use super::records::{Options, Slot};
use super::unlinked::{FaceCorner, UnlinkedFaces};
use super::{Error, MAX_NEIGHBORS, in_range, out_of_range};
use crate::base::memory::Grow;

/// What an add calls before it relies on the index of a long ring, with the ring's vertex. An owner that
/// writes to slots by address then passes those of that ring to [`Rings::slot_may_have_changed`].
pub(crate) type BeforeLongRing<'a> = dyn Fn(&mut Rings, usize) + 'a;

/// For each vertex of a mesh, the edges that leave it, in order of their first mention by a face.
#[derive(Default)]
pub struct Rings {
    /// Where each vertex's ring is in `slots`.
    pub(super) runs: Vec<Run>,
    pub(super) slots: Pool,
    /// By vertex. A long ring that is missing here, for lack of memory, is searched linearly.
    pub(super) long_rings: HashMap<usize, LongRing>,
    /// An upper bound on the length of any ring.
    pub(super) longest: usize,
    /// Whether a setter or the owner may have written to any ring. Until then all are valid.
    pub(crate) needs_checks: bool,
    /// The crease options that apply to the unlinked faces.
    pub(super) creases: Options,
    pub(super) unlinked: UnlinkedFaces,
    /// Buffers for linking a few faces: their corners with their vertices, and those of one vertex.
    pub(super) sorted_corners: Vec<(i32, FaceCorner)>,
    pub(super) corners_of_one: Vec<FaceCorner>,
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

    /// The slot at `place` in the ring of `vertex`.
    #[inline]
    pub fn slot(&self, vertex: usize, place: usize) -> Result<&Slot, Error> {
        let ring = self.ring(vertex)?;
        Ok(&ring[in_range("neighbour", place, ring.len())?])
    }

    /// Whether the ring of `vertex` is long enough to have an index, which a write by address outdates.
    #[inline]
    pub(crate) fn is_long(&self, vertex: usize) -> bool {
        self.runs.get(vertex).is_some_and(|run| run.len as usize > LONGEST_SCANNED)
    }

    /// The lowest slot of `vertex` that names `neighbor`.
    #[inline]
    pub fn find(&self, vertex: usize, neighbor: i32) -> Result<Option<&Slot>, Error> {
        let ring = self.ring(vertex)?;
        if ring.len() > LONGEST_SCANNED
            && let Some(index) = self.long_rings.get(&vertex).and_then(|long| long.index(ring))
        {
            let found = index.first(neighbor).map(|place| &ring[place]);
            if found.is_none_or(|slot| slot.vertex == neighbor) {
                return Ok(found);
            }
        }
        Ok(ring.iter().find(|slot| slot.vertex == neighbor))
    }

    /// Drops the index of the ring of `vertex` if the slot at `place` no longer matches it.
    pub(crate) fn slot_may_have_changed(&mut self, vertex: usize, place: usize) {
        if let Ok(&slot) = self.slot(vertex, place) {
            self.long_rings.entry(vertex).and_modify(|long| long.check_slot(place, &slot));
        }
    }

    /// Checks the rings of a new face's `vertices`, so that linking it later cannot meet a broken one.
    /// A vertex that already has unlinked corners has been checked.
    #[inline]
    pub(super) fn check_before_add(
        &mut self,
        vertices: &[i32],
        before_long_ring: Option<&BeforeLongRing>,
    ) -> Result<(), Error> {
        for &vertex in if self.needs_checks { vertices } else { &[] } {
            let vertex = vertex as usize;
            if vertex < self.runs.len() && self.unlinked.counts[vertex] == 0 {
                self.recheck(vertex, before_long_ring)?;
            }
        }
        Ok(())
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

    /// Does as [`Self::check`], but skips a long ring that has passed and still matches its index.
    fn recheck(
        &mut self,
        vertex: usize,
        before_long_ring: Option<&BeforeLongRing>,
    ) -> Result<(), Error> {
        if !self.is_long(vertex) {
            return self.check(vertex, self.unlinked.first_face);
        }
        before_long_ring.inspect(|report_writes| report_writes(self, vertex));
        if !self.long_rings.get(&vertex).is_some_and(|long| long.checked) {
            self.check(vertex, self.unlinked.first_face)?;
            self.long_rings.entry(vertex).and_modify(|long| long.checked = true);
        }
        Ok(())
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
            self.long_rings.insert(vertex, LongRing::default());
        } else {
            self.long_rings.remove(&vertex);
        }
    }

    /// Makes later adds check each ring again, since it may name a vertex or face that was dropped.
    pub(super) fn require_checks(&mut self) {
        self.needs_checks = true;
        self.long_rings.values_mut().for_each(|long| long.checked = false);
    }

    pub(super) fn set_slot(
        &mut self,
        vertex: usize,
        place: usize,
        slot: Slot,
    ) -> Result<(), Error> {
        let ring = self.slots.get_mut(self.run(vertex)?);
        ring[in_range("neighbour", place, ring.len())?] = slot;
        self.needs_checks = true;
        self.slot_may_have_changed(vertex, place);
        Ok(())
    }

    pub(super) fn set_degree(&mut self, vertex: usize, degree: usize) -> Result<(), Error> {
        if degree > MAX_NEIGHBORS {
            return Err(Error::TooManyNeighbors(vertex));
        }
        self.runs[vertex] = self.slots.resize(self.run(vertex)?, degree)?;
        self.needs_checks = true;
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
