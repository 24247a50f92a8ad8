//! One pass down a hierarchy, which joins, drops and sorts nodes.

use std::num::NonZeroU32;
use std::sync::RwLockReadGuard;

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::SimplifyFlags;
use super::children::{Order, Rank};
use super::journal::{Changes, Journal};
use super::outlook::{self, Facts, Outlook, Viewer};
use super::parts::PartSteps;
use crate::memory::{self, Grow};
use crate::model::lookahead::{AHEAD, FEW, fetch, fetch_object, geometries};
use crate::model::node::{Edges, Name};
use crate::model::survey::{ROOT, Survey, number};
use crate::model::{Contents, Error, Model, ModelFlags};

/// An edge that a node may come to have.
#[derive(Clone, Copy)]
struct Link<'a> {
    child: u32,
    transform: Transform<'a>,
}

#[derive(Clone, Copy)]
enum Transform<'a> {
    /// That of an edge which the node has.
    Own(&'a DAffine3),
    /// The one at this place in [`Round::composed`].
    Composed(usize),
}

/// A node whose children are being processed.
struct Open {
    node: u32,
    /// Where its links start in [`Round::kept`], and the one to follow next.
    start: usize,
    next: usize,
    /// Whether they differ from its edges.
    is_changed: bool,
}

struct Round<'a> {
    flags: SimplifyFlags,
    nodes: Survey<Facts>,
    models: &'a [Model],
    contents: &'a [RwLockReadGuard<'a, Contents>],
    part_steps: PartSteps<'a>,
    changes: Changes,
    /// The links that the node being gathered has yet to look at, the next one last.
    pending: Vec<Link<'a>>,
    /// The links that stay, for each open node in turn.
    kept: Vec<Link<'a>>,
    /// For a shared node that is only a way to another: the link from it to where the way ends.
    shortcuts: HashMap<(u32, Viewer), Link<'a>>,
    composed: Vec<DAffine3>,
    order: Order<'a>,
}

/// Works out the changes that the steps make to the hierarchy under `root`.
pub fn plan(root: &Model, flags: SimplifyFlags) -> Result<Journal, Error> {
    let (nodes, models) = outlook::survey(root, flags)?;
    let mut contents = memory::with_capacity(models.len())?;
    contents.extend(models.iter().map(Model::guard));
    let part_count = nodes.nodes.iter().map(|node| node.facts.part_count as usize).sum();
    let round = Round {
        flags,
        nodes,
        models: &models,
        contents: &contents,
        part_steps: PartSteps::new(flags, part_count)?,
        changes: Changes::default(),
        pending: Vec::new(),
        kept: Vec::new(),
        shortcuts: HashMap::new(),
        composed: Vec::new(),
        order: Order::default(),
    };
    let changes = round.run()?;
    drop(contents);
    Ok(Journal { changes, models })
}

impl<'a> Round<'a> {
    /// Processes the nodes that the flags reach, depth first.
    fn run(mut self) -> Result<Changes, Error> {
        let processes_root = self.flags.contains(SimplifyFlags::PROCESS_THIS);
        let deepest = match self.flags.reaches_all_descendants() {
            true => usize::MAX,
            false => self.flags.contains(SimplifyFlags::PROCESS_CHILDREN).into(),
        };
        let mut path = Vec::new();
        if processes_root {
            path.try_push(self.open(ROOT, Viewer::Root)?)?;
        } else {
            for &child in self.nodes.children(ROOT) {
                self.kept
                    .try_push(Link { child, transform: Transform::Own(&DAffine3::IDENTITY) })?;
            }
            path.try_push(Open { node: ROOT, start: 0, next: 0, is_changed: false })?;
        }
        while let depth @ 1.. = path.len() {
            let open = &mut path[depth - 1];
            if let Some(&Link { child, .. }) = self.kept.get(open.next).filter(|_| depth <= deepest)
            {
                open.next += 1;
                if !self.nodes[child].facts.is_processed {
                    path.try_push(self.open(child, Viewer::Descendant)?)?;
                }
            } else {
                if open.node != ROOT || processes_root {
                    self.close(open)?;
                }
                path.pop();
            }
        }
        Ok(self.changes)
    }

