//! Steps 2 and 6 for the children of one node: which are dropped, dissolved or adopted.
//!
//! A dissolved child gives its parts and edges to its parent. An adopted child gives its name too.
//! Either way the child is copied from and not changed, since it may have other parents. The edges
//! that it gives are examined in turn, so a whole chain is gathered from the top down in one visit.

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::SimplifyFlags;
use super::journal::Journal;
use super::removal_prediction::{RemovalPrediction, SeenFrom};
use super::sharing::Sharing;
use crate::base::memory::Grow;
use crate::model::lists::index_u32;
use crate::model::{Contents, Edge, Error, Model, ModelFlags, Part};

/// An edge that the parent may gain from a child that is joined to it.
struct NewEdge {
    edge: Edge,
    /// Whether it bypasses a shared node, so that its child is shared from now on.
    is_shortcut: bool,
}

/// The node whose children are looked at.
#[derive(Clone, Copy)]
struct Parent {
    unit: f64,
    seen_from: SeenFrom,
    /// Whether children may be joined to it.
    joins: bool,
}

impl Parent {
    /// Whether `transform` leaves the points of a child with this `unit` where they are.
    #[inline]
    fn is_identity(self, transform: &DAffine3, unit: f64) -> bool {
        transform.translation == DVec3::ZERO
            && transform.matrix3 * (unit / self.unit) == DAffine3::IDENTITY.matrix3
    }
}

/// One edge that does what `first` and then `second` do. The unit of the node between them is
/// `scale` times its parent's.
#[inline]
fn compose(first: &DAffine3, scale: f64, second: &Edge) -> Result<Edge, Error> {
    // The middle node's unit cancels out of the linear part, so only the translation is scaled.
    let translation = second.transform.translation * scale;
    let transform = *first * DAffine3 { translation, ..second.transform };
    let edge = transform.is_finite().then(|| Edge { child: second.child.clone(), transform });
    edge.ok_or(Error::TransformOverflow)
}

/// Runs these steps on one node after another, reusing its buffers.
pub struct Joins<'a> {
    flags: SimplifyFlags,
    prediction: RemovalPrediction,
    /// Which nodes have several parents, and so cannot be joined.
    pub sharing: &'a mut Sharing,
    /// A stack of the new edges that are still to be examined.
    pending: Vec<NewEdge>,
    /// The edges and parts that the parent gains.
    gained: Vec<NewEdge>,
    parts: Vec<Part>,
    /// The indices of the edges that stay, numbering the parent's own first and then `gained`.
    kept: Vec<u32>,
    /// For a chain of nodes that each hold nothing but one child: the edge from a node to the
    /// chain's end.
    shortcuts: HashMap<(usize, SeenFrom), Option<Edge>>,
}

impl<'a> Joins<'a> {
    pub fn new(
        root: &Model,
        flags: SimplifyFlags,
        sharing: &'a mut Sharing,
    ) -> Result<Self, Error> {
        let (pending, gained, parts, kept, shortcuts) = Default::default();
        let prediction = RemovalPrediction::new(root, flags)?;
        Ok(Self { flags, prediction, sharing, pending, gained, parts, kept, shortcuts })
    }

