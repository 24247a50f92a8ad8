//! Numbers the nodes under a model by breadth-first search, and sorts them topologically.
//!
//! Each node is visited once, however many edges lead to it. The sort is from Kahn, "Topological
//! sorting of large networks" (1962). The hierarchy is only read.

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::lists::{index_u32, usize_range};
use super::{Error, Model};
use crate::base::memory::{self, Grow, OutOfMemory};

/// The number of the model that the search started from.
pub(super) const ROOT: u32 = 0;

/// The most levels that a walk goes down by recursion. It queues the nodes that lie deeper, and
/// starts afresh from each.
pub(super) const MAX_RECURSION: usize = 32;

/// Numbered nodes, and the edges between them.
pub(super) struct NodeGraph {
    /// The nodes, by number.
    pub models: SmallVec<[Model; 1]>,
    /// The targets of each node's edges, one list after another.
    targets: Vec<u32>,
    /// Where each node's list ends in `targets`.
    ends: SmallVec<[u32; 4]>,
    /// The numbers of the nodes that may be reached again, by address.
    with_many_parents: HashMap<usize, u32>,
}

impl NodeGraph {
    /// Visits `root`, and then each node that `visit` passes to [`reach`](Self::reach), in order of
    /// number.
    pub fn of(
        root: &Model,
        mut visit: impl FnMut(&Model, &mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (targets, ends, with_many_parents) = Default::default();
        let mut graph = Self { models: smallvec![root.clone()], targets, ends, with_many_parents };
        while let Some(model) = graph.models.get(graph.ends.len()).cloned() {
            visit(&model, &mut graph)?;
            graph.ends.try_reserve(1)?;
            graph.ends.push(index_u32(graph.targets.len())?);
        }
        Ok(graph)
    }

    /// The graph of every node under `root`.
    pub fn of_all(root: &Model) -> Result<Self, Error> {
        Self::of(root, |model, graph| {
            model.read().children().iter().try_for_each(|edge| graph.reach(&edge.child).map(drop))
        })
    }

    /// Records an edge from the node being visited to `model`, and returns the number of `model`.
    #[inline]
    pub fn reach(&mut self, model: &Model) -> Result<u32, Error> {
        let new = index_u32(self.models.len())?;
        let mut node = new;
        // A node with only one parent cannot be reached again, so it need not be hashed.
        if model.level().parents() > 1 {
            self.with_many_parents.try_reserve(1)?;
            node = *self.with_many_parents.entry(model.address()).or_insert(new);
        }
        if node == new {
            self.models.try_reserve(1)?;
            self.models.push(model.clone());
        }
        self.targets.try_push(node)?;
        Ok(node)
    }

    /// How many recorded edges lead to each node.
    pub fn in_degrees(&self) -> Result<Vec<u32>, OutOfMemory> {
        let mut counts = memory::filled(0, self.models.len())?;
        self.targets.iter().for_each(|&target| counts[target as usize] += 1);
        Ok(counts)
    }

    /// The nodes in topological order: each before all that are below it.
    pub fn top_down(&self) -> Result<SmallVec<[u32; 4]>, Error> {
        let mut order = smallvec![ROOT];
        if self.targets.is_empty() {
            return Ok(order);
        }
        order.try_reserve_exact(self.models.len())?;
        let mut edges_left = self.in_degrees()?;
        for at in 0..self.models.len() {
            let node = order[at] as usize;
            let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
            for &target in &self.targets[usize_range(&(start..self.ends[node]))] {
                edges_left[target as usize] -= 1;
                if edges_left[target as usize] == 0 {
                    order.push(target);
                }
            }
        }
        Ok(order)
    }
}
