//! A tree of planes taken from the scene itself, which cuts nothing: triangles that lie across a
//! plane, or in it, get subtrees of their own.
//!
//! It tells apart what boxes cannot: the blades of a fan, long slivers, stacks of sheets, and
//! overlapping triangles in one plane.

use std::ops::Range;

use glam::DVec3;

use super::frustum::edge_planes;
use super::polygon::{Plane, Sides};
use super::scene::{Id, Scene};
use super::screen::{Extent, scattered};
use crate::base::memory::{self, Grow, OutOfMemory};

const LEAF_SIZE: usize = 24;
/// A node's children, by where they are. A search visits them in this order: nearest first.
const FRONT: usize = 0;
const ACROSS: usize = 1;
const WITHIN: usize = 2;
const BACK: usize = 3;
/// No node has the root for a child.
const NO_CHILD: u32 = 0;

#[derive(Clone, Copy)]
struct Divider {
    /// It has no slack, since it may come from a triangle far larger than those it divides.
    plane: Plane,
    /// If not, the eye is in front.
    through_eye: bool,
}

struct Node {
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

pub struct Partition {
    nodes: Vec<Node>,
    triangles: Vec<Id>,
    /// Has room for all the nodes.
    to_visit: Vec<u32>,
}

impl Divider {
    fn class(&self, scene: &Scene, triangle: Id) -> usize {
        match self.plane.sides(&scene.outlines[triangle as usize].corners()) {
            Sides { front: true, back: true } => ACROSS,
            Sides { back: true, .. } => BACK,
            Sides { front, .. } if front || self.through_eye => FRONT,
            _ => WITHIN,
        }
    }

    /// The share of the ordered pairs in `sample` in which it shows that one cannot hide the other.
    fn merit(&self, scene: &Scene, sample: &[Id]) -> f64 {
        let mut counts = [0u32; 4];
        for &triangle in sample {
            counts[self.class(scene, triangle)] += 1;
        }
        let [front, _, within, back] = counts.map(|count| f64::from(count) / sample.len() as f64);
        if self.through_eye { 2.0 * front * back } else { (front + within) * (within + back) }
    }

    /// The best of the planes that a few of the `node`'s triangles suggest, if any is of use.
    fn choose(scene: &Scene, node: &Node, members: &[Id]) -> Option<Self> {
        const USELESS: f64 = 0.06;
        const GOOD: f64 = 0.3;
        let pick = |sample: usize| members[scattered(sample, members.len())];
        let sample: [Id; LEAF_SIZE] = std::array::from_fn(pick);
        let sources = (LEAF_SIZE..).map(pick).take(members.len().ilog2() as usize - 1);
        let eye = scene.screen.eye;
        let mut best = (None, USELESS);
        let mut is_good = |plane: Plane, through_eye: bool| {
            let divider = Self { plane: Plane { slack: 0.0, ..plane }, through_eye };
            let merit = divider.merit(scene, &sample);
            if merit > best.1 && plane.normal != DVec3::ZERO {
                best = (Some(divider), merit);
            }
            best.1 > GOOD
        };
        // Planes through the eye come first, because they also serve triangles from elsewhere.
        let by_edge = sources.clone().any(|source| {
            edge_planes(&scene.corners(source), &scene.plane(source), eye)
                .any(|edge| is_good(edge, true))
        });
        if !by_edge && !node.is_flat {
            sources.map(|source| scene.plane(source).facing(eye)).any(|face| is_good(face, false));
        }
        best.0
    }
}

impl Partition {
    /// The partition of the triangles that are not placed yet, of which there must be some.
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
        self.nodes.try_push(Node { extent, parent, divider: None, children, members, is_flat })?;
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
        // A divider of merit splits the sample, or finds it flat, so the division comes to an end.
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
        let (corners, extent, own) = (scene.corners(id), scene.extent(id), scene.triangle(id));
        let (mut count, mut steps) = (0, 0);
        self.to_visit.push(0);
        while let Some(at) = self.to_visit.pop() {
            let node = &mut self.nodes[at as usize];
            steps += 1;
            if !node.extent.may_hide(extent) {
                continue;
            }
            if let Some(divider) = &node.divider {
                let Sides { front, back } = divider.plane.sides(&corners);
                let wanted = [front || !divider.through_eye, true, back, back];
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
                    usize::from(is_left & (other != own) & scene.extent(other).may_hide(extent));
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
