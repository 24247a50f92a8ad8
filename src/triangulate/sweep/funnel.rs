//! The part of a region that the sweep has passed but not yet filled.
//!
//! On its left are two reflex chains, which run back from its rightmost point to the region's lower
//! and upper edge. Each new point takes all the triangles that it can see. A point on one of those
//! edges must see the whole chain on its side.

use glam::DVec2;

use super::sink::Sink;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::OutOfMemory;
use crate::geometry::predicates::{orient, rough_orient, rough_orient_error};
use crate::mesh::OPEN;

/// The lower side of a region.
pub const LOW: usize = 0;
/// The upper side of a region.
pub const HIGH: usize = 1;

const NO_NODE: u32 = u32::MAX;

/// A point with the name that triangles know it by. Packed, so that a region fits two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub struct Corner {
    pub point: DVec2,
    pub label: u32,
}

/// The rest of a chain.
#[derive(Clone, Copy, Debug, Default)]
struct Tail {
    /// Its first node. Free nodes are listed through this too.
    node: u32,
    /// What lies across the side that leads there.
    link: u32,
}

const NO_TAIL: Tail = Tail { node: NO_NODE, link: OPEN };

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Node {
    corner: Corner,
    tail: Tail,
}

/// The two chains of one region.
#[derive(Clone, Copy, Debug, Default)]
pub struct Funnel {
    pub rightmost: Corner,
    tails: [Tail; 2],
}

impl Funnel {
    /// A region that starts at `corner`.
    #[inline(always)]
    pub fn open(corner: Corner) -> Self {
        Self { rightmost: corner, tails: [NO_TAIL; 2] }
    }

    /// One region made of two that have just reached the same point.
    #[inline(always)]
    pub fn merge(lower: Self, upper: Self) -> Self {
        Self { tails: [lower.tails[LOW], upper.tails[HIGH]], ..lower }
    }

    /// Whether it is a single point.
    pub fn is_bare(&self) -> bool {
        self.tails.iter().all(|tail| tail.node == NO_NODE)
    }
}

/// The upper and the lower end of the side from `near` to `far` of the chain at `SIDE`.
#[inline(always)]
fn from_the_top<const SIDE: usize>(near: Corner, far: Corner) -> (Corner, Corner) {
    if SIDE == LOW { (near, far) } else { (far, near) }
}

/// How thin a triangle may be.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    /// A bound on the error of [`rough_orient`].
    pub error_bound: f64,
    /// A triangle that is no thicker than this is left for a later point, where there is a choice.
    /// Such slivers come of straight sides that rounding has bent. Above zero the chains are not
    /// quite reflex.
    sliver_tolerance: f64,
    /// An orientation above this is neither in doubt nor a sliver's.
    ample: f64,
}

impl Margins {
    /// For points in the box from `low` to `high`.
    #[inline]
    pub fn new([low, high]: [DVec2; 2], sliver_tolerance: f64) -> Self {
        let (size, error_bound) = (high - low, rough_orient_error(high - low));
        Self {
            error_bound,
            sliver_tolerance,
            ample: error_bound + sliver_tolerance * size.element_sum(),
        }
    }

    /// Whether `a`, `b`, `c` turn counter-clockwise. It is quickest when they do.
    #[inline(always)]
    pub fn turn_left(&self, a: DVec2, b: DVec2, c: DVec2) -> bool {
        rough_orient(a, b, c) > self.error_bound || turn_left_exactly(a, b, c)
    }

    /// Whether `new` is in front of the side from `near` to `far` of the chain at `SIDE`.
    #[inline(always)]
    fn sees<const SIDE: usize>(&self, new: Corner, near: Corner, far: Corner) -> bool {
        let (upper, lower) = from_the_top::<SIDE>(near, far);
        self.turn_left(upper.point, lower.point, new.point)
    }

