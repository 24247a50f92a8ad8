//! A hash index over the ring of a vertex of high degree, from neighbour to slot.
//!
//! Without it, adding faces one at a time around one vertex is quadratic (benchmark row "one fan, a
//! query after each add"). The index keeps a copy of the ring as it saw it. A slot that may
//! have been written to is compared with that copy, and any difference drops the index.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::records::Slot;
use crate::base::memory::OutOfMemory;

/// Rings up to this long are scanned.
pub const LONGEST_SCANNED: usize = 64;

const NONE: u16 = u16::MAX;

/// What is cached about one ring of more than `LONGEST_SCANNED` slots.
#[derive(Default)]
pub struct LongRing {
    /// Whether the ring, as the index has it, passed its checks.
    pub checked: bool,
    index: OnceLock<Index>,
}

impl LongRing {
    /// The index, made now if need be and if there is the memory.
    pub fn index(&self, ring: &[Slot]) -> Option<&Index> {
        if self.index.get().is_none() {
            let mut index = Index::default();
            index.reserve(ring.len()).ok()?;
            ring.iter().for_each(|&slot| index.push(slot));
            // Another reader may have got there first, with the same.
            let _ = self.index.set(index);
        }
        self.index.get()
    }

    /// The index, with room for `more` slots, for a ring that is about to change.
    pub fn index_to_extend(&mut self, ring: &[Slot], more: usize) -> Option<&mut Index> {
        self.index(ring)?;
        self.index.get_mut().and_then(|index| index.reserve(more).is_ok().then_some(index))
    }

    /// Drops all that was derived from the ring if `slot`, now at `place`, does not match the index.
    pub fn check_slot(&mut self, place: usize, slot: &Slot) {
        if !self.matches_index(place, slot) {
            *self = Self::default();
        }
    }

    fn matches_index(&self, place: usize, slot: &Slot) -> bool {
        let wiring =
            |slot: &Slot| (slot.vertex, slot.face, slot.next, slot.previous, side(slot.kind));
        self.index.get().is_some_and(|index| wiring(&index.seen[place]) == wiring(slot))
    }
}

/// 0 or 1 for the two kinds of boundary.
fn side(kind: i16) -> Option<usize> {
    [Slot::LEFT_ONLY, Slot::RIGHT_ONLY].iter().position(|&boundary| boundary == kind)
}

/// The slots that name one vertex, in ascending order.
struct Chain {
    first: u16,
    last: u16,
    /// The first boundary of each [`side`].
    open: [u16; 2],
}

/// The slots of a ring by the vertex that they name.
#[derive(Default)]
pub struct Index {
    chains: HashMap<i32, Chain>,
    /// For each slot, the next of its chain.
    later: Vec<u16>,
    /// The ring as it was indexed.
    seen: Vec<Slot>,
}

impl Index {
    fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        self.chains.try_reserve(more)?;
        self.later.try_reserve(more)?;
        Ok(self.seen.try_reserve(more)?)
    }

    /// Notes a slot appended to the ring.
    pub fn push(&mut self, slot: Slot) {
        let place = self.seen.len() as u16;
        self.seen.push(slot);
        self.later.push(NONE);
        let chain = self
            .chains
            .entry(slot.vertex)
            .and_modify(|chain| self.later[usize::from(chain.last)] = place)
            .or_insert(Chain { first: place, last: place, open: [NONE; 2] });
        chain.last = place;
        if let Some(side) = side(slot.kind) {
            chain.open[side] = chain.open[side].min(place);
        }
    }

    /// The lowest slot that names `vertex`.
    #[inline]
    pub fn first(&self, vertex: i32) -> Option<usize> {
        self.chains.get(&vertex).map(|chain| chain.first.into())
    }

    /// The boundaries of this `kind` that name `vertex`, in ascending order.
    pub fn boundaries(&self, vertex: i32, kind: i16) -> impl Iterator<Item = usize> {
        let slot = |place: u16| (place != NONE).then_some(usize::from(place));
        let first = self.chains.get(&vertex).and_then(|chain| slot(chain.open[side(kind)?]));
        std::iter::successors(first, move |&place| slot(self.later[place]))
            .filter(move |&place| self.seen[place].kind == kind)
    }

    /// Notes that the slot at `place` has other links, or is a boundary no longer.
    #[inline]
    pub fn rewrite(&mut self, place: usize, slot: Slot) {
        let old = std::mem::replace(&mut self.seen[place], slot);
        if let Some(side) = side(old.kind).filter(|_| old.kind != slot.kind) {
            let Some(chain) = self.chains.get_mut(&old.vertex) else { return };
            let open = &mut chain.open[side];
            while *open != NONE && self.seen[usize::from(*open)].kind != old.kind {
                *open = self.later[usize::from(*open)];
            }
        }
    }
}
