//! Every place where the parts of a hierarchy are drawn: counted first, and then walked.
//!
//! The hierarchy is cut at each node that has several parents or lies very deep. Each tree that this
//! leaves is an *assembly*: a flat list of what it draws, and of the assemblies that it holds.
//!
//! All transforms here are in the root's unit, so they compose as they are.

use std::ops::Range;

use glam::DAffine3;
use smallvec::SmallVec;

use super::lookahead::{fetch_first_children, fetch_later_children, fetch_later_part};
use super::survey::{DEEPEST, ROOT, Survey, number, places};
use super::{Error, Model, Part};
use crate::base::memory::{self, Grow};

/// The most corners, and the most edges, that a result may have.
const LIMIT: u32 = i32::MAX as u32;

/// What a walk finds in an assembly, counting each instance. Sums stop at the largest `u32`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally {
    corners: u32,
    stops: u32,
}

impl Tally {
    /// How many steps of a walk this is.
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
enum Item {
    /// The pieces of one node.
    Pieces {
        pieces: Range<u32>,
        corners: u32,
    },
    /// A place in [`Instances::stops`].
    Stop(u32),
    Assembly(u32),
}

struct Assembly {
    items: Range<u32>,
    /// Those of its own items.
    pieces: Range<u32>,
    total: Tally,
}

/// One instance of a node.
pub(super) enum Instance<'a> {
    /// The places of its own pieces.
    Pieces(Range<usize>),
    /// A node that the walk does not enter.
    Stop(&'a Model),
}

/// A hierarchy cut down to what is drawn, with a piece `P` in place of each part.
pub(super) struct Instances<P> {
    assemblies: SmallVec<[Assembly; 1]>,
    /// Every assembly, before all that it holds.
    top_down: SmallVec<[u32; 4]>,
    items: Vec<Item>,
    /// Where each item lies in its assembly.
    transforms: Vec<DAffine3>,
    stops: Vec<Model>,
    pub pieces: Vec<P>,
}

/// What a walk does at a node.
pub(super) enum Passage {
    Enter,
    Stop,
    Ignore,
}

/// Lists the items of one assembly after another.
struct Lister<P, Way, Cut> {
    instances: Instances<P>,
    root_unit: f64,
    passage: Way,
    piece_of: Cut,
    /// Of the present assembly, without those that it holds.
    own: Tally,
}

impl<P, Way, Cut> Lister<P, Way, Cut>
where
    Way: Fn(&Model) -> Passage,
    Cut: FnMut(&Part) -> Result<Option<P>, Error>,
{
    fn list_assembly(&mut self, top: &Model, survey: &mut Survey) -> Result<(), Error> {
        let (items, pieces) = (self.instances.items.len(), self.instances.pieces.len());
        if matches!((self.passage)(top), Passage::Enter) {
            self.list_node(top, &DAffine3::IDENTITY, 0, survey)?;
        }
        let instances = &mut self.instances;
        instances.assemblies.try_reserve(1)?;
        instances.assemblies.push(Assembly {
            items: number(items)?..number(instances.items.len())?,
            pieces: number(pieces)?..number(instances.pieces.len())?,
            total: std::mem::take(&mut self.own),
        });
        Ok(())
    }

    fn list_node(
        &mut self,
        model: &Model,
        place: &DAffine3,
        depth: usize,
        survey: &mut Survey,
    ) -> Result<(), Error> {
        let (contents, scale) = (model.read(), model.unit() / self.root_unit);
        let edges = contents.children();
        fetch_first_children(edges);
        self.list_parts(contents.parts(), DAffine3 { matrix3: place.matrix3 * scale, ..*place })?;
        for (at, edge) in edges.iter().enumerate() {
            fetch_later_children(edges, at);
            let translation = edge.transform.translation * scale;
            let (child, place) = (&edge.child, *place * DAffine3 { translation, ..edge.transform });
            match (self.passage)(child) {
                Passage::Enter if child.level().parents() > 1 || depth == DEEPEST => {
                    self.push(Item::Assembly(survey.meet(child)?), place)?;
                }
                Passage::Enter => self.list_node(child, &place, depth + 1, survey)?,
                Passage::Stop => {
                    self.push(Item::Stop(number(self.instances.stops.len())?), place)?;
                    self.instances.stops.try_push(child.clone())?;
                    self.own.add(Tally { corners: 0, stops: 1 });
                }
                Passage::Ignore => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn list_parts(&mut self, parts: &[Part], place: DAffine3) -> Result<(), Error> {
        let pieces = &mut self.instances.pieces;
        let (start, mut corners) = (number(pieces.len())?, 0u32);
        for (at, part) in parts.iter().enumerate() {
            fetch_later_part(parts, at);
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
            let pieces = start..number(pieces.len())?;
            self.push(Item::Pieces { pieces, corners }, place)?;
            self.own.add(Tally { corners, stops: 0 });
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, item: Item, place: DAffine3) -> Result<(), Error> {
        self.instances.items.try_push(item)?;
        Ok(self.instances.transforms.try_push(place)?)
    }
}

impl<P> Instances<P> {
    /// Takes stock of the hierarchy under `root`, and refuses one with too many instances.
    ///
    /// `piece_of` sees each part that has corners once.
    pub fn count(
        root: &Model,
        passage: impl Fn(&Model) -> Passage,
        piece_of: impl FnMut(&Part) -> Result<Option<P>, Error>,
    ) -> Result<Self, Error> {
        let (assemblies, top_down, items, transforms, stops, pieces) = Default::default();
        let instances = Self { assemblies, top_down, items, transforms, stops, pieces };
        let (root_unit, own) = (root.unit(), Tally::default());
        let mut lister = Lister { instances, root_unit, passage, piece_of, own };
        let survey = Survey::of(root, |top, survey| lister.list_assembly(top, survey))?;
        let (mut instances, top_down) = (lister.instances, survey.top_down()?);
        if top_down.len() > 1 {
            top_down.iter().rev().for_each(|&assembly| instances.tally(assembly as usize));
        }
        instances.top_down = top_down;
        match instances.whole().total {
            Tally { corners, .. } if corners > LIMIT => Err(Error::TooMany("corners")),
            Tally { stops, .. } if stops > LIMIT => Err(Error::TooMany("edges")),
            _ => Ok(instances),
        }
    }

    /// Adds to an assembly's total those that it holds. So that a walk takes time only for what it
    /// finds, this drops the empty ones, and leads past those that only hand on to another.
    fn tally(&mut self, assembly: usize) {
        let Self { assemblies, items, transforms, .. } = self;
        let own = places(&assemblies[assembly].items);
        let (mut total, mut end) = (assemblies[assembly].total, own.start);
        for at in own {
            if let Item::Assembly(inner) = items[at] {
                let inner = &assemblies[inner as usize];
                if inner.total == Tally::default() {
                    continue;
                }
                total.add(inner.total);
                if let [Item::Assembly(onward)] = items[places(&inner.items)] {
                    items[at] = Item::Assembly(onward);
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
            for item in if counts.len() > 1 { &self.items[places(items)] } else { &[] } {
                if let Item::Assembly(inner) = *item {
                    counts[inner as usize] += count;
                }
            }
            self.pieces[places(pieces)].iter_mut().try_for_each(|piece| visit(piece, count))?;
        }
        Ok(())
    }

    /// Shows `visit` the pieces in the order of their first instances, for as long as it asks for more.
    pub fn first_instances(&self, mut visit: impl FnMut(&P) -> bool) -> Result<(), Error> {
        let mut is_seen = memory::filled(false, self.assemblies.len())?;
        let (mut items, mut path) = (self.whole().items.clone(), Vec::new());
        loop {
            match items.next().map(|at| &self.items[at as usize]) {
                Some(Item::Pieces { pieces, .. })
                    if !self.pieces[places(pieces)].iter().all(&mut visit) =>
                {
                    return Ok(());
                }
                Some(&Item::Assembly(inner)) if !is_seen[inner as usize] => {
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

    /// Visits the instances that start within `steps`: depth first, each before its children.
    ///
    /// Each comes with the transform from its coordinates to the root's, or for a stop that of an edge
    /// from the root. It may have overflowed.
    #[inline(always)]
    pub fn walk(
        &self,
        steps: Range<u64>,
        mut visit: impl FnMut(Instance, &DAffine3) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // For each assembly that the walk is in: what is left of the one outside it, and its place.
        let mut path: Vec<(Range<u32>, DAffine3)> = Vec::new();
        let (mut items, mut step) = (self.whole().items.clone(), 0);
        while step < steps.end {
            let Some(at) = items.next() else {
                let Some((outer, _)) = path.pop() else { break };
                items = outer;
                continue;
            };
            let (own, composed) = (&self.transforms[at as usize], &mut None);
            let place = path.last().map_or(own, |(_, outer)| composed.insert(*outer * *own));
            let (instance, length) = match self.items[at as usize] {
                Item::Pieces { ref pieces, corners } => (Instance::Pieces(places(pieces)), corners),
                Item::Stop(stop) => (Instance::Stop(&self.stops[stop as usize]), 1),
                Item::Assembly(inner) => {
                    let inner = &self.assemblies[inner as usize];
                    if step + inner.total.length() > steps.start {
                        path.try_push((items, *place))?;
                        items = inner.items.clone();
                    } else {
                        step += inner.total.length();
                    }
                    continue;
                }
            };
            if step >= steps.start {
                visit(instance, place)?;
            }
            step += u64::from(length);
        }
        Ok(())
    }
}
