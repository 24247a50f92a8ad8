//! Which nodes have several edges leading to them from under the root.
//!
//! A node knows only how many parents it has in the whole world. A round takes one with several to
//! be shared, which is always safe, and counts the edges that it then follows there. If those do not
//! bear that out, a census settles it, and another round joins what that allows.

use hashbrown::{HashMap, HashSet};

use crate::base::memory::Grow;
use crate::model::survey::Survey;
use crate::model::{Error, Model};

/// Nodes are known by address: none is freed during a call.
#[derive(Default)]
pub struct Sharing {
    /// Those with several parents, of which the last census found just one under the root.
    unshared: HashSet<usize>,
    /// Those that this round would have joined if they were not shared.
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
    pub fn rely_on(&mut self, address: usize) -> Result<(), Error> {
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

    /// Ends a round. Returns whether another follows: if one `is_due`, or this one assumed too much.
    pub fn next_round(&mut self, root: &Model, is_due: bool) -> Result<bool, Error> {
        let is_proven = |address| self.visits.get(address).is_some_and(|&visits| visits > 1);
        if !is_due && self.assumed.iter().all(is_proven) {
            return Ok(false);
        }
        let census = Survey::of_all(root)?;
        self.unshared.clear();
        for (model, meetings) in census.models.iter().zip(census.meetings()?) {
            if meetings == 1 && model.level().parents() > 1 {
                self.unshared.try_reserve(1)?;
                self.unshared.insert(model.address());
            }
        }
        self.visits.clear();
        Ok(self.assumed.drain(..).any(|address| self.unshared.contains(&address)) || is_due)
    }
}
