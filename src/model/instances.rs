//! Every place where the parts of a hierarchy are drawn: counted first, and then walked.
//!
//! All transforms here are in the root's unit, so they compose as they are.

use std::ops::Range;

use glam::DAffine3;

use super::lookahead::{AHEAD, fetch, fetch_object, geometries};
use super::survey::{ROOT, Survey, Surveyed, number, places};
use super::{Contents, Error, Model, Part};
use crate::memory::{self, Grow};

/// The most corners, and the most edges, that a result may have.
const LIMIT: u32 = i32::MAX as u32;

/// What a walk finds under a node, counting each instance. Sums stop at the largest `u32`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    corners: u32,
    stops: u32,
}

impl Tally {
    /// How many steps of a walk this is.
    fn length(self) -> u64 {
        u64::from(self.corners) + u64::from(self.stops)
    }
}

#[derive(Default)]
struct Facts {
    pieces: Range<u32>,
    own: Tally,
    total: Tally,
    /// How many of the root's units one of its own is.
    scale: f64,
}

/// One instance of a node.
pub(super) enum Instance<'a> {
    /// The places of its own pieces, and the transform from its coordinates to the root's.
    Pieces(Range<usize>, DAffine3),
    /// A node that the walk does not enter, and the transform of an edge from the root to it.
    Stop(&'a Model, DAffine3),
}

/// A hierarchy cut down to what is drawn, with a piece `P` in place of each part.
pub(super) struct Instances<P> {
    nodes: Survey<Facts>,
    models: Vec<Model>,
    /// The transform of each edge.
    transforms: Vec<DAffine3>,
    pub pieces: Vec<P>,
}

/// What a walk does at a node.
pub(super) enum Passage {
    Enter,
    Stop,
    Ignore,
}

impl<P> Instances<P> {
    /// Takes stock of the hierarchy under `root`, and refuses one with too many instances.
    ///
    /// `piece_of` sees each part that has corners once.
    pub fn count(
        root: &Model,
        passage: impl Fn(&Model) -> Passage,
        mut piece_of: impl FnMut(&Part) -> Result<Option<P>, Error>,
    ) -> Result<Self, Error> {
        let (mut transforms, mut pieces) = (Vec::new(), Vec::new());
        let prefetch =
            |later: &Contents| geometries(later).for_each(|geometry| fetch_object(&geometry.0));
        let (nodes, models) = Survey::of(root, prefetch, |model, contents| {
            let mut facts = Facts { scale: model.unit() / root.unit(), ..Facts::default() };
            match passage(model) {
                Passage::Enter => {}
                Passage::Stop => {
                    facts.own.stops = 1;
                    return Ok((facts, false));
                }
                Passage::Ignore => return Ok((facts, false)),
            }
            let start = number(pieces.len())?;
            for part in contents.parts().iter().filter(|part| !part.is_empty()) {
                let corners = u32::try_from(part.batch.corners()).unwrap_or(u32::MAX);
                if corners > 0
                    && let Some(piece) = piece_of(part)?
                {
                    pieces.try_push(piece)?;
                    facts.own.corners = facts.own.corners.saturating_add(corners);
                }
            }
            facts.pieces = start..number(pieces.len())?;
            transforms.try_reserve(contents.children().len())?;
            transforms.extend(contents.children().iter().map(|edge| DAffine3 {
                translation: edge.transform.translation * facts.scale,
                ..edge.transform
            }));
            Ok((facts, true))
        })?;
        let mut instances = Self { nodes, models, transforms, pieces };
        for at in (0..instances.nodes.top_down.len()).rev() {
            instances.tally(instances.nodes.top_down[at]);
        }
        match instances.nodes[ROOT].facts.total {
            Tally { corners, .. } if corners > LIMIT => Err(Error::TooMany("corners")),
            Tally { stops, .. } if stops > LIMIT => Err(Error::TooMany("edges")),
            _ => Ok(instances),
        }
    }

