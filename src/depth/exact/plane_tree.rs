//! A second index of the triangles: a binary space partition by the scene's own planes, which cuts
//! nothing. Triangles that lie across a plane, or in it, get subtrees of their own.
//!
//! It tells apart what boxes cannot, which makes the benchmark row "overlapping in one plane" over 20
//! times as fast. Invariant: each triangle that is not placed is in exactly one leaf.
//!
//! After Fuchs, Kedem and Naylor, "On visible surface generation by a priori tree structures" (1980).

use std::ops::Range;

use glam::DVec3;

use super::extent::Extent;
use super::frustum::edge_planes;
use super::numbers::scattered;
use super::polygon::{PlaneSides, ThickPlane};
use super::progress::Id;
use super::scene::Scene;
use crate::base::memory::{self, Grow, OutOfMemory};

const LEAF_SIZE: usize = 24;
/// A node's children, by where they are. A search visits them in this order: nearest first.
const FRONT: usize = 0;
const ACROSS: usize = 1;
const WITHIN: usize = 2;
const BACK: usize = 3;
/// No node has the root for a child.
const NO_CHILD: u32 = 0;

/// The plane of a node: that of a triangle, or one through the eye and an edge.
#[derive(Clone, Copy)]
struct Divider {
    /// It has no slack, since it may come from a triangle far larger than those it divides.
    plane: ThickPlane,
    /// Whether the eye is in the plane. If not, it is in front.
    through_eye: bool,
}

struct PlaneNode {
    extent: Extent,
    parent: u32,
    /// None for a leaf.
    divider: Option<Divider>,
    children: [u32; 4],
    /// Its part of `triangles`. A leaf's shrinks as they are placed.
    members: Range<usize>,
    /// Whether its triangles are known to share a plane.
    is_flat: bool,
}

pub struct PlaneTree {
    nodes: Vec<PlaneNode>,
    triangles: Vec<Id>,
    /// A search's stack of nodes, which has room for them all.
    to_visit: Vec<u32>,
}

impl Divider {
    /// The sides that `id` is on. A line or dot in or beside the plane counts as on both, since it
    /// may lie on faces of either.
    fn sides(&self, scene: &Scene, id: Id) -> PlaneSides {
        if !scene.is_line(id) {
            return self.plane.sides(&scene.corners(id));
        }
        let sides = self.widened(scene).sides(&scene.ends(id));
        if sides == PlaneSides::default() { PlaneSides { front: true, back: true } } else { sides }
    }

    /// The plane with a band that holds whatever can lie on a polygon in it.
    fn widened(&self, scene: &Scene) -> ThickPlane {
        let slack = scene.screen.contact_distance * self.plane.normal.abs().element_sum();
        ThickPlane { slack, ..self.plane }
    }

    /// Which children may hold something that must be painted after `id`.
    fn children_to_visit(&self, scene: &Scene, id: Id) -> [bool; 4] {
        let PlaneSides { front, mut back } = self.sides(scene, id);
        if scene.screen.has_contacts() && !self.through_eye {
            let plane = self.widened(scene);
            back |= scene.corners(id).iter().any(|&corner| !plane.sides(&[corner]).front);
        }
        [front || !self.through_eye, true, back, back]
    }

    /// The child that `triangle` belongs in.
    fn class(&self, scene: &Scene, triangle: Id) -> usize {
        match self.sides(scene, triangle) {
            PlaneSides { front: true, back: true } => ACROSS,
            PlaneSides { back: true, .. } => BACK,
            PlaneSides { front, .. } if front || self.through_eye => FRONT,
            _ => WITHIN,
        }
    }

    /// The share of the ordered pairs in `sample` for which this plane rules out occlusion.
    fn merit(&self, scene: &Scene, sample: &[Id]) -> f64 {
        let mut counts = [0u32; 4];
        for &triangle in sample {
            counts[self.class(scene, triangle)] += 1;
        }
        let [front, _, within, back] = counts.map(|count| f64::from(count) / sample.len() as f64);
        if self.through_eye { 2.0 * front * back } else { (front + within) * (within + back) }
    }

    /// The best of the planes that a few of the `node`'s triangles suggest, if any is of use.
    fn choose(scene: &Scene, node: &PlaneNode, members: &[Id]) -> Option<Self> {
        const USELESS: f64 = 0.06;
        const GOOD: f64 = 0.3;
        let pick = |sample: usize| members[scattered(sample, members.len())];
        let sample: [Id; LEAF_SIZE] = std::array::from_fn(pick);
        let sources = (LEAF_SIZE..).map(pick).take(members.len().ilog2() as usize - 1);
        let eye = scene.screen.eye;
        let mut best = (None, USELESS);
        let mut is_good = |plane: ThickPlane, through_eye: bool| {
            let divider = Self { plane: ThickPlane { slack: 0.0, ..plane }, through_eye };
            let merit = divider.merit(scene, &sample);
            if merit > best.1 && plane.normal != DVec3::ZERO {
                best = (Some(divider), merit);
            }
            best.1 > GOOD
        };
        // Planes through the eye come first: a search skips one side of them whichever side it is on.
        let by_edge = sources.clone().any(|source| {
            edge_planes(&scene.corners(source), &scene.plane(source), eye)
                .any(|edge| is_good(edge, true))
        });
        if !by_edge && !node.is_flat {
            // The largest face goes first, since rounding tilts its plane least.
            let size = |&id: &Id| scene.plane(id).normal.length_squared().to_bits();
            let faces = members.iter().copied().max_by_key(size).into_iter().chain(sources);
            faces.map(|source| scene.plane(source).facing(eye)).any(|face| is_good(face, false));
        }
        best.0
    }
}

