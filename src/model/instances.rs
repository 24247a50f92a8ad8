//! Counts and walks the instances of a hierarchy: each path from the root to a node is one
//! instance.
//!
//! Sharing can make exponentially many instances, so they are counted without being listed. The
//! hierarchy is cut at each node that has several parents or lies too deep to recurse to. Each tree
//! that this leaves is an *assembly*: a flat list of what it draws and of the assemblies that it
//! holds. Counting takes time linear in the hierarchy, and a walk takes time linear in what it
//! finds.
//!
//! Invariant: all transforms here are in the root's unit, so they compose by plain multiplication.
//! The hierarchy is only read.

use std::ops::Range;

use glam::DAffine3;
use smallvec::{SmallVec, smallvec};

use super::lists::{index_u32, usize_range};
use super::node_graph::{MAX_RECURSION, NodeGraph, ROOT};
use super::prefetch::{fetch_first_children, fetch_later_children};
use super::{Error, Model, Part};
use crate::base::memory::{self, Grow};

/// The most corners, and the most edges, that a result may have.
const LIMIT: u32 = i32::MAX as u32;

/// What a walk finds in an assembly, counting each instance. Sums stop at the largest `u32`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Counts {
    corners: u32,
    stops: u32,
}

impl Counts {
    /// How many steps of a walk this is: one for each corner and each stop.
    #[inline]
    fn length(self) -> u64 {
        u64::from(self.corners) + u64::from(self.stops)
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.corners = self.corners.saturating_add(other.corners);
        self.stops = self.stops.saturating_add(other.stops);
    }
}

#[derive(Clone)]
enum AssemblyItem {
    /// The pieces of one node, as a range of [`Instances::pieces`].
    Pieces {
        pieces: Range<u32>,
        corners: u32,
    },
    /// A node that is not entered, as an index into [`Instances::stops`].
    Stop(u32),
    Assembly(u32),
}

struct Assembly {
    items: Range<u32>,
    /// The pieces of its own items, not those of the assemblies that it holds.
    pieces: Range<u32>,
    total: Counts,
}

/// One instance of a node.
pub(super) enum Instance<'a> {
    /// Its own pieces, as a range of [`Instances::pieces`].
    Pieces(Range<usize>),
    /// A node that the walk does not enter.
    Stop(&'a Model),
}

/// What a hierarchy draws. Each part that draws anything is stored as a *piece* of the caller's
/// type `P`.
pub(super) struct Instances<P> {
    assemblies: SmallVec<[Assembly; 1]>,
    /// The assemblies in topological order: each before all that it holds.
    top_down: SmallVec<[u32; 4]>,
    items: Vec<AssemblyItem>,
    /// The transform of each item, relative to its assembly.
    transforms: Vec<DAffine3>,
    stops: Vec<Model>,
    /// Each piece once, however many instances it has.
    pub pieces: Vec<P>,
}

/// What a walk does at a node.
pub(super) enum Descent {
    /// Takes its parts, and goes on to its children.
    Enter,
    /// Reports the node itself, as a *stop*, and does not go below it.
    Stop,
    /// Leaves out the node and all below it.
    Ignore,
}

/// Lists the items of one assembly after another.
struct AssemblyLister<P, Choose, MakePiece> {
    instances: Instances<P>,
    root_unit: f64,
    descent: Choose,
    piece_of: MakePiece,
    /// The counts of the assembly being listed, without those of the assemblies that it holds.
    own: Counts,
}

