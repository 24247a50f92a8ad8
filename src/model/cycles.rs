//! Keeps hierarchies free of cycles, mostly without searching them.
//!
//! Invariant: each node has a level, and every edge leads to a deeper level. So there is no cycle,
//! and a new edge that already leads deeper needs no search: many instances of one assembly cost
//! one search of it, not one each.
//!
//! The invariant holds at every moment, even while several threads add edges:
//! - A node's level changes only under its lock, so it is steady while an edge from it is checked.
//! - A node moves down only if all of its children are deeper still.
//! - A node moves up only if it has no parent.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicI64, AtomicUsize};

use glam::DAffine3;

use super::node_graph::NodeGraph;
use super::{Edge, Error, Model};

/// A node's place in a topological order of all nodes, and its number of parents.
#[derive(Default)]
pub(super) struct TopologicalLevel {
    parents: AtomicUsize,
    level: AtomicI64,
}

impl TopologicalLevel {
    /// How many edges lead to the node, from any hierarchy.
    #[inline]
    pub fn parents(&self) -> usize {
        self.parents.load(SeqCst)
    }

    #[inline]
    pub fn gain_parent(&self) {
        self.parents.fetch_add(1, SeqCst);
    }

    #[inline]
    pub fn lose_parent(&self) {
        self.parents.fetch_sub(1, Relaxed);
    }

    /// Whether an edge from this node to `child` keeps the invariant.
    pub fn is_above(&self, child: &Self) -> bool {
        self.get() < child.get()
    }

    fn get(&self) -> i64 {
        self.level.load(SeqCst)
    }

    /// Moves the node above `child`, if it has no parent. The caller holds its write lock.
    fn move_above(&self, child: &Self) -> bool {
        if self.parents() > 0 {
            return false;
        }
        let old = self.get();
        self.level.store(old.min(child.get() - 1), SeqCst);
        // A thread that gives it a parent counts that first, and then reads the level. So either that
        // thread sees the new level, or this one sees the parent.
        let has_parent = self.parents() > 0;
        if has_parent {
            self.level.store(old, SeqCst);
        }
        !has_parent
    }
}

/// Appends an edge from `parent` to `child`, unless `child` is `parent` or one of its ancestors.
pub(super) fn link(parent: &Model, child: &Model, transform: DAffine3) -> Result<(), Error> {
    if parent == child {
        return Err(Error::Cycle);
    }
    let (upper, lower) = (parent.level(), child.level());
    // It goes round again only if another thread has moved one of the two in the meantime.
    loop {
        if !upper.is_above(lower) && upper.parents() > 0 {
            move_below(parent, child)?;
        }
        let children = &mut parent.write().children;
        children.push(Edge { child: child.clone(), transform })?;
        if upper.is_above(lower) || upper.move_above(lower) {
            return Ok(());
        }
        children.remove_last();
    }
}

/// Moves `child` and all under it below `parent`. Fails if `parent` is among them.
fn move_below(parent: &Model, child: &Model) -> Result<(), Error> {
    let upper = parent.level().get();
    if child.read().children().is_empty() {
        move_down(child, upper + 1);
        return Ok(());
    }
    let below = NodeGraph::of_all(child)?;
    if below.models.contains(parent) {
        return Err(Error::Cycle);
    }
    // A gap as large as the search was long, so that ever deeper parents seldom repeat it.
    let top = upper + below.models.len() as i64;
    for (rank, &node) in below.top_down()?.iter().enumerate().rev() {
        move_down(&below.models[node as usize], top + rank as i64);
    }
    Ok(())
}

/// Moves `model` down to `level`, unless it is deeper already or one of its children is not.
fn move_down(model: &Model, level: i64) {
    let contents = model.read();
    if contents.children().iter().all(|edge| edge.child.level().get() > level) {
        model.level().level.fetch_max(level, SeqCst);
    }
}
