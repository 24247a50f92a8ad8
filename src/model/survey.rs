//! Nodes under a model, each numbered and visited once however many edges lead to it.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::{Error, Model};
use crate::base::memory::{self, Grow, OutOfMemory};

/// The number of the model that was surveyed.
pub(super) const ROOT: u32 = 0;

/// The most levels that a walk goes down by recursion, holding their locks. It notes the nodes that
/// lie deeper, and starts afresh from each.
pub(super) const DEEPEST: usize = 32;

/// A place in a list as the 32 bits that it is stored in, which run out long after memory does.
#[inline]
pub(super) fn number(place: usize) -> Result<u32, OutOfMemory> {
    u32::try_from(place).map_err(|_| OutOfMemory)
}

/// The places from `range.start` to `range.end`.
#[inline]
pub(super) fn places(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

pub(super) struct Survey {
    /// The model that each number is.
    pub models: SmallVec<[Model; 1]>,
    /// The nodes that each node met, one list after another.
    targets: Vec<u32>,
    /// Where the list of each node ends.
    ends: SmallVec<[u32; 4]>,
    with_many_parents: HashMap<usize, u32>,
}

impl Survey {
    /// Has `visit` see `root`, and then each node that it [meets](Self::meet), in order of number.
    pub fn of(
        root: &Model,
        mut visit: impl FnMut(&Model, &mut Self) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (targets, ends, with_many_parents) = Default::default();
        let mut survey = Self { models: smallvec![root.clone()], targets, ends, with_many_parents };
        while let Some(model) = survey.models.get(survey.ends.len()).cloned() {
            visit(&model, &mut survey)?;
            survey.ends.try_reserve(1)?;
            survey.ends.push(number(survey.targets.len())?);
        }
        Ok(survey)
    }

    /// The survey of every node under `root`.
    pub fn of_all(root: &Model) -> Result<Self, Error> {
        Self::of(root, |model, survey| {
            model.read().children().iter().try_for_each(|edge| survey.meet(&edge.child).map(drop))
        })
    }

    /// Notes a way from the node being visited down to `model`, and returns the number of that.
    #[inline]
    pub fn meet(&mut self, model: &Model) -> Result<u32, Error> {
        let new = number(self.models.len())?;
        let mut node = new;
        // With one parent in the whole world, it cannot be met again.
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

    /// How often each node was met.
    pub fn meetings(&self) -> Result<Vec<u32>, OutOfMemory> {
        let mut counts = memory::filled(0, self.models.len())?;
        self.targets.iter().for_each(|&target| counts[target as usize] += 1);
        Ok(counts)
    }

    /// Every node, before all that are below it, by Kahn's method.
    pub fn top_down(&self) -> Result<SmallVec<[u32; 4]>, Error> {
        let mut order = smallvec![ROOT];
        if self.targets.is_empty() {
            return Ok(order);
        }
        order.try_reserve_exact(self.models.len())?;
        let mut ways_left = self.meetings()?;
        for at in 0..self.models.len() {
            let node = order[at] as usize;
            let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
            for &target in &self.targets[places(&(start..self.ends[node]))] {
                ways_left[target as usize] -= 1;
                if ways_left[target as usize] == 0 {
                    order.push(target);
                }
            }
        }
        Ok(order)
    }
}
