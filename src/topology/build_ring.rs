//! Builds a whole ring at once, with no search, in the usual case: no face comes to the vertex
//! twice, and no two faces run the same way along an edge.

use super::link::Corner;
use super::records::Slot;
use crate::base::memory::{self, OutOfMemory};

/// The low bits of a mention say on which sides the slot has a face; the rest number the slot.
const LEFT: u32 = 1;
const RIGHT: u32 = 2;
const ONE_SLOT: u32 = 4;

pub struct Weaver {
    /// For each vertex, the latest slot to name it, numbered on through all rings woven so far.
    mentions: Vec<u32>,
    /// The mention of the next ring's first slot, which is above all earlier ones.
    base: u32,
    ring: Vec<Slot>,
}

impl Weaver {
    /// A weaver for vertices that have at most `most` corners.
    pub fn new(vertex_count: usize, most: usize) -> Result<Self, OutOfMemory> {
        let ring = memory::filled(Slot::default(), 2 * most)?;
        Ok(Self { mentions: memory::zeroed(vertex_count)?, base: ONE_SLOT, ring })
    }

    /// Brings into the cache what weaving `corners` will read, with the waits overlapping.
    pub fn warm(&self, corners: &[Corner]) {
        let mention = |corner: &Corner| self.mentions[corner.to as usize];
        std::hint::black_box(corners.iter().map(mention).fold(0, |sum, mention| sum ^ mention));
    }

    /// The ring of a vertex with just these `corners`, without creases, unless it is unusual.
    #[inline(never)]
    pub fn weave(&mut self, corners: &[Corner]) -> Option<&mut [Slot]> {
        if self.base > u32::MAX / 2 {
            self.mentions.fill(0);
            self.base = ONE_SLOT;
        }
        let (mentions, ring) = (&mut self.mentions[..], &mut self.ring[..]);
        let (base, mut end, mut clashes) = (self.base, self.base, 0);
        let mut slot_for = |neighbor: i32, side: u32| {
            let mention = &mut mentions[neighbor as usize];
            let is_new = *mention < base;
            let current = std::hint::select_unpredictable(is_new, end, *mention);
            end += ONE_SLOT * u32::from(is_new);
            clashes |= current & side;
            *mention = current | side;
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
            close_fans(ring, mentions);
        }
        Some(ring)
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

/// Marks the boundaries of `ring`, and leads the last of each open fan back to its first.
fn close_fans(ring: &mut [Slot], mentions: &[u32]) {
    let has = |slot: &Slot, side: u32| mentions[slot.vertex as usize] & side != 0;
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
