//! The part of a region that the sweep has passed but not yet filled.
//!
//! It is bounded on the left by a reflex chain from the region's lower edge to its upper edge. Each
//! new point takes all the triangles that it can see. It must see the chain's rightmost point, or
//! else the region's edges have met: that is how the quick sweep learns of it.

use glam::DVec2;

use super::sink::Sink;
use crate::geometry::predicates::orient;
use crate::memory::OutOfMemory;
use crate::mesh::OPEN;

/// The lower end of a chain, or the way down it.
pub const LOW: usize = 0;
/// The upper end of a chain, or the way up it.
pub const HIGH: usize = 1;

const NO_NODE: u32 = u32::MAX;

/// A point with the name that triangles know it by.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point: DVec2,
    pub label: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    point: DVec2,
    label: u32,
    /// The nodes below and above. Free nodes are listed through the second.
    next: [u32; 2],
    /// What lies across the side from here to the node above.
    link: u32,
}

/// One chain of [`Funnels`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Funnel {
    ends: [u32; 2],
    rightmost: u32,
}

/// The nodes of all chains.
#[derive(Debug, Default)]
pub struct Funnels {
    nodes: Vec<Node>,
    free: u32,
    /// A triangle that is no thicker than this is left for a later point, where there is a choice.
    /// Such slivers come of straight sides that rounding has bent. Above zero the chains are not
    /// quite reflex, so a point may fail to see the rightmost though no edges have met.
    pub hair: f64,
}

impl Funnels {
    /// Forgets all chains, and makes room for `nodes`.
    #[inline]
    pub fn reset(&mut self, nodes: usize) -> Result<(), OutOfMemory> {
        self.nodes.clear();
        self.free = NO_NODE;
        Ok(self.nodes.try_reserve(nodes)?)
    }

    #[inline(always)]
    fn store(&mut self, node: Node) -> u32 {
        let place = self.free;
        if let Some(free) = self.nodes.get_mut(place as usize) {
            self.free = std::mem::replace(free, node).next[HIGH];
            place
        } else {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        }
    }

    #[inline(always)]
    fn release(&mut self, node: u32) {
        self.nodes[node as usize].next[HIGH] = std::mem::replace(&mut self.free, node);
    }

    /// Starts a region at `corner`.
    #[inline(always)]
    pub fn open(&mut self, Corner { point, label }: Corner) -> Funnel {
        let node = self.store(Node { point, label, next: [NO_NODE; 2], link: OPEN });
        Funnel { ends: [node; 2], rightmost: node }
    }

    /// Goes on along the region's edge at `END` to `corner`. False if the region's edges have met.
    #[inline(always)]
    pub fn add<const END: usize>(
        &mut self,
        funnel: &mut Funnel,
        corner: Corner,
        sink: &mut impl Sink,
    ) -> bool {
        self.add_across::<END>(funnel, corner, OPEN, sink)
    }

    /// As [`Funnels::add`], where `link` lies across the new side.
    #[inline(always)]
    fn add_across<const END: usize>(
        &mut self,
        funnel: &mut Funnel,
        Corner { point, label }: Corner,
        mut link: u32,
        sink: &mut impl Sink,
    ) -> bool {
        let (first, far_end) = (funnel.ends[END], funnel.ends[1 - END]);
        let (nodes, mut at) = (&mut self.nodes[..], first);
        let mut near = nodes[at as usize];
        let mut saw_rightmost = at == funnel.rightmost;
        while at != far_end {
            let beyond = near.next[1 - END];
            let far = nodes[beyond as usize];
            let (lower, upper) = if END == LOW { (near, far) } else { (far, near) };
            let area = orient(upper.point, lower.point, point);
            let length = (far.point - point).abs().element_sum();
            // Far from the origin all triangles may be that thin, so the shape counts too.
            let is_sliver = area <= self.hair * length && area <= 1e-3 * length * length;
            if area <= 0.0 || saw_rightmost && is_sliver {
                break;
            }
            let side = sink.triangle([label, upper.label, lower.label]);
            let (behind, ahead) = if END == LOW { (side + 2, side) } else { (side, side + 2) };
            sink.join(side + 1, lower.link);
            sink.join(behind, link);
            link = ahead;
            if at != first {
                nodes[at as usize].next[HIGH] = std::mem::replace(&mut self.free, at);
            }
            (at, near) = (beyond, far);
            saw_rightmost |= at == funnel.rightmost;
        }
        // The new point takes the place of the first that it has covered.
        let new = Node { point, label, next: [at; 2], link };
        let node = if at == first {
            self.store(new)
        } else {
            nodes[first as usize] = new;
            first
        };
        let neighbour = &mut self.nodes[at as usize];
        neighbour.next[END] = node;
        if END == HIGH {
            neighbour.link = link;
        }
        (funnel.ends[END], funnel.rightmost) = (node, node);
        saw_rightmost
    }

    /// Ends a region at `corner`. False if its edges have met.
    #[inline(always)]
    pub fn close(&mut self, mut funnel: Funnel, corner: Corner, sink: &mut impl Sink) -> bool {
        funnel.rightmost = funnel.ends[HIGH];
        let filled = self.add::<LOW>(&mut funnel, corner, sink);
        self.release(funnel.ends[LOW]);
        self.release(funnel.ends[HIGH]);
        filled
    }

    /// Parts a region at `corner`, which is inside it, into the lower and the upper one.
    #[inline(always)]
    pub fn split(&mut self, funnel: Funnel, corner: Corner, sink: &mut impl Sink) -> [Funnel; 2] {
        let Funnel { ends: [low, high], rightmost } = funnel;
        let node = self.nodes[rightmost as usize];
        let copy = self.store(node);
        if rightmost != high {
            self.nodes[node.next[HIGH] as usize].next[LOW] = copy;
        }
        let mut lower = Funnel { ends: [low, rightmost], rightmost };
        let mut upper =
            Funnel { ends: [copy, if rightmost == high { copy } else { high }], rightmost: copy };
        let diagonal = sink.diagonal();
        self.add_across::<HIGH>(&mut lower, corner, diagonal, sink);
        self.add_across::<LOW>(&mut upper, corner, diagonal, sink);
        [lower, upper]
    }

    /// Makes one region of two that have just reached the same point.
    #[inline(always)]
    pub fn merge(&mut self, lower: Funnel, upper: Funnel) -> Funnel {
        let (kept, dropped) = (lower.ends[HIGH], upper.ends[LOW]);
        let Node { next: [_, above], link, .. } = self.nodes[dropped as usize];
        let node = &mut self.nodes[kept as usize];
        (node.next[HIGH], node.link) = (above, link);
        self.nodes[above as usize].next[LOW] = kept;
        self.release(dropped);
        Funnel { ends: [lower.ends[LOW], upper.ends[HIGH]], rightmost: kept }
    }
}
