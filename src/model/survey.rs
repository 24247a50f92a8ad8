//! The nodes under a model, each numbered and visited once however many edges lead to it.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut, Range};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::lookahead::{self, BATCH, FEW};
use super::{Contents, Error, Model};
use crate::memory::{self, Grow, OutOfMemory};

/// The number of the model that was surveyed.
pub(super) const ROOT: u32 = 0;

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

/// The nodes that have been met, and those of them that have yet to be described.
#[derive(Default)]
struct Frontier {
    queue: VecDeque<Model>,
    count: usize,
    numbers: HashMap<usize, u32>,
}

impl Frontier {
    #[inline]
    fn meet(&mut self, model: &Model) -> Result<u32, Error> {
        let new = number(self.count)?;
        // With one parent in the whole world, it cannot be met again.
        if model.standing().parents() > 1 {
            self.numbers.try_reserve(1)?;
            let known = *self.numbers.entry(model.address()).or_insert(new);
            if known != new {
                return Ok(known);
            }
        }
        self.queue.try_reserve(1)?;
        self.queue.push_back(model.clone());
        self.count += 1;
        Ok(new)
    }
}

impl<T> Survey<T> {
    /// Walks the hierarchy breadth first. `describe` gives the facts to keep about a node, and whether
    /// to follow its edges. `models`, if given, gains a handle to each node.
    pub fn of(
        root: &Model,
        mut models: Option<&mut Vec<Model>>,
        mut describe: impl FnMut(&Model, &Contents) -> Result<(T, bool), Error>,
    ) -> Result<Self, Error> {
        let (mut nodes, mut targets, mut frontier) = (Vec::new(), Vec::new(), Frontier::default());
        frontier.meet(root)?;
        let mut batch = SmallVec::<[Model; BATCH]>::new();
        while !frontier.queue.is_empty() {
            batch.extend(frontier.queue.drain(..frontier.queue.len().min(BATCH)));
            let mut guards = SmallVec::<[_; BATCH]>::new();
            guards.extend(batch.iter().map(Model::guard));
            if frontier.count > FEW {
                lookahead::touch_lists(&guards);
                if models.is_none() {
                    lookahead::touch_geometries(&guards);
                }
                lookahead::touch_children(&guards);
            }
            let mut end = number(targets.len())?;
            let first = nodes.len();
            for (model, contents) in batch.iter().zip(&guards) {
                let (facts, follows_edges) = describe(model, contents)?;
                let start = end;
                end = number(
                    start as usize + if follows_edges { contents.children().len() } else { 0 },
                )?;
                nodes.try_push(Surveyed { edges: start..end, is_shared: false, facts })?;
            }
            // Apart from the loop above, because counting a reference waits for all earlier stores.
            for (node, contents) in nodes[first..].iter().zip(&guards) {
                for edge in &contents.children()[..node.edges.len()] {
                    targets.try_push(frontier.meet(&edge.child)?)?;
                }
            }
            drop(guards);
            if let Some(models) = &mut models {
                models.try_reserve(batch.len())?;
                models.extend(batch.drain(..));
            }
            batch.clear();
        }
        let mut survey = Self { top_down: memory::with_capacity(nodes.len())?, nodes, targets };
        survey.order()?;
        Ok(survey)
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