impl<P, Choose, MakePiece> AssemblyLister<P, Choose, MakePiece>
where
    Choose: Fn(&Model) -> Descent,
    MakePiece: FnMut(&Part) -> Result<Option<P>, Error>,
{
    fn list_assembly(&mut self, top: &Model, graph: &mut NodeGraph) -> Result<(), Error> {
        let (items, pieces) = (self.instances.items.len(), self.instances.pieces.len());
        if matches!((self.descent)(top), Descent::Enter) {
            self.list_node(top, &DAffine3::IDENTITY, 0, graph)?;
        }
        let instances = &mut self.instances;
        instances.assemblies.try_reserve(1)?;
        instances.assemblies.push(Assembly {
            items: index_u32(items)?..index_u32(instances.items.len())?,
            pieces: index_u32(pieces)?..index_u32(instances.pieces.len())?,
            total: std::mem::take(&mut self.own),
        });
        Ok(())
    }

    fn list_node(
        &mut self,
        model: &Model,
        transform: &DAffine3,
        depth: usize,
        graph: &mut NodeGraph,
    ) -> Result<(), Error> {
        let (contents, scale) = (model.read(), model.unit() / self.root_unit);
        let edges = contents.children();
        fetch_first_children(edges);
        self.list_parts(
            contents.parts(),
            DAffine3 { matrix3: transform.matrix3 * scale, ..*transform },
        )?;
        for (at, edge) in edges.iter().enumerate() {
            fetch_later_children(edges, at);
            let translation = edge.transform.translation * scale;
            let (child, transform) =
                (&edge.child, *transform * DAffine3 { translation, ..edge.transform });
            match (self.descent)(child) {
                Descent::Enter if child.level().parents() > 1 || depth == MAX_RECURSION => {
                    self.push(AssemblyItem::Assembly(graph.reach(child)?), transform)?;
                }
                Descent::Enter => self.list_node(child, &transform, depth + 1, graph)?,
                Descent::Stop => {
                    self.push(
                        AssemblyItem::Stop(index_u32(self.instances.stops.len())?),
                        transform,
                    )?;
                    self.instances.stops.try_push(child.clone())?;
                    self.own.add(Counts { corners: 0, stops: 1 });
                }
                Descent::Ignore => {}
            }
        }
        Ok(())
    }

    fn list_parts(&mut self, parts: &[Part], transform: DAffine3) -> Result<(), Error> {
        let pieces = &mut self.instances.pieces;
        let (start, mut corners) = (index_u32(pieces.len())?, 0u32);
        for part in parts {
            let own = u32::try_from(part.batch.corners()).unwrap_or(u32::MAX);
            if own > 0
                && !part.is_empty()
                && let Some(piece) = (self.piece_of)(part)?
            {
                pieces.try_push(piece)?;
                corners = corners.saturating_add(own);
            }
        }
        if corners > 0 {
            let pieces = start..index_u32(pieces.len())?;
            self.push(AssemblyItem::Pieces { pieces, corners }, transform)?;
            self.own.add(Counts { corners, stops: 0 });
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, item: AssemblyItem, transform: DAffine3) -> Result<(), Error> {
        self.instances.items.try_push(item)?;
        Ok(self.instances.transforms.try_push(transform)?)
    }
}

impl<P> Instances<P> {
    /// Lists and counts what is under `root`. Fails if there are too many corners or stops.
    ///
    /// `descent` says which nodes to enter. `piece_of` is called once for each part that has
    /// corners.
    pub fn count(
        root: &Model,
        descent: impl Fn(&Model) -> Descent,
        piece_of: impl FnMut(&Part) -> Result<Option<P>, Error>,
    ) -> Result<Self, Error> {
        let (assemblies, top_down, items, transforms, stops, pieces) = Default::default();
        let instances = Self { assemblies, top_down, items, transforms, stops, pieces };
        let (root_unit, own) = (root.unit(), Counts::default());
        let mut lister = AssemblyLister { instances, root_unit, descent, piece_of, own };
        let graph = NodeGraph::of(root, |top, graph| lister.list_assembly(top, graph))?;
        let (mut instances, top_down) = (lister.instances, graph.top_down()?);
        if top_down.len() > 1 {
            top_down.iter().rev().for_each(|&assembly| instances.sum_counts(assembly as usize));
        }
        instances.top_down = top_down;
        match instances.whole().total {
            Counts { corners, .. } if corners > LIMIT => Err(Error::TooMany("corners")),
            Counts { stops, .. } if stops > LIMIT => Err(Error::TooMany("edges")),
            _ => Ok(instances),
        }
    }

    /// One assembly with nothing in it, to [`push`](Self::push) to.
    pub fn empty() -> Self {
        let whole = Assembly { items: 0..0, pieces: 0..0, total: Counts::default() };
        let (items, transforms, stops, pieces) = Default::default();
        let (assemblies, top_down) = (smallvec![whole], smallvec![ROOT]);
        Self { assemblies, top_down, items, transforms, stops, pieces }
    }

    /// Appends one instance of a `piece` with this many `corners`. There must be only one assembly.
    pub fn push(&mut self, corners: u32, piece: P, transform: DAffine3) -> Result<(), Error> {
        let end = index_u32(self.pieces.len() + 1)?;
        self.pieces.try_push(piece)?;
        self.items.try_push(AssemblyItem::Pieces { pieces: end - 1..end, corners })?;
        self.transforms.try_push(transform)?;
        let whole = &mut self.assemblies[ROOT as usize];
        (whole.items.end, whole.pieces.end) = (end, end);
        whole.total.add(Counts { corners, stops: 0 });
        Ok(())
    }

    /// Adds to an assembly's total those of the assemblies that it holds, which must be complete.
    ///
    /// So that a walk takes time only for what it finds, this also drops held assemblies that are
    /// empty, and bypasses those that hold nothing but one other.
    fn sum_counts(&mut self, assembly: usize) {
        let Self { assemblies, items, transforms, .. } = self;
        let own = usize_range(&assemblies[assembly].items);
        let (mut total, mut end) = (assemblies[assembly].total, own.start);
        for at in own {
            if let AssemblyItem::Assembly(inner) = items[at] {
                let inner = &assemblies[inner as usize];
                if inner.total == Counts::default() {
                    continue;
                }
                total.add(inner.total);
                if let [AssemblyItem::Assembly(onward)] = items[usize_range(&inner.items)] {
                    items[at] = AssemblyItem::Assembly(onward);
                    transforms[at] = transforms[at] * transforms[inner.items.start as usize];
                }
            }
            if end != at {
                (items[end], transforms[end]) = (items[at].clone(), transforms[at]);
            }
            end += 1;
        }
        (assemblies[assembly].items.end, assemblies[assembly].total) = (end as u32, total);
    }

    fn whole(&self) -> &Assembly {
        &self.assemblies[ROOT as usize]
    }

    /// How many corners all instances have.
    pub fn corners(&self) -> usize {
        self.whole().total.corners as usize
    }

    /// How many instances of stops there are.
    pub fn stops(&self) -> usize {
        self.whole().total.stops as usize
    }

    /// The steps of the whole walk: one for each corner and each stop.
    pub fn steps(&self) -> Range<u64> {
        0..self.whole().total.length()
    }

    /// Calls `visit` with each piece and its number of instances.
    pub fn for_each_piece(
        &mut self,
        mut visit: impl FnMut(&mut P, u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut counts = memory::filled(0, self.assemblies.len())?;
        counts[ROOT as usize] = 1;
        for &assembly in &self.top_down {
            let Assembly { items, pieces, .. } = &self.assemblies[assembly as usize];
            let count = counts[assembly as usize];
            for item in if counts.len() > 1 { &self.items[usize_range(items)] } else { &[] } {
                if let AssemblyItem::Assembly(inner) = *item {
                    counts[inner as usize] += count;
                }
            }
            self.pieces[usize_range(pieces)]
                .iter_mut()
                .try_for_each(|piece| visit(piece, count))?;
        }
        Ok(())
    }

    /// Visits the pieces in the order of their first instances, until `visit` returns false.
    pub fn first_instances(&self, mut visit: impl FnMut(&P) -> bool) -> Result<(), Error> {
        let mut is_seen = memory::filled(false, self.assemblies.len())?;
        let (mut items, mut path) = (self.whole().items.clone(), Vec::new());
        loop {
            match items.next().map(|at| &self.items[at as usize]) {
                Some(AssemblyItem::Pieces { pieces, .. })
                    if !self.pieces[usize_range(pieces)].iter().all(&mut visit) =>
                {
                    return Ok(());
                }
                Some(&AssemblyItem::Assembly(inner)) if !is_seen[inner as usize] => {
                    is_seen[inner as usize] = true;
                    path.try_push(items)?;
                    items = self.assemblies[inner as usize].items.clone();
                }
                Some(_) => {}
                None => match path.pop() {
                    Some(outer) => items = outer,
                    None => return Ok(()),
                },
            }
        }
    }

    /// Visits the instances that start within `steps`, depth first and each before its children.
    ///
    /// Each comes with the transform from its coordinates to the root's. For a stop, that is the
    /// transform of an edge from the root to it. Transforms may have overflowed.
    #[inline(always)]
    pub fn walk(
        &self,
        steps: Range<u64>,
        mut visit: impl FnMut(Instance, &DAffine3) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // For each assembly that the walk is inside: the items left in its holder, and its
        // transform.
        let mut path: Vec<(Range<u32>, DAffine3)> = Vec::new();
        let (mut items, mut step) = (self.whole().items.clone(), 0);
        while step < steps.end {
            let Some(at) = items.next() else {
                let Some((outer, _)) = path.pop() else { break };
                items = outer;
                continue;
            };
            let (own, composed) = (&self.transforms[at as usize], &mut None);
            let transform = path.last().map_or(own, |(_, outer)| composed.insert(*outer * *own));
            let (instance, length) = match self.items[at as usize] {
                AssemblyItem::Pieces { ref pieces, corners } => {
                    (Instance::Pieces(usize_range(pieces)), corners)
                }
                AssemblyItem::Stop(stop) => (Instance::Stop(&self.stops[stop as usize]), 1),
                AssemblyItem::Assembly(inner) => {
                    let inner = &self.assemblies[inner as usize];
                    if step + inner.total.length() > steps.start {
                        path.try_push((items, *transform))?;
                        items = inner.items.clone();
                    } else {
                        step += inner.total.length();
                    }
                    continue;
                }
            };
            if step >= steps.start {
                visit(instance, transform)?;
            }
            step += u64::from(length);
        }
        Ok(())
    }
}
