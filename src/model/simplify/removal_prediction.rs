//! Predicts whether a node will lose its parts or be dropped, before the steps have run on it.
//!
//! That lets a parent decide on its children on the way down, so that a chain is gathered once and not
//! a level at a time, which is quadratic (benchmark rows "chain"). Searches are memoised, so all of a
//! round's predictions together take linear time. The hierarchy is only read.

use hashbrown::{HashMap, HashSet};

use super::SimplifyFlags;
use crate::base::memory::Grow;
use crate::model::{Contents, Edge, Error, Model};

/// Which parent a node is examined from. It matters when only the root's children are processed: a
/// deeper node is processed too if joining makes it one of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SeenFrom {
    Root,
    Descendant,
}

/// The predictions of one round. Nodes are identified by address, as none is freed during a call.
pub struct RemovalPrediction {
    flags: SimplifyFlags,
    /// The root's children, if they are processed and deeper nodes are not.
    children_of_root: HashSet<usize>,
    /// Whether a node will be dropped, for those where it took a search to tell.
    searched: HashMap<usize, bool>,
}

impl RemovalPrediction {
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
    pub fn is_processed(&self, model: &Model, seen_from: SeenFrom) -> bool {
        self.flags.reaches_all_descendants()
            || match seen_from {
                SeenFrom::Root => self.flags.contains(SimplifyFlags::PROCESS_CHILDREN),
                SeenFrom::Descendant => self.children_of_root.contains(&model.address()),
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
        self.known_without_search(address, node, is_processed)
            .map_or_else(|| self.search(address, node), Ok)
    }

    /// As `is_dropped`, unless that depends on the node's children.
    #[inline]
    fn known_without_search(
        &self,
        address: usize,
        node: &Contents,
        is_processed: bool,
    ) -> Option<bool> {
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

    fn child_known_without_search(&self, child: &Model) -> Option<bool> {
        let is_processed = self.is_processed(child, SeenFrom::Descendant);
        self.known_without_search(child.address(), &child.read(), is_processed)
    }

    /// Whether all children of the node at `address` will be dropped.
    fn search(&mut self, address: usize, node: &Contents) -> Result<bool, Error> {
        let mut kept = None;
        for (index, Edge { child, .. }) in node.children.iter().enumerate() {
            if !self
                .child_known_without_search(child)
                .map_or_else(|| self.search_below(child), Ok)?
            {
                kept = Some(index);
                break;
            }
        }
        // If the first child stays, asking again is as quick as looking the answer up.
        if kept != Some(0) {
            self.remember(address, kept.is_none())?;
        }
        Ok(kept.is_none())
    }

    /// As `search`, but to any depth without recursion, and memoising every node on the way.
    fn search_below(&mut self, top: &Model) -> Result<bool, Error> {
        let (mut path, mut are_dropped) = (Vec::new(), true);
        path.try_push((top.clone(), 0))?;
        while let Some((model, index)) = path.last_mut() {
            let next = model.read().children.get(*index).map(|edge| edge.child.clone());
            *index += 1;
            match next.filter(|_| are_dropped) {
                Some(child) => match self.child_known_without_search(&child) {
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

    /// A copy of the one edge that `model` will have, if it will have nothing else: no name, flags
    /// or parts.
    pub fn only_edge(&mut self, model: &Model, seen_from: SeenFrom) -> Result<Option<Edge>, Error> {
        let (node, is_processed) = (model.read(), self.is_processed(model, seen_from));
        if !node.name().is_empty()
            || !model.flags().is_empty()
            || self.keeps_parts(&node, is_processed)
        {
            return Ok(None);
        }
        let mut only = None;
        for Edge { child, transform } in node.children() {
            let is_dropped = is_processed
                && self
                    .child_known_without_search(child)
                    .map_or_else(|| self.search_below(child), Ok)?;
            if !is_dropped
                && only.replace(Edge { child: child.clone(), transform: *transform }).is_some()
            {
                return Ok(None);
            }
        }
        Ok(only)
    }
}
