//! One pass down a hierarchy, which joins, drops and sorts nodes.

use std::cmp::Reverse;

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::SimplifyFlags;
use super::journal::Journal;
use super::outlook::{Hierarchy, Outlook, Viewer};
use super::parts::PartSteps;
use crate::memory::Grow;
use crate::model::node::{Edges, Name};
use crate::model::survey::{ROOT, number};
use crate::model::{Contents, Error, Model, ModelFlags};

/// An edge that a node may come to have.
#[derive(Clone, Copy)]
struct Link {
    child: u32,
    transform: DAffine3,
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
    hierarchy: Hierarchy,
    part_steps: &'a mut PartSteps,
    journal: Journal,
    /// The links that the node being gathered has yet to look at, the next one last.
    pending: Vec<Link>,
    /// The links that stay, for each open node in turn.
    kept: Vec<Link>,
    /// For a shared node that is only a way to another: the link from it to where the way ends.
    shortcuts: HashMap<(u32, Viewer), Link>,
    /// Places in `kept` in the order of step 7, each with the first bytes of its child's name.
    order: Vec<(u64, usize)>,
}

/// Works out the changes that the steps make to the hierarchy under `root`.
pub fn plan(
    root: &Model,
    flags: SimplifyFlags,
    part_steps: &mut PartSteps,
) -> Result<Journal, Error> {
    let hierarchy = Hierarchy::survey(root, flags)?;
    let (journal, pending, kept, shortcuts, order) = Default::default();
    let mut round =
        Round { flags, hierarchy, part_steps, journal, pending, kept, shortcuts, order };
    let processes_root = flags.contains(SimplifyFlags::PROCESS_THIS);
    let deepest = match flags.reaches_all_descendants() {
        true => usize::MAX,
        false => flags.contains(SimplifyFlags::PROCESS_CHILDREN).into(),
    };
    let mut path = Vec::new();
    if processes_root {
        path.try_push(round.open(ROOT, Viewer::Root)?)?;
    } else {
        for &child in round.hierarchy.nodes.children(ROOT) {
            round.kept.try_push(Link { child, transform: DAffine3::IDENTITY })?;
        }
        path.try_push(Open { node: ROOT, start: 0, next: 0, is_changed: false })?;
    }
    while let depth @ 1.. = path.len() {
        let open = &mut path[depth - 1];
        if let Some(&Link { child, .. }) = round.kept.get(open.next).filter(|_| depth <= deepest) {
            open.next += 1;
            if !round.hierarchy.nodes[child].facts.is_processed {
                path.try_push(round.open(child, Viewer::Descendant)?)?;
            }
        } else {
            if open.node != ROOT || processes_root {
                round.close(open)?;
            }
            path.pop();
        }
    }
    Ok(round.journal)
}

