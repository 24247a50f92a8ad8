//! Decides which nodes are *shared*: several edges under the root lead to them.
//!
//! A node knows only how many parents it has in all hierarchies together. A round assumes that one
//! with several is shared, which is always safe, and counts the edges by which it then reaches it.
//! If the counts do not confirm the assumption, the edges under the root are recounted, and another
//! round joins what that allows.

use hashbrown::{HashMap, HashSet};

use crate::base::memory::Grow;
use crate::model::node_graph::NodeGraph;
use crate::model::{Error, Model};

/// What is known of sharing. Nodes are identified by address, as none is freed during a call.
#[derive(Default)]
pub struct Sharing {
    /// The nodes with several parents, of which the last recount found just one under the root.
    unshared: HashSet<usize>,
    /// The nodes that this round would have joined, had it not assumed that they are shared.
    assumed: Vec<usize>,
    /// How many edges this round has followed to each node that it might meet twice.
    visits: HashMap<usize, u32>,
}

impl Sharing {
    /// Whether `model` is taken to be shared.
    #[inline]
    pub fn has_many_parents(&self, model: &Model) -> bool {
        model.level().parents() > 1 && !self.unshared.contains(&model.address())
    }

    /// Notes that the node at `address` is not joined, only because it is shared.
    pub fn assume_shared(&mut self, address: usize) -> Result<(), Error> {
        Ok(self.assumed.try_push(address)?)
    }

    /// Notes that `model` gains a parent.
    pub fn share(&mut self, model: &Model) {
        self.unshared.remove(&model.address());
    }

    /// Counts an edge to `model`, and says whether it is the first.
    #[inline]
    pub fn visit(&mut self, model: &Model) -> Result<bool, Error> {
        self.visits.try_reserve(1)?;
        let visits = self.visits.entry(model.address()).or_default();
        *visits = visits.saturating_add(1);
        Ok(*visits == 1)
    }

    /// Ends a round. Returns whether another must follow: if one `is_due` anyway, or an assumption
    /// was wrong.
    pub fn next_round(&mut self, root: &Model, is_due: bool) -> Result<bool, Error> {
        let is_proven = |address| self.visits.get(address).is_some_and(|&visits| visits > 1);
        if !is_due && self.assumed.iter().all(is_proven) {
            return Ok(false);
        }
        let recount = NodeGraph::of_all(root)?;
        self.unshared.clear();
        for (model, in_degree) in recount.models.iter().zip(recount.in_degrees()?) {
            if in_degree == 1 && model.level().parents() > 1 {
                self.unshared.try_reserve(1)?;
                self.unshared.insert(model.address());
            }
        }
        self.visits.clear();
        Ok(self.assumed.drain(..).any(|address| self.unshared.contains(&address)) || is_due)
    }
}
