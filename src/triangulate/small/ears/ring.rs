//! The one ring that a small polygon's ears are cut from.

use fearless_simd::Simd;

use super::flat::Flat;
use super::{Corners, MOST_CORNERS, lane};

/// Nodes in a circle. The first are the corners; a bridge adds another node at each of its ends.
pub struct Ring {
    pub afters: [u8; MOST_CORNERS],
    pub befores: [u8; MOST_CORNERS],
    /// The corner at which each node is.
    pub corners: [u8; MOST_CORNERS],
    pub count: usize,
}

const fn counting(from: u8) -> [u8; MOST_CORNERS] {
    let (mut numbers, mut rank) = ([0; _], 0);
    while rank < MOST_CORNERS {
        numbers[rank] = from.wrapping_add(rank as u8);
        rank += 1;
    }
    numbers
}

impl Ring {
    /// Each node at its own corner, between those of the next lower and higher number.
    pub const IN_ORDER: Self =
        Self { afters: counting(1), befores: counting(u8::MAX), corners: counting(0), count: 0 };

    /// Makes a circle of each loop.
    #[inline(always)]
    pub fn close(&mut self, corners: &Corners) {
        self.count = corners.count;
        corners.loops().for_each(|range| self.link(range.end - 1, range.start));
    }

    #[inline(always)]
    pub fn link(&mut self, before: usize, after: usize) {
        (self.afters[lane(before)], self.befores[lane(after)]) = (after as u8, before as u8);
    }

    /// The nodes before and after `node`.
    #[inline(always)]
    pub fn around(&self, node: usize) -> [usize; 2] {
        [lane(self.befores[lane(node)]), lane(self.afters[lane(node)])]
    }

    /// Fills `triangles` from the last to the first. False if it runs out of ears.
    #[inline(always)]
    pub fn clip<S: Simd, const BLOCKS: usize, const HAS_BRIDGES: bool>(
        &mut self,
        flat: &Flat<S, BLOCKS>,
        triangles: &mut [[u32; 3]],
    ) -> bool {
        let corners = self.corners;
        let corner = |node: usize| if HAS_BRIDGES { lane(corners[lane(node)]) } else { lane(node) };
        // The corners right of the edge that leaves each node, and the convex nodes yet to be tried.
        let (mut right_of, mut waiting) = ([0; MOST_CORNERS], 0u64);
        for (node, right) in right_of[..self.count].iter_mut().enumerate() {
            let [before, after] = self.around(node);
            let sides = flat.sides(corner(node), corner(after));
            *right = sides.right;
            waiting |= (sides.left >> corner(before) & 1) << node;
        }
        let (all, labels) = (super::bits(0..flat.corners.count), &flat.corners.labels);
        let mut slots = triangles.iter_mut().rev();
        let Some(mut slot) = slots.next() else { return false };
        while waiting != 0 {
            // A convex node stays so when a neighbour goes, so these tests need not wait for each other.
            let mut tips = waiting;
            while tips != 0 {
                let tip = lane(tips.trailing_zeros() as usize);
                (tips, waiting) = (tips & (tips - 1), waiting & !(1 << tip));
                let [before, after] = self.around(tip);
                let [a, b, c] = [corner(before), corner(tip), corner(after)];
                let base = flat.sides(a, c);
                let outside = right_of[before] | right_of[tip] | base.left | 1 << a | 1 << c;
                if all & !outside == 1 << b && base.right >> b & 1 == 1 {
                    *slot = [labels[b], labels[c], labels[a]];
                    let Some(next) = slots.next() else { return true };
                    slot = next;
                    self.link(before, after);
                    right_of[before] = base.right;
                    waiting |= (base.left >> corner(self.befores[before].into()) & 1) << before
                        | (base.left >> corner(self.afters[after].into()) & 1) << after;
                }
            }
        }
        false
    }
}