    /// Sums up `node`, whose children have been. So that a walk takes time only for what it finds,
    /// this drops edges that lead to nothing, and leads the rest past nodes that only hand on.
    #[inline]
    fn tally(&mut self, node: u32) {
        let (nodes, transforms) = (&mut self.nodes, &mut self.transforms);
        let edges = nodes[node].edges.clone();
        let (mut total, mut end) = (nodes[node].facts.own, edges.start);
        for edge in places(&edges) {
            let mut target = nodes.targets[edge];
            let child = &nodes[target];
            let below = child.facts.total;
            if below == Tally::default() {
                continue;
            }
            if child.facts.own == Tally::default() && child.edges.len() == 1 {
                let onward = child.edges.start as usize;
                target = nodes.targets[onward];
                transforms[end as usize] = transforms[edge] * transforms[onward];
            } else if edge != end as usize {
                transforms[end as usize] = transforms[edge];
            }
            nodes.targets[end as usize] = target;
            end += 1;
            total.corners = total.corners.saturating_add(below.corners);
            total.stops = total.stops.saturating_add(below.stops);
        }
        (nodes[node].edges.end, nodes[node].facts.total) = (end, total);
    }

    /// How many corners all instances have.
    pub fn corners(&self) -> usize {
        self.nodes[ROOT].facts.total.corners as usize
    }

    /// How many instances of stops there are.
    pub fn stops(&self) -> usize {
        self.nodes[ROOT].facts.total.stops as usize
    }

    /// The steps of the whole walk: one for each corner and each stop.
    pub fn steps(&self) -> Range<u64> {
        0..self.nodes[ROOT].facts.total.length()
    }

    /// Calls `visit` with each piece and its number of instances.
    pub fn for_each_piece(
        &mut self,
        mut visit: impl FnMut(&mut P, u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut counts = memory::filled(0, self.nodes.nodes.len())?;
        counts[ROOT as usize] = 1;
        for &node in &self.nodes.top_down {
            let count = counts[node as usize];
            self.nodes.children(node).iter().for_each(|&child| counts[child as usize] += count);
            for piece in &mut self.pieces[places(&self.nodes[node].facts.pieces)] {
                visit(piece, count)?;
            }
        }
        Ok(())
    }

    /// Shows `visit` the pieces in the order of their first instances, for as long as it asks for more.
    pub fn first_instances(&self, mut visit: impl FnMut(&P) -> bool) -> Result<(), Error> {
        let (mut is_seen, mut unseen) =
            (memory::filled(false, self.nodes.nodes.len())?, Vec::new());
        let mut next = Some(ROOT);
        while let Some(node) = next {
            if !std::mem::replace(&mut is_seen[node as usize], true) {
                if !self.pieces[places(&self.nodes[node].facts.pieces)].iter().all(&mut visit) {
                    break;
                }
                unseen.try_reserve(self.nodes[node].edges.len())?;
                unseen.extend(self.nodes.children(node).iter().rev());
            }
            next = unseen.pop();
        }
        Ok(())
    }

    /// Visits the instances that start within `steps`: depth first, each before its children.
    #[inline(always)]
    pub fn walk(
        &self,
        steps: Range<u64>,
        mut visit: impl FnMut(Instance) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut path: Vec<(Range<u32>, DAffine3)> = Vec::new();
        let (mut node, mut world, mut step) = (ROOT, DAffine3::IDENTITY, 0);
        while step < steps.end {
            let Surveyed { edges, facts: Facts { pieces, own, scale, .. }, .. } = &self.nodes[node];
            if step >= steps.start && own.length() > 0 {
                let scaled = DAffine3 { matrix3: world.matrix3 * *scale, ..world };
                visit(match own.stops {
                    0 => Instance::Pieces(places(pieces), finite(scaled)?),
                    _ => Instance::Stop(&self.models[node as usize], finite(world)?),
                })?;
            }
            step += own.length();
            if !edges.is_empty() {
                path.try_push((edges.clone(), world))?;
            }
            (node, world) = loop {
                let Some((edges, parent)) = path.last_mut() else { return Ok(()) };
                let Some(edge) = edges.next() else {
                    path.pop();
                    continue;
                };
                if let Some(later) = self.transforms.get(edge as usize + AHEAD) {
                    fetch(later);
                    fetch(&self.nodes[self.nodes.targets[edge as usize + AHEAD]]);
                }
                let child = self.nodes.targets[edge as usize];
                let length = self.nodes[child].facts.total.length();
                if step + length > steps.start {
                    break (child, *parent * self.transforms[edge as usize]);
                }
                step += length;
            };
        }
        Ok(())
    }
}

#[inline(always)]
fn finite(transform: DAffine3) -> Result<DAffine3, Error> {
    if transform.is_finite() { Ok(transform) } else { Err(Error::TransformOverflow) }
}