    /// Gives `node` the edges that it is to have, and the parts and name of what is joined to it.
    pub fn run(
        &mut self,
        model: &Model,
        node: &mut Contents,
        seen_from: SeenFrom,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        let (flags, unit) = (model.flags(), model.unit());
        let joins = self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT)
            && !flags.contains(ModelFlags::GROUP);
        let (parent, own) = (Parent { unit, seen_from, joins }, node.children.len());
        self.kept.clear();
        for index in 0..own {
            if self.keeps(parent, &node.children[index], false)? {
                self.kept.try_push(index_u32(index)?)?;
            } else {
                self.examine_pending(parent, own)?;
            }
        }
        if joins && node.name().is_empty() && !self.prediction.keeps_parts(node, true) {
            while node.name().is_empty() && self.adopt(parent, flags, node, journal)? {
                self.examine_pending(parent, own)?;
            }
        }
        if !self.parts.is_empty() {
            journal.add_parts(node, &mut self.parts)?;
        }
        self.gained.drain(..).try_for_each(|new| journal.add_edge(&mut node.children, new.edge))?;
        journal.arrange_edges(&mut node.children, &mut self.kept)
    }

    /// Examines the pending edges of a parent that has `own` edges of its own.
    #[inline]
    fn examine_pending(&mut self, parent: Parent, own: usize) -> Result<(), Error> {
        while let Some(new) = self.pending.pop() {
            if self.keeps(parent, &new.edge, new.is_shortcut)? {
                self.kept.try_push(index_u32(own + self.gained.len())?)?;
                self.gained.try_push(new)?;
            }
        }
        Ok(())
    }

    /// Whether an edge stays. If not, the parts and edges that replace it have been queued.
    fn keeps(&mut self, parent: Parent, edge: &Edge, is_shortcut: bool) -> Result<bool, Error> {
        let is_shared = is_shortcut || self.sharing.has_many_parents(&edge.child);
        let (address, is_processed) =
            (edge.child.address(), self.prediction.is_processed(&edge.child, parent.seen_from));
        let contents = edge.child.read();
        let (flags, unit, child) = (edge.child.flags(), edge.child.unit(), &*contents);
        if self.prediction.is_dropped(address, child, is_processed)? {
            return Ok(false);
        }
        if !(parent.joins && flags.is_empty() && child.name().is_empty()) {
            return Ok(true);
        }
        let only_holds_children =
            !self.prediction.keeps_parts(child, is_processed) && !child.children.is_empty();
        if !only_holds_children
            && (child.parts.is_empty() || !parent.is_identity(&edge.transform, unit))
        {
            return Ok(true);
        }
        if !is_shared {
            return self.join(&edge.transform, unit / parent.unit, child).map(|()| false);
        }
        drop(contents);
        self.sharing.assume_shared(address)?;
        let onward =
            if only_holds_children { self.shortcut(&edge.child, parent.seen_from)? } else { None };
        let Some(onward) = onward else { return Ok(true) };
        let edge = compose(&edge.transform, unit / parent.unit, &onward)?;
        self.pending.try_push(NewEdge { edge, is_shortcut: true })?;
        Ok(false)
    }

    /// Adopts the only child of `node`, if the rules allow it. Returns whether it did.
    fn adopt(
        &mut self,
        parent: Parent,
        flags: ModelFlags,
        node: &mut Contents,
        journal: &mut Journal,
    ) -> Result<bool, Error> {
        let (&[index], []) = (&self.kept[..], &self.parts[..]) else { return Ok(false) };
        let (edge, is_shortcut) = match self.gained.last() {
            Some(new) => (&new.edge, new.is_shortcut),
            None => (&node.children[index as usize], false),
        };
        let (child, transform) = (edge.child.clone(), edge.transform);
        if child.flags() != flags || !parent.is_identity(&transform, child.unit()) {
            return Ok(false);
        }
        if is_shortcut || self.sharing.has_many_parents(&child) {
            return self.sharing.assume_shared(child.address()).map(|()| false);
        }
        self.kept.clear();
        self.gained.clear();
        let contents = child.read();
        if !contents.name().is_empty() {
            journal.name(node, contents.name())?;
        }
        self.join(&transform, child.unit() / parent.unit, &contents).map(|()| true)
    }

    /// Queues the parts and edges of `child` for its parent. The child does not change.
    fn join(&mut self, transform: &DAffine3, scale: f64, child: &Contents) -> Result<(), Error> {
        let keeps_empty = !self.flags.contains(SimplifyFlags::REMOVE_EMPTY_PARTS);
        for part in child.parts().iter().filter(|part| keeps_empty || !part.is_empty()) {
            self.parts.try_push(part.clone())?;
        }
        for onward in child.children().iter().rev() {
            let edge = compose(transform, scale, onward)?;
            self.pending.try_push(NewEdge { edge, is_shortcut: false })?;
        }
        Ok(())
    }

    /// If `shared` holds nothing but one child, the edge from it to the first descendant that holds
    /// more.
    fn shortcut(&mut self, shared: &Model, seen_from: SeenFrom) -> Result<Option<Edge>, Error> {
        let copy = |edge: &Edge| Edge { child: edge.child.clone(), ..*edge };
        let (mut chain, mut end) = (Vec::new(), shared.clone());
        let mut onward = loop {
            if let Some(known) = self.shortcuts.get(&(end.address(), seen_from)) {
                break known.as_ref().map(copy);
            }
            let Some(edge) = self.prediction.only_edge(&end, seen_from)? else {
                self.shortcuts.try_reserve(1)?;
                self.shortcuts.insert((end.address(), seen_from), None);
                break None;
            };
            let from = std::mem::replace(&mut end, edge.child.clone());
            chain.try_push((from, edge))?;
        };
        self.shortcuts.try_reserve(chain.len())?;
        for (from, mut edge) in chain.into_iter().rev() {
            self.sharing.share(&edge.child);
            if let Some(onward) = onward {
                edge = compose(&edge.transform, edge.child.unit() / from.unit(), &onward)?;
            }
            self.shortcuts.insert((from.address(), seen_from), Some(copy(&edge)));
            onward = Some(edge);
        }
        Ok(onward)
    }
}