impl Round<'_> {
    /// Runs steps 1 to 6 on `node`, and leaves its links at the end of `kept`.
    fn open(&mut self, node: u32, viewer: Viewer) -> Result<Open, Error> {
        let model = self.hierarchy.nodes[node].model.clone();
        let contents = model.read();
        let joins = self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT)
            && !model.flags().contains(ModelFlags::GROUP);
        let start = self.kept.len();
        let mut open = Open { node, start, next: start, is_changed: false };
        let mut is_named = !contents.name().is_empty();
        self.gather(node, &contents, |transform| Ok(*transform))?;
        loop {
            while let Some(link) = self.pending.pop() {
                open.is_changed |= self.examine(node, link, viewer, joins)?;
            }
            let &[link] = &self.kept[start..] else { break };
            let child = &self.hierarchy.nodes[link.child];
            let adopts = joins
                && !is_named
                && self.part_steps.len() == 0
                && !child.is_shared
                && child.model.flags() == model.flags()
                && self.is_identity(node, &link);
            if !adopts {
                break;
            }
            is_named = !child.facts.name.is_empty();
            if is_named {
                let name = Name::new(self.hierarchy.name(link.child))?;
                self.journal.names.try_push((model.clone(), name))?;
                self.hierarchy.nodes[node].facts.name = child.facts.name.clone();
            }
            self.kept.pop();
            self.join(node, &link)?;
            open.is_changed = true;
        }

        let parts = self.part_steps.take()?;
        let facts = &mut self.hierarchy.nodes[node].facts;
        facts.is_processed = true;
        facts.part_count = number(parts.len())?;
        facts.child_count = number(self.kept.len() - start)?;
        if *parts != *contents.parts() {
            self.journal.parts.try_push((model.clone(), parts))?;
        }
        Ok(open)
    }

    /// Drops, dissolves or keeps the child at the end of a link from `parent`. Returns whether the
    /// link gave way.
    #[inline]
    fn examine(
        &mut self,
        parent: u32,
        link: Link,
        viewer: Viewer,
        joins: bool,
    ) -> Result<bool, Error> {
        let child = &self.hierarchy.nodes[link.child];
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
                let transform = self.composer(parent, &link)(&onward.transform)?;
                self.pending.try_push(Link { child: onward.child, transform })?;
                return Ok(true);
            }
        }
        self.kept.try_push(link)?;
        Ok(false)
    }

    /// Gathers into `parent` the parts and edges of the unshared child at the end of `link`.
    fn join(&mut self, parent: u32, link: &Link) -> Result<(), Error> {
        let child = &self.hierarchy.nodes[link.child];
        let model = child.model.clone();
        // Other parents of `parent` can no longer go past it to where its edges led.
        if self.way_through(link.child, Viewer::Descendant).is_none() {
            self.hierarchy.nodes[parent].facts.is_plain = false;
        }
        self.gather(link.child, &model.read(), self.composer(parent, link))
    }

    /// Takes up the parts and edges of `node`, with `transform` applied to those of the edges.
    #[inline]
    fn gather(
        &mut self,
        node: u32,
        contents: &Contents,
        transform: impl Fn(&DAffine3) -> Result<DAffine3, Error>,
    ) -> Result<(), Error> {
        self.part_steps.gather(contents.parts())?;
        for (edge, &child) in
            contents.children().iter().zip(self.hierarchy.nodes.children(node)).rev()
        {
            self.pending.try_push(Link { child, transform: transform(&edge.transform)? })?;
        }
        Ok(())
    }

    /// If `node` is only a way to one child, the place of the edge to that.
    fn way_through(&self, node: u32, viewer: Viewer) -> Option<usize> {
        let facts = &self.hierarchy.nodes[node].facts;
        match facts.outlooks[viewer as usize] {
            Outlook::OneChild(place) if facts.is_plain => Some(place as usize),
            _ => None,
        }
    }

    /// If the shared `node` is only a way to others, the link from it to the first that is more.
    /// That one is shared from now on, as are all on the way.
    fn shortcut(&mut self, node: u32, viewer: Viewer) -> Result<Option<Link>, Error> {
        let (mut way, mut end) = (Vec::new(), node);
        let mut onward = loop {
            let Some(place) = self.way_through(end, viewer) else { break None };
            if let Some(&known) = self.shortcuts.get(&(end, viewer)) {
                break Some(known);
            }
            let nodes = &mut self.hierarchy.nodes;
            let child = nodes.children(end)[place];
            let transform = nodes[end].model.read().children()[place].transform;
            way.try_push((end, Link { child, transform }))?;
            nodes[child].is_shared = true;
            end = child;
        };
        self.shortcuts.try_reserve(way.len())?;
        for (node, mut link) in way.into_iter().rev() {
            if let Some(Link { child, transform }) = onward {
                link = Link { child, transform: self.composer(node, &link)(&transform)? };
            }
            self.shortcuts.insert((node, viewer), link);
            onward = Some(link);
        }
        Ok(onward)
    }

    /// How many of the parent's units one of the child's is.
    #[inline]
    fn scale(&self, parent: u32, link: &Link) -> f64 {
        let unit = |node: u32| self.hierarchy.nodes[node].model.unit();
        unit(link.child) / unit(parent)
    }

    #[inline]
    fn is_identity(&self, parent: u32, link: &Link) -> bool {
        link.transform.translation == DVec3::ZERO
            && link.transform.matrix3 * self.scale(parent, link) == DAffine3::IDENTITY.matrix3
    }

    /// What turns the transform of an edge from the child of `link` into that of one from `parent`.
    #[inline]
    fn composer(
        &self,
        parent: u32,
        link: &Link,
    ) -> impl Fn(&DAffine3) -> Result<DAffine3, Error> + use<> {
        let (outer, scale) = (link.transform, self.scale(parent, link));
        move |inner| {
            // Units cancel in the linear part, which the new edge scales by its own two.
            let composed = outer * DAffine3 { translation: inner.translation * scale, ..*inner };
            if composed.is_finite() { Ok(composed) } else { Err(Error::TransformOverflow) }
        }
    }

    /// Runs step 7 on a node whose children are done, and takes its links off `kept`.
    fn close(&mut self, open: &Open) -> Result<(), Error> {
        let (hierarchy, kept) = (&self.hierarchy, &self.kept);
        self.order.clear();
        self.order.try_reserve(kept.len() - open.start)?;
        self.order.extend((open.start..kept.len()).map(|place| (0, place)));
        if self.flags.contains(SimplifyFlags::SORT_CHILDREN) && self.order.len() > 1 {
            sort_children(&mut self.order, |place| kept[place].child, hierarchy);
        }
        if open.is_changed || !self.order.is_sorted_by_key(|&(_, place)| place) {
            let mut edges = Edges::with_capacity(self.order.len())?;
            for &(_, place) in &self.order {
                edges.push(&hierarchy.nodes[kept[place].child].model, kept[place].transform)?;
            }
            self.journal.children.try_push((hierarchy.nodes[open.node].model.clone(), edges))?;
        }
        self.kept.truncate(open.start);
        Ok(())
    }
}

fn sort_children(
    order: &mut [(u64, usize)],
    child_at: impl Fn(usize) -> u32,
    hierarchy: &Hierarchy,
) {
    for (start_of_name, place) in order.iter_mut() {
        let bytes = hierarchy.name(child_at(*place)).iter().chain(&[0; 8]).take(8);
        *start_of_name = bytes.fold(0, |start, &byte| start << 8 | u64::from(byte));
    }
    let rank = |place: usize| {
        let child = child_at(place);
        let facts = &hierarchy.nodes[child].facts;
        (hierarchy.name(child), Reverse(facts.part_count), Reverse(facts.child_count), place)
    };
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1))));
}
