//! Steps 2 and 6 on the children of one node: which are dropped, dissolved or adopted.

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::SimplifyFlags;
use super::journal::Journal;
use super::removal_prediction::{Outlooks, Viewer};
use super::sharing::Sharing;
use crate::base::memory::Grow;
use crate::model::lookahead::{AHEAD, fetch_node};
use crate::model::survey::number;
use crate::model::{Contents, Edge, Error, Model, ModelFlags, Part};

/// An edge that the parent may come to have.
struct Link {
    edge: Edge,
    /// Whether it goes past a shared node, so that the child is shared from now on.
    is_shortcut: bool,
}

/// The node whose children are looked at.
#[derive(Clone, Copy)]
struct Parent {
    unit: f64,
    viewer: Viewer,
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

/// The edge that goes by `first`, to a node whose unit is `scale` of its parent's, and then by `second`.
#[inline]
fn compose(first: &DAffine3, scale: f64, second: &Edge) -> Result<Edge, Error> {
    // Units cancel in the linear part, which the new edge scales by its own two.
    let translation = second.transform.translation * scale;
    let transform = *first * DAffine3 { translation, ..second.transform };
    let edge = transform.is_finite().then(|| Edge { child: second.child.clone(), transform });
    edge.ok_or(Error::TransformOverflow)
}

/// A chain of nodes is gathered from the top down, so that nothing moves up it a level at a time.
pub struct Joins<'a> {
    flags: SimplifyFlags,
    outlooks: Outlooks,
    pub sharing: &'a mut Sharing,
    /// The links that are yet to be looked at, the next one last.
    pending: Vec<Link>,
    /// The links that the parent gains, and the parts.
    links: Vec<Link>,
    parts: Vec<Part>,
    /// The places of the edges that stay, counting on from the parent's own into `links`.
    kept: Vec<u32>,
    /// For a node that is only a way to another: the edge from it to where the way ends.
    shortcuts: HashMap<(usize, Viewer), Option<Edge>>,
}

impl<'a> Joins<'a> {
    pub fn new(
        root: &Model,
        flags: SimplifyFlags,
        sharing: &'a mut Sharing,
    ) -> Result<Self, Error> {
        let (pending, links, parts, kept, shortcuts) = Default::default();
        let outlooks = Outlooks::new(root, flags)?;
        Ok(Self { flags, outlooks, sharing, pending, links, parts, kept, shortcuts })
    }

