//! The circular list of a small polygon's corners, and the loop that clips ears from it.
//!
//! A convex corner is an ear if every other corner is certainly outside one side of its triangle.

use fearless_simd::Simd;

use super::lanes::{LanePolygon, MOST_CORNERS, lane, mask_of};
use super::projected::ProjectedLanes;

/// A doubly linked list of nodes. The first nodes are the corners, and each bridge to a hole adds
/// one more at each of its ends.
pub struct ClipRing {
    /// The node after each node.
    pub afters: [u8; MOST_CORNERS],
    /// The node before each node.
    pub befores: [u8; MOST_CORNERS],
    /// The corner at which each node is.
    pub corners: [u8; MOST_CORNERS],
    pub count: usize,
}

/// `from`, `from + 1`, and so on.
const fn counting(from: u8) -> [u8; MOST_CORNERS] {
    let (mut numbers, mut rank) = ([0; _], 0);
    while rank < MOST_CORNERS {
        numbers[rank] = from.wrapping_add(rank as u8);
        rank += 1;
    }
    numbers
}

impl ClipRing {
    /// Each node at its own corner, between those of the next lower and higher number.
    pub const IN_ORDER: Self =
        Self { afters: counting(1), befores: counting(u8::MAX), corners: counting(0), count: 0 };

    /// Links the last node of each loop to its first.
    #[inline(always)]
    pub fn close(&mut self, corners: &LanePolygon) {
        self.count = corners.count;
        corners.loops().for_each(|range| self.link(range.end - 1, range.start));
    }

    #[inline]
    pub fn link(&mut self, before: usize, after: usize) {
        (self.afters[lane(before)], self.befores[lane(after)]) = (after as u8, before as u8);
    }

    /// The nodes before and after `node`.
    #[inline]
    pub fn around(&self, node: usize) -> [usize; 2] {
        [lane(self.befores[lane(node)]), lane(self.afters[lane(node)])]
    }

    /// Clips ears into `triangles`, from its last item to its first. Returns false if it runs out
    /// of ears before that is full.
    #[inline(always)]
    pub fn clip<S: Simd, const BLOCKS: usize, const HAS_BRIDGES: bool>(
        &mut self,
        flat: &ProjectedLanes<S, BLOCKS>,
        triangles: &mut [[u32; 3]],
    ) -> bool {
        let corners = self.corners;
        let corner = |node: usize| if HAS_BRIDGES { lane(corners[lane(node)]) } else { lane(node) };
        // `right_of` holds the corners to the right of the edge that leaves each node, and
        // `waiting` the convex nodes that are yet to be tried.
        let (mut right_of, mut waiting) = ([0; MOST_CORNERS], 0u64);
        for (node, right) in right_of[..self.count].iter_mut().enumerate() {
            let [before, after] = self.around(node);
            let sides = flat.sides(corner(node), corner(after));
            *right = sides.right;
            waiting |= (sides.left >> corner(before) & 1) << node;
        }
        let (all, labels) = (mask_of(0..flat.corners.count), &flat.corners.labels);
        let mut slots = triangles.iter_mut().rev();
        let Some(mut slot) = slots.next() else { return false };
        while waiting != 0 {
            // A convex node stays convex when a neighbour is clipped, so all of them can be tried
            // in one round.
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
