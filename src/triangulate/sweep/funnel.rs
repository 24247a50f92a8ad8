//! Makes the triangles of a sweep, from the part of each region that it has passed but not yet filled.
//!
//! That part is a *funnel*. Its left side is two reflex chains, which run back from its rightmost point to
//! the region's lower and upper edge. Each new point makes a triangle with every side of a chain that it
//! can see. A point on the region's lower or upper edge must see the whole chain on that side; if it does
//! not, the edges have crossed, and the step returns false.
//!
//! After Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983).

use glam::DVec2;

use super::sink::Sink;
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::{orient, rough_orient, rough_orient_error, sliver_area};
use crate::mesh::OPEN;

/// The lower side of a region.
pub const LOW: usize = 0;
/// The upper side of a region.
pub const HIGH: usize = 1;

const NO_NODE: u32 = u32::MAX;

/// A point, with the index that triangles use for it. Packed, so that a region fits two cache
/// lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub struct Corner {
    pub point: DVec2,
    pub label: u32,
}

/// The rest of a chain, as a linked list.
#[derive(Clone, Copy, Debug, Default)]
struct Tail {
    /// Its first node. Free nodes are linked through this too.
    node: u32,
    /// The sink's link for what lies across the side that leads to that node.
    link: u32,
}

const NO_TAIL: Tail = Tail { node: NO_NODE, link: OPEN };

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct ChainNode {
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
    #[inline]
    pub fn open(corner: Corner) -> Self {
        Self { rightmost: corner, tails: [NO_TAIL; 2] }
    }

    /// One region made of two that have just reached the same point.
    #[inline]
    pub fn merge(lower: Self, upper: Self) -> Self {
        Self { tails: [lower.tails[LOW], upper.tails[HIGH]], ..lower }
    }

    /// Whether it is a single point.
    pub fn is_single_point(&self) -> bool {
        self.tails.iter().all(|tail| tail.node == NO_NODE)
    }
}

/// The upper and the lower end of the side from `near` to `far` of the chain at `SIDE`.
#[inline]
fn upper_then_lower<const SIDE: usize>(near: Corner, far: Corner) -> (Corner, Corner) {
    if SIDE == LOW { (near, far) } else { (far, near) }
}

/// Orientation tests with one error bound for the whole polygon, and the rule for avoiding slivers.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrientationFilter {
    /// A bound on the error of [`rough_orient`].
    pub error_bound: f64,
    /// A triangle no thicker than this is put off, in the hope that a later point makes a better
    /// one. Such slivers come from straight sides that rounding has bent. If this is above 0, the
    /// chains may be slightly convex.
    sliver_tolerance: f64,
    /// A triangle with a rough orientation above this is certainly counter-clockwise, and no
    /// sliver.
    clear_area: f64,
}

impl OrientationFilter {
    /// For points in the box from `low` to `high`.
    #[inline]
    pub fn new([low, high]: [DVec2; 2], sliver_tolerance: f64) -> Self {
        let (size, error_bound) = (high - low, rough_orient_error(high - low));
        Self {
            error_bound,
            sliver_tolerance,
            clear_area: error_bound + sliver_tolerance * size.element_sum(),
        }
    }

    /// Whether `a`, `b`, `c` turn counter-clockwise. It is quickest when they do.
    #[inline]
    pub fn turn_left(&self, a: DVec2, b: DVec2, c: DVec2) -> bool {
        rough_orient(a, b, c) > self.error_bound || turn_left_exactly(a, b, c)
    }

    /// Whether `new` is in front of the side from `near` to `far` of the chain at `SIDE`.
    #[inline(always)]
    fn sees<const SIDE: usize>(&self, new: Corner, near: Corner, far: Corner) -> bool {
        let (upper, lower) = upper_then_lower::<SIDE>(near, far);
        self.turn_left(upper.point, lower.point, new.point)
    }

    /// Whether `upper`, `lower` and `point` make a counter-clockwise triangle that is no sliver.
    /// `far` is whichever of the first two is farther back along the chain.
    #[inline(always)]
    fn is_thick_enough(&self, upper: DVec2, lower: DVec2, point: DVec2, far: DVec2) -> bool {
        let rough = rough_orient(upper, lower, point);
        rough > self.clear_area
            || rough >= -self.error_bound && {
                let span = (far - point).abs().element_sum();
                orient(upper, lower, point) > sliver_area(self.sliver_tolerance, span)
            }
    }
}

#[cold]
#[inline(never)]
fn turn_left_exactly(a: DVec2, b: DVec2, c: DVec2) -> bool {
    orient(a, b, c) > 0.0
}

/// The storage for the chains of all funnels.
#[derive(Debug, Default)]
pub struct Funnels {
    nodes: Vec<ChainNode>,
    free: u32,
    /// Whether a chain has been cut short for lack of memory. The sweep's triangles are then wrong.
    has_lost_node: bool,
    pub filter: OrientationFilter,
}

