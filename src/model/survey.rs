//! The nodes under a model, each numbered and visited once however many edges lead to it.

use std::ops::{Index, IndexMut, Range};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::lookahead::{AHEAD, FEW, fetch, fetch_children, fetch_object};
use super::{Contents, Error, Model};
use crate::memory::{self, Grow, OutOfMemory};

/// The number of the model that was surveyed.
pub(super) const ROOT: u32 = 0;

/// How many nodes are locked for reading at a time.
const BATCH: usize = 256;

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

pub(super) struct Surveyed<T> {
    /// Its edges in [`Survey::targets`].
    pub edges: Range<u32>,
    /// Whether several edges of the survey lead to it.
    pub is_shared: bool,
    pub facts: T,
}

pub(super) struct Survey<T> {
    /// In breadth-first order.
    pub nodes: Vec<Surveyed<T>>,
    /// Where the edges lead, node by node.
    pub targets: Vec<u32>,
    /// Every node, before all that are below it.
    pub top_down: Vec<u32>,
}

/// Numbers nodes as they are met.
#[derive(Default)]
struct Numbering {
    count: usize,
    /// Those that have been met since this was last emptied.
    new: SmallVec<[Model; 8]>,
    with_many_parents: HashMap<usize, u32>,
}

impl Numbering {
    #[inline]
    fn meet(&mut self, model: &Model) -> Result<u32, Error> {
        let next = number(self.count)?;
        // With one parent in the whole world, it cannot be met again.
        if model.standing().parents() > 1 {
            self.with_many_parents.try_reserve(1)?;
            let known = *self.with_many_parents.entry(model.address()).or_insert(next);
            if known != next {
                return Ok(known);
            }
        }
        self.new.try_reserve(1)?;
        self.new.push(model.clone());
        self.count += 1;
        Ok(next)
    }
}

impl<T> Survey<T> {
    /// Walks the hierarchy breadth first, and returns its survey and the model that each number is.
    ///
    /// `describe` gives the facts to keep about a node, and whether to follow its edges. `prefetch` asks
    /// for whatever that reads beyond the nodes and their edges.
    pub fn of(
        root: &Model,
        prefetch: impl Fn(&Contents),
        mut describe: impl FnMut(&Model, &Contents) -> Result<(T, bool), Error>,
    ) -> Result<(Self, Vec<Model>), Error> {
        let (mut nodes, mut targets, mut models) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbering = Numbering::default();
        numbering.meet(root)?;
        while nodes.len() < numbering.count {
            models.try_reserve(numbering.new.len())?;
            numbering.new.drain(..).for_each(|model| models.push(model));
            let first = nodes.len();
            let batch = &models[first..models.len().min(first + BATCH)];
            let mut guards = SmallVec::<[_; BATCH]>::new();
            batch.iter().for_each(|model| guards.push(model.guard()));
            nodes.try_reserve(batch.len())?;
            for (at, (model, contents)) in batch.iter().zip(&guards).enumerate() {
                if models.len() > FEW {
                    if let Some(later) = models.get(first + at + BATCH) {
                        fetch_object(&later.0);
                    }
                    if let Some(later) = guards.get(at + 2 * AHEAD) {
                        fetch(later.children());
                    }
                    if let Some(later) = guards.get(at + AHEAD) {
                        fetch_children(later.children());
                        prefetch(later);
                    }
                }
                let (facts, follows_edges) = describe(model, contents)?;
                let start = number(targets.len())?;
                for edge in if follows_edges { contents.children() } else { &[] } {
                    targets.try_push(numbering.meet(&edge.child)?)?;
                }
                nodes.push(Surveyed {
                    edges: start..number(targets.len())?,
                    is_shared: false,
                    facts,
                });
            }
        }
        let mut survey = Self { top_down: memory::with_capacity(nodes.len())?, nodes, targets };
        survey.order()?;
        Ok((survey, models))
    }

    /// Fills `top_down` by Kahn's method, and marks the nodes that are shared.
    fn order(&mut self) -> Result<(), Error> {
        let is_tree = self.targets.len() < self.nodes.len();
        if is_tree {
            self.top_down.extend(0..self.nodes.len() as u32);
            return Ok(());
        }
        let mut parents_left = memory::filled(0u32, self.nodes.len())?;
        self.targets.iter().for_each(|&target| parents_left[target as usize] += 1);
        self.nodes
            .iter_mut()
            .zip(&parents_left)
            .for_each(|(node, &count)| node.is_shared = count > 1);
        self.top_down.push(ROOT);
        for at in 0..self.nodes.len() {
            for &child in &self.targets[places(&self[self.top_down[at]].edges)] {
                parents_left[child as usize] -= 1;
                if parents_left[child as usize] == 0 {
                    self.top_down.push(child);
                }
            }
        }
        Ok(())
    }

    /// Where the edges of `node` lead.
    #[inline]
    pub fn children(&self, node: u32) -> &[u32] {
        &self.targets[places(&self[node].edges)]
    }
}

impl<T> Index<u32> for Survey<T> {
    type Output = Surveyed<T>;

    #[inline]
    fn index(&self, node: u32) -> &Surveyed<T> {
        &self.nodes[node as usize]
    }
}

impl<T> IndexMut<u32> for Survey<T> {
    #[inline]
    fn index_mut(&mut self, node: u32) -> &mut Surveyed<T> {
        &mut self.nodes[node as usize]
    }
}
