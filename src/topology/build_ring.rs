//! Builds the whole ring of a vertex from its corners, in one pass and with no search.
//!
//! A table indexed by vertex remembers which slot last named each neighbour, so both faces of an edge
//! find the same slot at once. This handles the usual vertex: no face visits it twice, and no two faces
//! run the same way along an edge. Any other is left to `splice`, which gives the same slots.
//!
//! Benchmark rows: "pfMesh, real models", which splicing alone makes over 1.5 times as slow.

use super::records::Slot;
use super::unlinked::FaceCorner;
use crate::base::memory::{self, OutOfMemory};

/// An entry of `last_slot_of` is a slot number times `ONE_SLOT`, plus a bit for each side with a face.
const LEFT: u32 = 1;
const RIGHT: u32 = 2;
const ONE_SLOT: u32 = 4;

pub struct RingBuilder {
    /// For each vertex, the last slot to name it. Slots are numbered across all rings built so far,
    /// so the table needs no clearing between rings.
    last_slot_of: Vec<u32>,
    /// The entry for the next ring's first slot. Lower entries belong to earlier rings.
    base: u32,
    ring: Vec<Slot>,
}

impl RingBuilder {
    /// A builder for vertices that have at most `most` corners.
    pub fn new(vertex_count: usize, most: usize) -> Result<Self, OutOfMemory> {
        let ring = memory::zeroed(2 * most)?;
        Ok(Self { last_slot_of: memory::zeroed(vertex_count)?, base: ONE_SLOT, ring })
    }

    /// The ring of a vertex with exactly these `corners`, or `None` if it needs `splice`.
    /// Every edge with two faces is marked smooth.
    #[inline(never)]
    pub fn build_ring(&mut self, corners: &[FaceCorner]) -> Option<&mut [Slot]> {
        if self.base > u32::MAX / 2 {
            self.last_slot_of.fill(0);
            self.base = ONE_SLOT;
        }
        let (last_slot_of, ring) = (&mut self.last_slot_of[..], &mut self.ring[..]);
        let (base, mut end, mut clashes) = (self.base, self.base, 0);
        let mut slot_for = |neighbor: i32, side: u32| {
            let last_slot = &mut last_slot_of[neighbor as usize];
            let is_new = *last_slot < base;
            let current = std::hint::select_unpredictable(is_new, end, *last_slot);
            end += ONE_SLOT * u32::from(is_new);
            clashes |= current & side;
            *last_slot = current | side;
            ((current - base) / ONE_SLOT) as usize
        };
        let (mut last_face, mut returns) = (-1, false);
        for corner in corners {
            let (leaving, arriving) = (slot_for(corner.to, LEFT), slot_for(corner.from, RIGHT));
            returns |= std::mem::replace(&mut last_face, corner.face) == corner.face;
            let slot = &mut ring[leaving];
            (slot.vertex, slot.face) = (corner.to, corner.face);
            (slot.kind, slot.next) = (Slot::SMOOTH, arriving as i16);
            let slot = &mut ring[arriving];
            (slot.vertex, slot.previous) = (corner.from, leaving as i16);
        }
        self.base = end;
        if clashes != 0 || returns {
            return None;
        }
        let ring = &mut ring[..((end - base) / ONE_SLOT) as usize];
        if ring.len() > corners.len() {
            close_fans(ring, last_slot_of);
        }
        Some(ring)
    }

    /// Gives each edge of `ring` that has two faces the kind that `between` returns for those faces.
    pub fn mark_creases(ring: &mut [Slot], between: impl Fn(i32, i32) -> i16) {
        for place in 0..ring.len() {
            let slot = ring[place];
            if slot.kind == Slot::SMOOTH {
                ring[place].kind = between(slot.face, ring[slot.previous as usize].face);
            }
        }
    }
}

/// Marks the boundaries of `ring`, and leads the last of each open fan back to its first.
fn close_fans(ring: &mut [Slot], last_slot_of: &[u32]) {
    let has = |slot: &Slot, side: u32| last_slot_of[slot.vertex as usize] & side != 0;
    for first in 0..ring.len() {
        if has(&ring[first], RIGHT) {
            continue;
        }
        let (mut last, mut face) = (first, 0);
        while has(&ring[last], LEFT) {
            (last, face) = (ring[last].next as usize, ring[last].face);
        }
        let slot = &mut ring[first];
        (slot.kind, slot.previous) = (Slot::LEFT_ONLY, last as i16);
        let slot = &mut ring[last];
        (slot.face, slot.kind, slot.next) = (face, Slot::RIGHT_ONLY, first as i16);
    }
}