    /// Gives `node` the edges that it is to have, and the parts and name of what is joined to it.
    pub fn run(
        &mut self,
        model: &Model,
        node: &mut Contents,
        viewer: Viewer,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        let (flags, unit) = (model.flags(), model.unit());
        let joins = self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT)
            && !flags.contains(ModelFlags::GROUP);
        let (parent, own) = (Parent { unit, viewer, joins }, node.children.len());
        self.kept.clear();
        for place in 0..own {
            if let Some(later) = node.children.get(place + 4 * AHEAD) {
                fetch_node(&later.child);
            }
            if self.keeps(parent, &node.children[place], false)? {
                self.kept.try_push(number(place)?)?;
            } else {
                self.examine_pending(parent, own)?;
            }
        }
        if joins && node.name().is_empty() && !self.outlooks.keeps_parts(node, true) {
            while node.name().is_empty() && self.adopt(parent, flags, node, journal)? {
                self.examine_pending(parent, own)?;
            }
        }
        if !self.parts.is_empty() {
            journal.add_parts(node, &mut self.parts)?;
        }
        self.links
            .drain(..)
            .try_for_each(|link| journal.add_edge(&mut node.children, link.edge))?;
        journal.arrange_edges(&mut node.children, &mut self.kept)
    }

    /// Looks at the pending links of a parent that has `own` edges.
    #[inline]
    fn examine_pending(&mut self, parent: Parent, own: usize) -> Result<(), Error> {
        while let Some(link) = self.pending.pop() {
            if self.keeps(parent, &link.edge, link.is_shortcut)? {
                self.kept.try_push(number(own + self.links.len())?)?;
                self.links.try_push(link)?;
            }
        }
        Ok(())
    }

    /// Whether an edge stays. If not, whatever takes its place has been taken up.
    #[inline(always)]
    fn keeps(&mut self, parent: Parent, edge: &Edge, is_shortcut: bool) -> Result<bool, Error> {
        let is_shared = is_shortcut || self.sharing.has_many_parents(&edge.child);
        let (address, is_processed) =
            (edge.child.address(), self.outlooks.is_processed(&edge.child, parent.viewer));
        let contents = edge.child.read();
        let (flags, unit, child) = (edge.child.flags(), edge.child.unit(), &*contents);
        if self.outlooks.is_dropped(address, child, is_processed)? {
            return Ok(false);
        }
        if !(parent.joins && flags.is_empty() && child.name().is_empty()) {
            return Ok(true);
        }
        let only_holds_children =
            !self.outlooks.keeps_parts(child, is_processed) && !child.children.is_empty();
        if !only_holds_children
            && (child.parts.is_empty() || !parent.is_identity(&edge.transform, unit))
        {
            return Ok(true);
        }
        if !is_shared {
            return self.join(&edge.transform, unit / parent.unit, child).map(|()| false);
        }
        drop(contents);
        self.sharing.rely_on(address)?;
        let onward =
            if only_holds_children { self.shortcut(&edge.child, parent.viewer)? } else { None };
        let Some(onward) = onward else { return Ok(true) };
        let edge = compose(&edge.transform, unit / parent.unit, &onward)?;
        self.pending.try_push(Link { edge, is_shortcut: true })?;
        Ok(false)
    }

    /// Takes up the name, parts and edges of the child of `node`, if it is to be adopted.
    fn adopt(
        &mut self,
        parent: Parent,
        flags: ModelFlags,
        node: &mut Contents,
        journal: &mut Journal,
    ) -> Result<bool, Error> {
        let (&[place], []) = (&self.kept[..], &self.parts[..]) else { return Ok(false) };
        let (edge, is_shortcut) = match self.links.last() {
            Some(link) => (&link.edge, link.is_shortcut),
            None => (&node.children[place as usize], false),
        };
        let (child, transform) = (edge.child.clone(), edge.transform);
        if child.flags() != flags || !parent.is_identity(&transform, child.unit()) {
            return Ok(false);
        }
        if is_shortcut || self.sharing.has_many_parents(&child) {
            return self.sharing.rely_on(child.address()).map(|()| false);
        }
        self.kept.clear();
        self.links.clear();
        let contents = child.read();
        if !contents.name().is_empty() {
            journal.name(node, contents.name())?;
        }
        self.join(&transform, child.unit() / parent.unit, &contents).map(|()| true)
    }

    /// Takes up the parts and edges of `child`, which stays as it is.
    fn join(&mut self, transform: &DAffine3, scale: f64, child: &Contents) -> Result<(), Error> {
        let keeps_empty = !self.flags.contains(SimplifyFlags::REMOVE_EMPTY_PARTS);
        for part in child.parts().iter().filter(|part| keeps_empty || !part.is_empty()) {
            self.parts.try_push(part.clone())?;
        }
        for onward in child.children().iter().rev() {
            let edge = compose(transform, scale, onward)?;
            self.pending.try_push(Link { edge, is_shortcut: false })?;
        }
        Ok(())
    }

    /// If the `shared` node is only a way to others, the edge from it to the first that is more.
    fn shortcut(&mut self, shared: &Model, viewer: Viewer) -> Result<Option<Edge>, Error> {
        let copy = |edge: &Edge| Edge { child: edge.child.clone(), ..*edge };
        let (mut way, mut end) = (Vec::new(), shared.clone());
        let mut onward = loop {
            if let Some(known) = self.shortcuts.get(&(end.address(), viewer)) {
                break known.as_ref().map(copy);
            }
            let Some(edge) = self.outlooks.only_edge(&end, viewer)? else {
                self.shortcuts.try_reserve(1)?;
                self.shortcuts.insert((end.address(), viewer), None);
                break None;
            };
            let from = std::mem::replace(&mut end, edge.child.clone());
            way.try_push((from, edge))?;
        };
        self.shortcuts.try_reserve(way.len())?;
        for (from, mut edge) in way.into_iter().rev() {
            self.sharing.share(&edge.child);
            if let Some(onward) = onward {
                edge = compose(&edge.transform, edge.child.unit() / from.unit(), &onward)?;
            }
            self.shortcuts.insert((from.address(), viewer), Some(copy(&edge)));
            onward = Some(edge);
        }
        Ok(onward)
    }
}
