//! Builds a whole ring at once, with no search, in the usual case: no face comes to the vertex
//! twice, and no two faces run the same way along an edge.

use super::hub::LONGEST_SCANNED;
use super::link::Corner;
use super::records::Slot;
use crate::memory::{self, OutOfMemory};

/// The most slots of a woven ring: one for each bit of a word.
const MOST: usize = u64::BITS as usize;
const _: () = assert!(MOST <= LONGEST_SCANNED, "woven rings get no index");

pub struct Weaver {
    /// For each vertex, the latest slot to name it, counting through all rings woven so far.
    serials: Vec<u32>,
    /// The serial number of the next ring's first slot.
    base: u32,
    ring: [Slot; MOST],
}

impl Weaver {
    pub fn new(vertex_count: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { serials: memory::zeroed(vertex_count)?, base: 1, ring: [Slot::default(); MOST] })
    }

    /// The ring of a vertex with just these `corners`, without creases, unless it is unusual.
    #[inline(always)]
    pub fn weave(&mut self, corners: &[Corner]) -> Option<&mut [Slot]> {
        if corners.len() > MOST / 2 {
            return None;
        }
        let (base, mut end) = (self.base, self.base);
        let mut slot_for = |neighbor: i32| {
            let serial = &mut self.serials[neighbor as usize];
            let is_new = *serial < base;
            *serial = std::hint::select_unpredictable(is_new, end, *serial);
            end += u32::from(is_new);
            (*serial - base) as usize % MOST
        };
        // A bit for each slot that has a face on that side.
        let (mut lefts, mut rights, mut clashes) = (0u64, 0u64, 0);
        let mut last_face = -1;
        for corner in corners {
            let (leaving, arriving) = (slot_for(corner.to), slot_for(corner.from));
            clashes |= lefts & 1 << leaving | rights & 1 << arriving;
            clashes |= u64::from(std::mem::replace(&mut last_face, corner.face) == corner.face);
            lefts |= 1 << leaving;
            rights |= 1 << arriving;
            let slot = &mut self.ring[leaving];
            (slot.vertex, slot.face) = (corner.to, corner.face);
            (slot.kind, slot.next) = (Slot::SMOOTH, arriving as i16);
            let slot = &mut self.ring[arriving];
            (slot.vertex, slot.previous) = (corner.from, leaving as i16);
        }
        self.base = end;
        if clashes != 0 {
            return None;
        }
        let mut fan_starts = lefts & !rights;
        while fan_starts != 0 {
            self.close_fan(fan_starts.trailing_zeros() as usize, lefts);
            fan_starts &= fan_starts - 1;
        }
        Some(&mut self.ring[..(end - base) as usize])
    }

    fn close_fan(&mut self, first: usize, lefts: u64) {
        let (mut last, mut face) = (first, 0);
        while lefts >> last & 1 == 1 {
            (last, face) = (self.ring[last].next as usize, self.ring[last].face);
        }
        let slot = &mut self.ring[first];
        (slot.kind, slot.previous) = (Slot::LEFT_ONLY, last as i16);
        let slot = &mut self.ring[last];
        (slot.face, slot.kind, slot.next) = (face, Slot::RIGHT_ONLY, first as i16);
    }

    /// Gives each edge of `ring` that has two faces the kind that is `between` them.
    pub fn mark_creases(ring: &mut [Slot], between: impl Fn(i32, i32) -> i16) {
        for place in 0..ring.len() {
            let slot = ring[place];
            if slot.kind == Slot::SMOOTH {
                ring[place].kind = between(slot.face, ring[slot.previous as usize].face);
            }
        }
    }
}