impl PlaneTree {
    /// The tree of the triangles that are not placed yet, of which there must be some.
    pub fn new(scene: &Scene) -> Result<Self, OutOfMemory> {
        let mut triangles = memory::with_capacity(scene.triangle_count())?;
        triangles.extend((0..scene.triangle_count() as Id).filter(|&id| !scene.is_placed(id)));
        let mut classed = memory::with_capacity(triangles.len())?;
        let mut tree = Self { nodes: Vec::new(), triangles, to_visit: Vec::new() };
        tree.add(scene, 0, 0..tree.triangles.len(), false)?;
        // Depth first, so that a subtree's triangles stay in the cache.
        tree.to_visit.try_push(0)?;
        while let Some(at) = tree.to_visit.pop() {
            let first_child = tree.nodes.len() as u32;
            tree.divide(scene, at as usize, &mut classed)?;
            tree.to_visit.try_extend(first_child..tree.nodes.len() as u32)?;
        }
        tree.to_visit = memory::with_capacity(tree.nodes.len())?;
        Ok(tree)
    }

    fn add(
        &mut self,
        scene: &Scene,
        parent: u32,
        members: Range<usize>,
        is_flat: bool,
    ) -> Result<u32, OutOfMemory> {
        let extents = self.triangles[members.clone()].iter().map(|&id| *scene.extent(id));
        let Some(extent) = extents.reduce(Extent::union) else { return Ok(NO_CHILD) };
        let children = [NO_CHILD; 4];
        self.nodes.try_push(PlaneNode {
            extent,
            parent,
            divider: None,
            children,
            members,
            is_flat,
        })?;
        Ok(self.nodes.len() as u32 - 1)
    }

    fn divide(
        &mut self,
        scene: &Scene,
        at: usize,
        classed: &mut Vec<(u8, Id)>,
    ) -> Result<(), OutOfMemory> {
        let node = &self.nodes[at];
        let (mut start, is_flat) = (node.members.start, node.is_flat);
        let members = &mut self.triangles[node.members.clone()];
        if members.len() <= LEAF_SIZE {
            return Ok(());
        }
        // A chosen divider splits the sample or marks a child as flat, so this cannot go on for ever.
        let Some(divider) = Divider::choose(scene, node, members) else { return Ok(()) };
        classed.clear();
        classed.extend(members.iter().map(|&id| (divider.class(scene, id) as u8, id)));
        self.nodes[at].divider = Some(divider);
        for class in [FRONT, ACROSS, WITHIN, BACK] {
            let mut end = start;
            for &(_, id) in classed.iter().filter(|member| usize::from(member.0) == class) {
                self.triangles[end] = id;
                end += 1;
            }
            self.nodes[at].children[class] =
                self.add(scene, at as u32, start..end, is_flat || class == WITHIN)?;
            start = end;
        }
        Ok(())
    }

    /// Lists the other triangles that may hide `id`. Returns how many, and the steps taken.
    pub fn search(&mut self, scene: &Scene, id: Id, found: &mut [Id]) -> (usize, usize) {
        const DIVIDER_STEPS: usize = 8;
        let (extent, own) = (scene.extent(id), scene.triangle(id));
        let (mut count, mut steps) = (0, 0);
        self.to_visit.push(0);
        while let Some(at) = self.to_visit.pop() {
            let node = &mut self.nodes[at as usize];
            steps += 1;
            if !node.extent.may_occlude(extent) {
                continue;
            }
            if let Some(divider) = &node.divider {
                let wanted = divider.children_to_visit(scene, id);
                let children = node.children.iter().zip(wanted).rev();
                self.to_visit.extend(
                    children
                        .filter(|&(&child, wanted)| wanted && child != NO_CHILD)
                        .map(|(child, _)| child),
                );
                steps += DIVIDER_STEPS;
                continue;
            }
            let mut kept = node.members.start;
            for member in node.members.clone() {
                let other = self.triangles[member];
                let is_left = !scene.is_placed(other);
                (self.triangles[kept], found[count]) = (other, other);
                kept += usize::from(is_left);
                count +=
                    usize::from(is_left & (other != own) & scene.extent(other).may_occlude(extent));
            }
            steps += node.members.len();
            node.members.end = kept;
            if node.members.is_empty() {
                self.detach(at);
            }
        }
        (count, steps)
    }

    /// Removes an empty leaf, and the nodes above it that are left with no child.
    fn detach(&mut self, mut at: u32) {
        while at != 0 {
            let parent = self.nodes[at as usize].parent;
            let children = &mut self.nodes[parent as usize].children;
            *children = children.map(|child| if child == at { NO_CHILD } else { child });
            if *children != [NO_CHILD; 4] {
                return;
            }
            at = parent;
        }
    }
}