    /// Runs steps 1 to 6 on `node`, and leaves its links at the end of `kept`.
    fn open(&mut self, node: u32, viewer: Viewer) -> Result<Open, Error> {
        self.gather(node)?;
        let (contents, model_flags) =
            (&self.contents[node as usize], self.models[node as usize].flags());
        let joins = self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT)
            && !model_flags.contains(ModelFlags::GROUP);
        let start = self.kept.len();
        let mut open = Open { node, start, next: start, is_changed: false };
        let mut may_adopt = joins && contents.name().is_empty();
        loop {
            while let Some(link) = self.pending.pop() {
                open.is_changed |= self.examine(node, link, viewer, joins)?;
            }
            let &[link] = &self.kept[start..] else { break };
            let adopts = may_adopt
                && self.part_steps.is_empty()
                && !self.nodes[link.child].is_shared
                && self.is_identity(node, &link)
                && self.models[link.child as usize].flags() == model_flags;
            if !adopts {
                break;
            }
            let name = self.contents[link.child as usize].name();
            if !name.is_empty() {
                self.changes.names.try_push((node, Name::new(name)?))?;
                self.nodes[node].facts.name_giver = NonZeroU32::new(link.child);
                may_adopt = false;
            }
            self.kept.pop();
            self.join(node, &link)?;
            open.is_changed = true;
        }

