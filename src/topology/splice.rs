//! Adds corners one at a time to a ring in any state.
//!
//! A new slot is a loop of its own, and a corner joins the fan that ends at its leaving edge to
//! the fan that starts at its arriving edge. That is the splice of Guibas and Stolfi, "Primitives
//! for the Manipulation of General Subdivisions" (1985), and takes constant time.

use super::faces::Faces;
use super::long_ring::{Index, LONGEST_SCANNED};
use super::pool::{Pool, Run};
use super::records::{Options, Slot};
use super::rings::Rings;
use super::unlinked::FaceCorner;

/// One ring, while it is being extended.
struct Splicer<'a> {
    slots: &'a mut Pool,
    run: Run,
    /// The room, already reserved, to move to if the ring overflows.
    next_room: usize,
    index: Option<&'a mut Index>,
    faces: &'a Faces,
    creases: Options,
}

impl Splicer<'_> {
    /// Puts `face` on the left or right (by `kind`) of the first edge to `neighbor` that is open on
    /// that side, or else of a new edge. Returns the edge's slot.
    #[inline]
    fn attach(&mut self, neighbor: i32, face: i32, kind: i16) -> usize {
        let ring = self.slots.get_mut(self.run);
        let partner = match &self.index {
            Some(index) => index.boundaries(neighbor, -kind).next(),
            None => ring.iter().position(|slot| (slot.vertex == neighbor) & (slot.kind == -kind)),
        };
        if let Some(place) = partner {
            let slot = &mut ring[place];
            let style = |face: i32| self.faces.styles.get(face as usize);
            slot.kind = match self.creases.intersects(Options::CREASES) {
                true => self.creases.edge_between(style(slot.face), style(face)),
                false => Slot::SMOOTH,
            };
            slot.face = if kind == Slot::LEFT_ONLY { face } else { slot.face };
            if let Some(index) = &mut self.index {
                index.rewrite(place, *slot);
            }
            return place;
        }
        if self.run.len == self.run.room {
            self.run = self.slots.relocate(self.run, self.next_room);
        }
        let place = self.run.len as usize;
        self.run.len += 1;
        let (next, previous) = (place as i16, place as i16);
        let slot = Slot { vertex: neighbor, face, kind, next, previous, padding: 0 };
        self.slots.get_mut(self.run)[place] = slot;
        if let Some(index) = &mut self.index {
            index.push(slot);
        }
        place
    }

    /// Attaches the edge by which `corner` arrives, and makes it the next after `leaving`.
    #[inline]
    fn finish(&mut self, corner: &FaceCorner, leaving: usize) {
        let arriving = self.attach(corner.from, corner.face, Slot::RIGHT_ONLY);
        let ring = self.slots.get_mut(self.run);
        let (first, last) = (ring[leaving].next as usize, ring[arriving].previous as usize);
        for (slot, next) in [(last, first), (leaving, arriving)] {
            (ring[slot].next, ring[next].previous) = (next as i16, slot as i16);
        }
        if let Some(index) = &mut self.index {
            for place in [first, last, leaving, arriving] {
                index.rewrite(place, ring[place]);
            }
        }
    }
}

impl Rings {
    /// Adds `corners`, in order of arrival, to the ring of `vertex`, in reserved space.
    #[inline(never)]
    pub(super) fn extend(&mut self, vertex: usize, corners: &[FaceCorner], faces: &Faces) {
        let (run, more) = (self.runs[vertex], 2 * corners.len());
        let may_be_long = run.len as usize + more > LONGEST_SCANNED;
        let mut index = None;
        if may_be_long && self.long_rings.try_reserve(1).is_ok() {
            index = self
                .long_rings
                .entry(vertex)
                .or_default()
                .index_to_extend(self.slots.get(run), more);
        }
        let (next_room, is_indexed) = (run.room_to_gain(more), index.is_some());
        let mut ring =
            Splicer { slots: &mut self.slots, run, next_room, index, faces, creases: self.creases };

        // Edges pair in the order in which they were added. The edge into a face's first corner is
        // its last, so if the face visits this vertex again, that corner is finished after the rest.
        let mut opening = None;
        for (rank, corner) in corners.iter().enumerate() {
            let leaving = ring.attach(corner.to, corner.face, Slot::LEFT_ONLY);
            let returns = corners.get(rank + 1).is_some_and(|later| later.face == corner.face);
            if returns && corner.place == 0 {
                opening = Some((corner, leaving));
                continue;
            }
            ring.finish(corner, leaving);
            if !returns && let Some((corner, leaving)) = opening.take() {
                ring.finish(corner, leaving);
            }
        }

        let len = ring.run.len as usize;
        self.runs[vertex] = ring.run;
        self.longest = self.longest.max(len);
        if may_be_long && (!is_indexed || len <= LONGEST_SCANNED) {
            self.long_rings.remove(&vertex);
        }
    }
}