    /// Whether `point` makes a triangle worth having with the side from `upper` to `lower`.
    #[inline(always)]
    fn is_worth_having(&self, upper: DVec2, lower: DVec2, point: DVec2, far: DVec2) -> bool {
        let rough = rough_orient(upper, lower, point);
        rough > self.ample
            || rough >= -self.error_bound && {
                let (area, length) =
                    (orient(upper, lower, point), (far - point).abs().element_sum());
                // Far from the origin all triangles may be that thin, so the shape counts too.
                area > self.sliver_tolerance * length || area > 1e-3 * length * length
            }
    }
}

#[cold]
#[inline(never)]
fn turn_left_exactly(a: DVec2, b: DVec2, c: DVec2) -> bool {
    orient(a, b, c) > 0.0
}

/// The nodes of all chains.
#[derive(Debug, Default)]
pub struct Funnels {
    nodes: Vec<Node>,
    free: u32,
    pub margins: Margins,
}

impl_heap_size!(Funnels: nodes; free, margins);

/// Adds the triangle between `new` and a side of the chain at `SIDE`, across which lies `base`.
/// Returns its own sides that lead to `near` and to `far`.
#[inline(always)]
fn cover<const SIDE: usize>(
    new: Corner,
    near: Corner,
    far: Corner,
    base: u32,
    sink: &mut impl Sink,
) -> [u32; 2] {
    let (upper, lower) = from_the_top::<SIDE>(near, far);
    let side = sink.triangle([new.label, upper.label, lower.label]);
    sink.join(side + 1, base);
    if SIDE == LOW { [side, side + 2] } else { [side + 2, side] }
}