        let facts = &mut self.nodes[node].facts;
        facts.is_processed = true;
        facts.child_count = number(self.kept.len() - start)?;
        facts.part_count = self.part_steps.finish(node, contents.parts(), &mut self.changes)?;
        Ok(open)
    }

    /// Drops, dissolves or keeps the child at the end of a link from `parent`. Returns whether the
    /// link gave way.
    #[inline]
    fn examine(
        &mut self,
        parent: u32,
        link: Link<'a>,
        viewer: Viewer,
        joins: bool,
    ) -> Result<bool, Error> {
        self.look_ahead(link.child as usize);
        let child = &self.nodes[link.child];
        let (facts, outlook) = (&child.facts, child.facts.outlooks[viewer as usize]);
        if outlook == Outlook::Dropped {
            return Ok(true);
        }
        if joins && facts.is_plain {
            if !child.is_shared {
                let only_holds_children = outlook != Outlook::Parts && facts.child_count > 0;
                if only_holds_children || facts.part_count > 0 && self.is_identity(parent, &link) {
                    self.join(parent, &link)?;
                    return Ok(true);
                }
            } else if let Some(onward) = self.shortcut(link.child, viewer)? {
                let past = self.compose(parent, &link, onward)?;
                self.pending.try_push(past)?;
                return Ok(true);
            }
        }
        self.kept.try_push(link)?;
        Ok(false)
    }

    /// Asks for what will be read of the nodes a little after `node`.
    #[inline]
    fn look_ahead(&self, node: usize) {
        if self.models.len() <= FEW || node + 3 * AHEAD >= self.models.len() {
            return;
        }
        fetch_object(&self.models[node + 3 * AHEAD].0);
        fetch(&self.nodes.nodes[node + 3 * AHEAD]);
        let later = &self.contents[node + 2 * AHEAD];
        fetch(later.children());
        geometries(later).for_each(|geometry| fetch_object(&geometry.0));
        if self.part_steps.is_finding_copies() {
            geometries(&self.contents[node + AHEAD]).for_each(|geometry| fetch(geometry.words()));
        }
    }

    /// Gathers into `parent` the parts and edges of the unshared child at the end of `link`.
    fn join(&mut self, parent: u32, link: &Link) -> Result<(), Error> {
        // Other parents of `parent` can no longer go past it to where its edges led.
        if self.way_through(link.child, Viewer::Descendant).is_none() {
            self.nodes[parent].facts.is_plain = false;
        }
        let start = self.pending.len();
        self.gather(link.child)?;
        for at in start..self.pending.len() {
            self.pending[at] = self.compose(parent, link, self.pending[at])?;
        }
        Ok(())
    }

    /// Takes up the parts and edges of `node`.
    #[inline]
    fn gather(&mut self, node: u32) -> Result<(), Error> {
        let contents = &self.contents[node as usize];
        self.part_steps.gather(contents.parts())?;
        for (edge, &child) in contents.children().iter().zip(self.nodes.children(node)).rev() {
            self.pending.try_push(Link { child, transform: Transform::Own(&edge.transform) })?;
        }
        Ok(())
    }

    /// If `node` is only a way to one child, the place of the edge to that.
    fn way_through(&self, node: u32, viewer: Viewer) -> Option<usize> {
        let facts = &self.nodes[node].facts;
        match facts.outlooks[viewer as usize] {
            Outlook::OneChild(place) if facts.is_plain => Some(place as usize),
            _ => None,
        }
    }

    /// If the shared `node` is only a way to others, the link from it to the first that is more.
    /// That one is shared from now on, as are all on the way.
    fn shortcut(&mut self, node: u32, viewer: Viewer) -> Result<Option<Link<'a>>, Error> {
        let (mut way, mut end) = (Vec::new(), node);
        let mut onward = loop {
            let Some(place) = self.way_through(end, viewer) else { break None };
            if let Some(&known) = self.shortcuts.get(&(end, viewer)) {
                break Some(known);
            }
            let nodes = &mut self.nodes;
            let child = nodes.children(end)[place];
            let transform =
                Transform::Own(&self.contents[end as usize].children()[place].transform);
            way.try_push((end, Link { child, transform }))?;
            nodes[child].is_shared = true;
            end = child;
        };
        self.shortcuts.try_reserve(way.len())?;
        for (node, mut link) in way.into_iter().rev() {
            if let Some(onward) = onward {
                link = self.compose(node, &link, onward)?;
            }
            self.shortcuts.insert((node, viewer), link);
            onward = Some(link);
        }
        Ok(onward)
    }

    /// How many of the parent's units one of the child's is.
    #[inline]
    fn scale(&self, parent: u32, link: &Link) -> f64 {
        let unit = |node: u32| self.nodes[node].facts.unit;
        unit(link.child) / unit(parent)
    }

    #[inline]
    fn is_identity(&self, parent: u32, link: &Link) -> bool {
        let transform = self.transform(link);
        transform.translation == DVec3::ZERO
            && transform.matrix3 * self.scale(parent, link) == DAffine3::IDENTITY.matrix3
    }

    #[inline]
    fn transform<'b>(&'b self, link: &Link<'b>) -> &'b DAffine3 {
        match link.transform {
            Transform::Own(transform) => transform,
            Transform::Composed(place) => &self.composed[place],
        }
    }

    /// The link from `parent` that goes by `first` and then by `second`.
    #[inline]
    fn compose(&mut self, parent: u32, first: &Link, second: Link) -> Result<Link<'a>, Error> {
        let mut inner = *self.transform(&second);
        // Units cancel in the linear part, which the new edge scales by its own two.
        inner.translation *= self.scale(parent, first);
        let composed = *self.transform(first) * inner;
        if !composed.is_finite() {
            return Err(Error::TransformOverflow);
        }
        self.composed.try_push(composed)?;
        Ok(Link { child: second.child, transform: Transform::Composed(self.composed.len() - 1) })
    }

    /// Runs step 7 on a node whose children are done, and takes its links off `kept`.
    fn close(&mut self, open: &Open) -> Result<(), Error> {
        let (node, kept) = (open.node, &self.kept[open.start..]);
        let sorts = self.flags.contains(SimplifyFlags::SORT_CHILDREN) && kept.len() > 1;
        if sorts {
            self.order.sort(kept.iter().enumerate().map(|(place, link)| {
                let facts = &self.nodes[link.child].facts;
                let named = facts.name_giver.map_or(link.child, NonZeroU32::get);
                let name = self.contents[named as usize].name();
                Rank::new(name, facts.part_count, facts.child_count, place as u32)
            }))?;
        }
        if open.is_changed {
            let mut edges = Edges::with_capacity(kept.len())?;
            for at in 0..kept.len() {
                let link = &kept[if sorts { self.order.place(at) } else { at }];
                edges.push(&self.models[link.child as usize], *self.transform(link))?;
            }
            self.changes.children.try_push((node, edges))?;
        } else if sorts {
            self.order.take_swaps(|pair| self.changes.swaps.try_push((node, pair)))?;
        }
        self.kept.truncate(open.start);
        Ok(())
    }
}