impl_heap_size!(Funnels: nodes; free, has_lost_node, filter);

/// Adds the triangle between `new` and the side from `near` to `far` of the chain at `SIDE`. `base`
/// is the link across that side. Returns the triangle's sides from `new` to `near` and to `far`.
#[inline(always)]
fn cover<const SIDE: usize>(
    new: Corner,
    near: Corner,
    far: Corner,
    base: u32,
    sink: &mut impl Sink,
) -> [u32; 2] {
    let (upper, lower) = upper_then_lower::<SIDE>(near, far);
    let side = sink.triangle([new.label, upper.label, lower.label]);
    sink.join(side + 1, base);
    if SIDE == LOW { [side, side + 2] } else { [side + 2, side] }
}

impl Funnels {
    /// Forgets all chains.
    #[inline]
    pub fn clear(&mut self) {
        self.nodes.clear();
        (self.free, self.has_lost_node) = (NO_NODE, false);
    }

    /// Fails if memory has run out since [`Funnels::clear`]. A sweep asks once, at its end, which
    /// keeps that test out of every step.
    #[inline]
    pub fn check_memory(&self) -> Result<(), OutOfMemory> {
        if self.has_lost_node { Err(OutOfMemory) } else { Ok(()) }
    }

    #[inline(always)]
    fn store(&mut self, node: ChainNode) -> u32 {
        let place = self.free;
        if let Some(free) = self.nodes.get_mut(place as usize) {
            self.free = std::mem::replace(free, node).tail.node;
            place
        } else if self.nodes.try_push(node).is_ok() {
            self.nodes.len() as u32 - 1
        } else {
            self.has_lost_node = true;
            NO_NODE
        }
    }

    /// Makes a triangle of `new` with every side of the chain at `SIDE`, and frees the chain.
    /// `link` lies across the side from `new` to the chain's far end. Returns the link across the
    /// side from `new` to the rightmost point, or `None` if `new` cannot see the whole chain.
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
            if !self.filter.sees::<SIDE>(new, near, far.corner) {
                let chain = self.store(ChainNode { corner: near, tail });
                tail = self.clip_slivers::<SIDE>(chain, sink);
                if !self.filter.sees::<SIDE>(new, near, self.nodes.get(tail.node as usize)?.corner)
                {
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

    /// Makes the slivers that were put off in `chain`, as they may hide part of it from a new
    /// point. Returns what then follows the chain's first node.
    #[cold]
    #[inline(never)]
    fn clip_slivers<const SIDE: usize>(&mut self, chain: u32, sink: &mut impl Sink) -> Tail {
        let (mut oldest, mut at) = (NO_NODE, chain);
        while let Some(node) = self.nodes.get_mut(at as usize) {
            (oldest, at) = (at, std::mem::replace(&mut node.tail.node, oldest));
        }
        let filter = self.filter;
        self.filter =
            OrientationFilter { sliver_tolerance: 0.0, clear_area: filter.error_bound, ..filter };
        let (mut funnel, mut at) = (Funnel::open(Corner::default()), oldest);
        while let Some(node) = self.nodes.get_mut(at as usize) {
            let ChainNode { corner, tail } = *node;
            node.tail.node = std::mem::replace(&mut self.free, at);
            if at != oldest {
                funnel.tails[SIDE] = self.trim::<SIDE>(&funnel, corner, tail.link, sink);
            }
            (funnel.rightmost, at) = (corner, tail.node);
        }
        self.filter = filter;
        funnel.tails[SIDE]
    }

    /// Makes a triangle of `new` with each side of the chain at `SIDE`, for as long as it sees
    /// them. `link` lies across the side from `new` to the rightmost point. Returns the chain that
    /// is left behind `new`.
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
            let (upper, lower) = upper_then_lower::<SIDE>(near, far.corner);
            if !self.filter.is_thick_enough(upper.point, lower.point, new.point, far.corner.point) {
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
            node: if kept == NO_NODE { self.store(ChainNode { corner: near, tail }) } else { kept },
            link,
        }
    }

    /// Follows the region's edge at `side` to `corner`, with `link` across that edge. Returns false
    /// if the region's edges have crossed.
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

    /// [`Funnels::add`] as a call, for the steps where its size matters more than its speed.
    #[inline(never)]
    pub fn add_compactly(
        &mut self,
        funnel: &mut Funnel,
        side: usize,
        corner: Corner,
        link: u32,
        sink: &mut impl Sink,
    ) -> bool {
        self.add(funnel, side, corner, link, sink)
    }

    /// Ends a region at `corner`, with `links` across its lower and upper edge. Returns false if
    /// those have crossed.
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

    /// Splits a region at `corner`, which is inside it, into a lower and an upper one.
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
