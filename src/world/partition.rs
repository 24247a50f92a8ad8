//! A binary space partition of a mesh's edges, which finds a triangle near a point in logarithmic
//! time however thin the triangles are. It makes the benchmark row "locate, map of 1e5 points along a
//! coast" over 50 times as fast.
//!
//! The lines of a random sample of the edges cut the surface into convex cells. Few edges cross a
//! cell that none of the sample crosses, so a straight walk within it is short. After Paterson and
//! Yao, "Efficient binary space partitions for hidden-surface removal and solid modeling" (1990).
//!
//! Points are rays from the origin and cuts are planes through it, so the same code serves the map
//! and the globe. The arithmetic is not exact: rounding can only make the triangle that is found
//! less near.

use std::hint::select_unpredictable;

use glam::DVec3;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::walk::LANES;
use crate::mesh::{TriangleMesh, next};

/// One edge in this many is in the sample.
const SPARSENESS: usize = 16;

/// Marks a branch that is the index of a cut, not of a triangle.
const CUT: u32 = 1 << 31;

/// An inner node of the tree: a plane through the origin.
#[derive(Clone, Debug)]
struct PartitionNode {
    normal: DVec3,
    /// What lies behind it, and in front: a triangle, or [`CUT`] with the index of the next cut.
    branches: [u32; 2],
}

/// The normal of the cut through two rays, which points to the right.
fn normal([from, to]: [DVec3; 2]) -> DVec3 {
    (to - from).cross(from)
}

/// The part of an edge that is in a cell.
#[derive(Clone, Copy)]
struct Fragment {
    ends: [DVec3; 2],
    edge: u32,
}

impl Fragment {
    /// How far in front of a cut its ends are, or 0 where that is within the error bound.
    #[inline]
    fn heights(&self, normal: DVec3) -> [f64; 2] {
        let error = 32.0 * f64::EPSILON * normal.abs().element_sum();
        self.ends
            .map(|end| normal.dot(end))
            .map(|height| if height.abs() > error { height } else { 0.0 })
    }

    /// Its parts behind a cut, and in front.
    #[inline]
    fn split(self, normal: DVec3) -> [Option<Self>; 2] {
        let [from, to] = self.heights(normal);
        let mut sides = [from.min(to) < 0.0, from.max(to) > 0.0].map(|has| has.then_some(self));
        if let [Some(behind), Some(in_front)] = &mut sides {
            let crossing = self.ends[0].lerp(self.ends[1], from / (from - to));
            behind.ends[usize::from(to > 0.0)] = crossing;
            in_front.ends[usize::from(to < 0.0)] = crossing;
        }
        sides
    }
}

/// Chooses a cut that halves `fragments` and splits few. Returns the index of a fragment that it
/// touches, and its normal.
///
/// Candidates are the lines of fragments picked in proportion to length, since a short one would
/// only trim off a corner. So would every edge of a convex chain, so chords between two fragments
/// are candidates too. Each is scored on a sample.
fn choose(fragments: &[Fragment], along: impl Fn(u32) -> DVec3, rng: &mut Pcg32) -> (usize, DVec3) {
    let length = |fragment: &Fragment| (fragment.ends[0] - fragment.ends[1]).abs().element_sum();
    let candidates = fragments.len().ilog2().max(1);
    let stride = fragments.iter().map(length).sum::<f64>() / f64::from(candidates);
    let mut left = stride * f64::from(rng.next_u32()) / f64::from(u32::MAX);
    let picked = (0..fragments.len()).filter(|&at| {
        left -= length(&fragments[at]);
        let is_reached = left < 0.0;
        if is_reached {
            left = left % stride + stride;
        }
        is_reached
    });
    let sample = fragments.iter().step_by(fragments.len().div_ceil(8 * candidates as usize));
    let sides = |normal: DVec3| {
        sample.clone().map(|it| it.heights(normal)).fold(
            [0, 0],
            |[behind, in_front], [from, to]| {
                [behind + u32::from(from.min(to) < 0.0), in_front + u32::from(from.max(to) > 0.0)]
            },
        )
    };
    let mut best = (u32::MAX, 0, along(fragments[0].edge));
    for at in picked {
        let mut offer = |normal: DVec3, least: u32| {
            let [behind, in_front] = sides(normal);
            let cost = behind.max(in_front) + 2 * (behind + in_front);
            if cost < best.0 && behind.min(in_front) >= least {
                best = (cost, at, normal);
            }
        };
        offer(along(fragments[at].edge), 0);
        if fragments.len() > 16 {
            // A chord has no triangle beside it to be a leaf, so it must leave fragments on both
            // sides.
            let other = fragments[rng.next_u32() as usize % fragments.len()];
            offer(normal([fragments[at].ends[0], other.ends[0]]), 2);
        }
    }
    (best.1, best.2)
}

