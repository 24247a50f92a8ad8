//! What will become of a node, known before the steps have run on it.

use hashbrown::{HashMap, HashSet};

use super::SimplifyFlags;
use crate::base::memory::Grow;
use crate::model::{Contents, Edge, Error, Model};

/// Who looks at a node. It matters when only the root's children are processed: a node that is
/// deeper now is processed if joining makes it one of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Viewer {
    Root,
    Descendant,
}

/// Nodes are known by address: none is freed during a call.
pub struct Outlooks {
    flags: SimplifyFlags,
    /// The root's children, if they are processed and deeper nodes are not.
    children_of_root: HashSet<usize>,
    /// Whether a node will be dropped, where it took a search to tell.
    searched: HashMap<usize, bool>,
}

impl Outlooks {
    pub fn new(root: &Model, flags: SimplifyFlags) -> Result<Self, Error> {
        let mut children_of_root = HashSet::new();
        if flags.contains(SimplifyFlags::PROCESS_CHILDREN) && !flags.reaches_all_descendants() {
            let contents = root.read();
            children_of_root.try_reserve(contents.children().len())?;
            children_of_root.extend(contents.children().iter().map(|edge| edge.child.address()));
        }
        Ok(Self { flags, children_of_root, searched: HashMap::new() })
    }

    /// Whether the steps will run on `model`.
    #[inline]
    pub fn is_processed(&self, model: &Model, viewer: Viewer) -> bool {
        self.flags.reaches_all_descendants()
            || match viewer {
                Viewer::Root => self.flags.contains(SimplifyFlags::PROCESS_CHILDREN),
                Viewer::Descendant => self.children_of_root.contains(&model.address()),
            }
    }

    /// Whether a node will still have parts of its own.
    #[inline]
    pub fn keeps_parts(&self, node: &Contents, is_processed: bool) -> bool {
        let loses_empty = is_processed && self.flags.contains(SimplifyFlags::REMOVE_EMPTY_PARTS);
        node.draws || !loses_empty && !node.parts.is_empty()
    }

    /// Whether step 6 will drop the node at `address`.
    #[inline]
    pub fn is_dropped(
        &mut self,
        address: usize,
        node: &Contents,
        is_processed: bool,
    ) -> Result<bool, Error> {
        self.at_a_glance(address, node, is_processed).map_or_else(|| self.search(address, node), Ok)
    }

    /// As `is_dropped`, unless that depends on the node's children.
    #[inline]
    fn at_a_glance(&self, address: usize, node: &Contents, is_processed: bool) -> Option<bool> {
        if self.keeps_parts(node, is_processed)
            || !self.flags.contains(SimplifyFlags::REMOVE_EMPTY_CHILDREN)
        {
            Some(false)
        } else if node.children.is_empty() || !is_processed {
            Some(node.children.is_empty())
        } else {
            self.searched.get(&address).copied()
        }
    }

    fn glance_at_child(&self, child: &Model) -> Option<bool> {
        let is_processed = self.is_processed(child, Viewer::Descendant);
        self.at_a_glance(child.address(), &child.read(), is_processed)
    }

    /// Whether all children of the node at `address` will be dropped.
    fn search(&mut self, address: usize, node: &Contents) -> Result<bool, Error> {
        let mut kept = None;
        for (place, Edge { child, .. }) in node.children.iter().enumerate() {
            if !self.glance_at_child(child).map_or_else(|| self.search_below(child), Ok)? {
                kept = Some(place);
                break;
            }
        }
        // Usually the first child settles it, and to remember that would cost as much.
        if kept != Some(0) {
            self.remember(address, kept.is_none())?;
        }
        Ok(kept.is_none())
    }

    /// As `search`, to any depth, and remembering every node on the way.
    fn search_below(&mut self, top: &Model) -> Result<bool, Error> {
        let (mut path, mut are_dropped) = (Vec::new(), true);
        path.try_push((top.clone(), 0))?;
        while let Some((model, place)) = path.last_mut() {
            let next = model.read().children.get(*place).map(|edge| edge.child.clone());
            *place += 1;
            match next.filter(|_| are_dropped) {
                Some(child) => match self.glance_at_child(&child) {
                    Some(is_dropped) => are_dropped = is_dropped,
                    None => path.try_push((child, 0))?,
                },
                None => {
                    self.remember(model.address(), are_dropped)?;
                    path.pop();
                }
            }
        }
        Ok(are_dropped)
    }

    fn remember(&mut self, address: usize, is_dropped: bool) -> Result<(), Error> {
        self.searched.try_reserve(1)?;
        self.searched.insert(address, is_dropped);
        Ok(())
    }

    /// If `model` has no name or flags, and will have no parts and just one edge, a copy of that.
    pub fn only_edge(&mut self, model: &Model, viewer: Viewer) -> Result<Option<Edge>, Error> {
        let (node, is_processed) = (model.read(), self.is_processed(model, viewer));
        if !node.name().is_empty()
            || !model.flags().is_empty()
            || self.keeps_parts(&node, is_processed)
        {
            return Ok(None);
        }
        let mut only = None;
        for Edge { child, transform } in node.children() {
            let is_dropped = is_processed
                && self.glance_at_child(child).map_or_else(|| self.search_below(child), Ok)?;
            if !is_dropped
                && only.replace(Edge { child: child.clone(), transform: *transform }).is_some()
            {
                return Ok(None);
            }
        }
        Ok(only)
    }
}