impl Funnels {
    /// Forgets all chains.
    #[inline]
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.free = NO_NODE;
    }

    /// Makes room for `more` nodes.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        Ok(self.nodes.try_reserve(more)?)
    }

    #[inline(always)]
    fn store(&mut self, node: Node) -> u32 {
        let place = self.free;
        if let Some(free) = self.nodes.get_mut(place as usize) {
            self.free = std::mem::replace(free, node).tail.node;
            place
        } else {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        }
    }

    /// Covers the whole chain at `SIDE` from `new`, whose last side has `link` across it. Returns
    /// what lies across the side from `new` to the rightmost, unless some of the chain is unseen.
    #[inline(always)]
    fn drain<const SIDE: usize>(
        &mut self,
        funnel: &Funnel,
        new: Corner,
        link: u32,
        sink: &mut impl Sink,
    ) -> Option<u32> {
        let (mut near, mut tail) = (funnel.rightmost, funnel.tails[SIDE]);
        let (mut first, mut last) = (link, OPEN);
        while let Some(node) = self.nodes.get_mut(tail.node as usize) {
            let far = *node;
            if !self.margins.sees::<SIDE>(new, near, far.corner) {
                let chain = self.store(Node { corner: near, tail });
                tail = self.straighten::<SIDE>(chain, sink);
                if !self.margins.sees::<SIDE>(new, near, self.nodes[tail.node as usize].corner) {
                    return None;
                }
                continue;
            }
            node.tail.node = std::mem::replace(&mut self.free, tail.node);
            let [to_near, to_far] = cover::<SIDE>(new, near, far.corner, tail.link, sink);
            if last == OPEN {
                first = to_near;
            } else {
                sink.join(to_near, last);
            }
            (near, tail, last) = (far.corner, far.tail, to_far);
        }
        if last != OPEN {
            sink.join(last, link);
        }
        Some(first)
    }

    /// Cuts the slivers off a `chain`, as they may hide part of it. Returns what follows its first node.
    #[cold]
    #[inline(never)]
    fn straighten<const SIDE: usize>(&mut self, chain: u32, sink: &mut impl Sink) -> Tail {
        let (mut oldest, mut at) = (NO_NODE, chain);
        while let Some(node) = self.nodes.get_mut(at as usize) {
            (oldest, at) = (at, std::mem::replace(&mut node.tail.node, oldest));
        }
        let margins = self.margins;
        self.margins = Margins { sliver_tolerance: 0.0, ample: margins.error_bound, ..margins };
        let (mut funnel, mut at) = (Funnel::open(Corner::default()), oldest);
        while let Some(node) = self.nodes.get_mut(at as usize) {
            let Node { corner, tail } = *node;
            node.tail.node = std::mem::replace(&mut self.free, at);
            if at != oldest {
                funnel.tails[SIDE] = self.trim::<SIDE>(&funnel, corner, tail.link, sink);
            }
            (funnel.rightmost, at) = (corner, tail.node);
        }
        self.margins = margins;
        funnel.tails[SIDE]
    }

    /// Covers as much of the chain at `SIDE` as `new` sees. Across the side from `new` to the
    /// rightmost lies `link`. Returns the chain that is left behind `new`.
    #[inline(always)]
    fn trim<const SIDE: usize>(
        &mut self,
        funnel: &Funnel,
        new: Corner,
        mut link: u32,
        sink: &mut impl Sink,
    ) -> Tail {
        let (mut near, mut tail, mut kept) = (funnel.rightmost, funnel.tails[SIDE], NO_NODE);
        while let Some(&far) = self.nodes.get(tail.node as usize) {
            let (upper, lower) = from_the_top::<SIDE>(near, far.corner);
            if !self.margins.is_worth_having(upper.point, lower.point, new.point, far.corner.point)
            {
                break;
            }
            let [to_near, to_far] = cover::<SIDE>(new, near, far.corner, tail.link, sink);
            sink.join(to_near, link);
            if let Some(covered) = self.nodes.get_mut(kept as usize) {
                covered.tail.node = std::mem::replace(&mut self.free, kept);
            }
            (near, kept, tail, link) = (far.corner, tail.node, far.tail, to_far);
        }
        Tail {
            node: if kept == NO_NODE { self.store(Node { corner: near, tail }) } else { kept },
            link,
        }
    }

    /// Goes on along the region's edge at `side` to `corner`. False if the region's edges have met.
    #[inline(always)]
    pub fn add(
        &mut self,
        funnel: &mut Funnel,
        side: usize,
        corner: Corner,
        link: u32,
        sink: &mut impl Sink,
    ) -> bool {
        let tails = if side == LOW {
            let Some(link) = self.drain::<LOW>(funnel, corner, link, sink) else { return false };
            [NO_TAIL, self.trim::<HIGH>(funnel, corner, link, sink)]
        } else {
            let Some(link) = self.drain::<HIGH>(funnel, corner, link, sink) else { return false };
            [self.trim::<LOW>(funnel, corner, link, sink), NO_TAIL]
        };
        *funnel = Funnel { rightmost: corner, tails };
        true
    }

    /// Ends a region at `corner`, with `links` across its last sides. False if its edges have met.
    #[inline(always)]
    pub fn close(
        &mut self,
        funnel: &Funnel,
        corner: Corner,
        links: [u32; 2],
        sink: &mut impl Sink,
    ) -> bool {
        let Some(lower) = self.drain::<LOW>(funnel, corner, links[LOW], sink) else { return false };
        let Some(upper) = self.drain::<HIGH>(funnel, corner, links[HIGH], sink) else {
            return false;
        };
        if funnel.tails[LOW].node != NO_NODE {
            sink.join(lower, upper);
        } else if funnel.tails[HIGH].node != NO_NODE {
            sink.join(upper, lower);
        }
        true
    }

    /// Parts a region at `corner`, which is inside it, into the lower and the upper one.
    #[inline(always)]
    pub fn split(&mut self, funnel: &Funnel, corner: Corner, sink: &mut impl Sink) -> [Funnel; 2] {
        let diagonal = sink.diagonal();
        [
            Funnel {
                rightmost: corner,
                tails: [self.trim::<LOW>(funnel, corner, diagonal, sink), NO_TAIL],
            },
            Funnel {
                rightmost: corner,
                tails: [NO_TAIL, self.trim::<HIGH>(funnel, corner, diagonal, sink)],
            },
        ]
    }
}