/// The tree, whose root is the first cut.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    cuts: Vec<PartitionNode>,
    /// For each cut, a point of its edge that is in the cells on both sides.
    middles: Vec<DVec3>,
}

impl Partition {
    /// The partition of a closed `mesh`, given the ray of each vertex.
    pub fn new(mesh: &TriangleMesh, ray: impl Fn(u32) -> DVec3) -> Result<Self, OutOfMemory> {
        let mut rng = Pcg32::seed_from_u64(0);
        let ends = |edge: u32| [edge, next(edge)].map(|edge| ray(mesh.origin(edge)));
        // Each edge is listed in both directions, so twice as many are skipped.
        let mut fragments = memory::with_capacity(mesh.twins.len() / SPARSENESS)?;
        for first in (0..mesh.twins.len()).step_by(2 * SPARSENESS) {
            let edge = (first
                + rng.next_u32() as usize % (2 * SPARSENESS).min(mesh.twins.len() - first))
                as u32;
            fragments.try_push(Fragment { ends: ends(edge), edge })?;
        }

        let (mut cuts, mut middles, mut in_front) =
            (Vec::<PartitionNode>::new(), Vec::new(), Vec::new());
        // A stack of the cells still to be cut: where their fragments start, and the branch that
        // leads to each.
        let (mut cell, mut cells) = (Some((0, None::<(usize, usize)>)), Vec::new());
        while let Some((start, branch)) = cell {
            let (chosen, normal) = choose(&fragments[start..], |edge| normal(ends(edge)), &mut rng);
            let Fragment { edge, ends: [from, to] } = fragments.swap_remove(start + chosen);
            middles.try_push(from.midpoint(to))?;
            if let Some((cut, side)) = branch {
                cuts[cut].branches[side] = CUT | cuts.len() as u32;
            }
            let mut middle = start;
            for at in start..fragments.len() {
                let [behind, front] = fragments[at].split(normal);
                if let Some(behind) = behind {
                    fragments[middle] = behind;
                    middle += 1;
                }
                front.map_or(Ok(()), |front| in_front.try_push(front))?;
            }
            fragments.truncate(middle);
            fragments.try_extend(in_front.drain(..))?;
            for (side, range) in [start..middle, middle..fragments.len()].into_iter().enumerate() {
                if !range.is_empty() {
                    cells.try_push((range.start, Some((cuts.len(), side))))?;
                }
            }
            cuts.try_push(PartitionNode {
                normal,
                branches: [mesh.twins[edge as usize] / 3, edge / 3],
            })?;
            cell = cells.pop();
        }
        Ok(Self { cuts, middles })
    }

    /// Sets each of `triangles` to the one that holds its target, or to one near it.
    #[inline]
    pub fn near(
        &self,
        mesh: &TriangleMesh,
        ray: impl Fn(u32) -> DVec3,
        targets: &[DVec3; LANES],
        triangles: &mut [u32],
    ) {
        triangles.fill(CUT);
        let (mut any, mut last_cuts) = (CUT, [0; LANES]);
        // The searches advance together, so that their cache misses overlap.
        while any & CUT != 0 {
            any = 0;
            for ((branch, last), &target) in triangles.iter_mut().zip(&mut last_cuts).zip(targets) {
                *last = select_unpredictable(*branch & CUT != 0, *branch & !CUT, *last);
                let cut = &self.cuts[*last as usize];
                *branch = cut.branches[usize::from(cut.normal.dot(target) > 0.0)];
                any |= *branch;
            }
        }
        for ((triangle, last), &target) in triangles.iter_mut().zip(last_cuts).zip(targets) {
            *triangle = walk_straight(mesh, &ray, *triangle, [self.middles[last as usize], target]);
        }
    }
}

/// Walks along a segment that starts in `triangle`, to its end. Unlike a visibility walk, this
/// cannot leave the cell and go round a whole fan.
#[inline]
fn walk_straight(
    mesh: &TriangleMesh,
    ray: impl Fn(u32) -> DVec3,
    mut triangle: u32,
    segment: [DVec3; 2],
) -> u32 {
    let rightwards = normal(segment);
    // The steps are bounded, since rounding could lead the walk round in a circle.
    for _ in 0..64 * SPARSENESS {
        let corners = mesh.vertices(triangle).map(&ray);
        let [a, b, c] = corners.map(|corner| rightwards.dot(corner) > 0.0);
        let exit = usize::from(!b & c) + 2 * usize::from(!c & a);
        if normal([corners[exit], corners[(exit + 1) % 3]]).dot(segment[1]) >= 0.0 {
            break;
        }
        triangle = mesh.twins[3 * triangle as usize + exit] / 3;
    }
    triangle
}
