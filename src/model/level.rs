//! A topological order of all nodes, as a level for each.
//!
//! Invariant: every edge leads to a deeper level. That holds at every moment, even while several
//! threads add edges:
//! - A node's level changes only under its lock, so it is steady while an edge from it is checked.
//! - A node moves down only if all of its children are deeper still.
//! - A node moves up only if it has no parent.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicI64, AtomicUsize};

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

    pub fn get(&self) -> i64 {
        self.level.load(SeqCst)
    }

    /// Moves the node down to `level`, unless it is deeper. The caller holds its lock, and has seen
    /// that its children are deeper still.
    pub fn move_down_to(&self, level: i64) {
        self.level.fetch_max(level, SeqCst);
    }

    /// Moves the node above `child`, if it has no parent. The caller holds its write lock.
    pub fn move_above(&self, child: &Self) -> bool {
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
