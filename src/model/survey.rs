//! The nodes under a model, each numbered and visited once however many edges lead to it.

use std::ops::{Index, IndexMut, Range};

use hashbrown::HashMap;

use super::{Contents, Error, Model};
use crate::memory::{Grow, OutOfMemory};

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
    pub model: Model,
    /// Its edges in [`Survey::targets`].
    pub edges: Range<u32>,
    /// Whether several edges of the survey lead to it.
    pub is_shared: bool,
    is_described: bool,
    pub facts: T,
}

pub(super) struct Survey<T> {
    pub nodes: Vec<Surveyed<T>>,
    /// Where the edges lead: those of each node together, in the order the nodes were described.
    pub targets: Vec<u32>,
    /// Every node, after all that are below it.
    pub bottom_up: Vec<u32>,
}

impl<T: Default> Survey<T> {
    /// Walks the hierarchy depth first, each node before its children. `describe` gives the facts to
    /// keep about a node, and whether to follow its edges.
    pub fn of(
        root: &Model,
        mut describe: impl FnMut(&Model, &Contents) -> Result<(T, bool), Error>,
    ) -> Result<Self, Error> {
        let mut survey = Self { nodes: Vec::new(), targets: Vec::new(), bottom_up: Vec::new() };
        let mut numbers = HashMap::new();
        let mut path: Vec<(u32, Range<u32>)> = Vec::new();
        let mut next = survey.add(root)?;
        loop {
            if !survey[next].is_described {
                let model = survey[next].model.clone();
                let contents = model.read();
                let (facts, follows_edges) = describe(&model, &contents)?;
                let start = number(survey.targets.len())?;
                for edge in if follows_edges { contents.children() } else { &[] } {
                    let target = survey.find_or_add(&edge.child, &mut numbers)?;
                    survey.targets.try_push(target)?;
                }
                let edges = start..number(survey.targets.len())?;
                path.try_push((next, edges.clone()))?;
                let node = &mut survey[next];
                (node.facts, node.edges, node.is_described) = (facts, edges, true);
            }
            next = loop {
                let Some((node, edges)) = path.last_mut() else { return Ok(survey) };
                if let Some(edge) = edges.next() {
                    break survey.targets[edge as usize];
                }
                survey.bottom_up.try_push(*node)?;
                path.pop();
            };
        }
    }

    #[inline]
    fn add(&mut self, model: &Model) -> Result<u32, Error> {
        let node = number(self.nodes.len())?;
        self.nodes.try_push(Surveyed {
            model: model.clone(),
            edges: 0..0,
            is_shared: false,
            is_described: false,
            facts: T::default(),
        })?;
        Ok(node)
    }

    #[inline]
    fn find_or_add(
        &mut self,
        model: &Model,
        numbers: &mut HashMap<usize, u32>,
    ) -> Result<u32, Error> {
        // With one parent in the whole world, it cannot be met again.
        if model.standing().parents() == 1 {
            return self.add(model);
        }
        if let Some(&node) = numbers.get(&model.address()) {
            self[node].is_shared = true;
            return Ok(node);
        }
        let node = self.add(model)?;
        numbers.try_reserve(1)?;
        numbers.insert(model.address(), node);
        Ok(node)
    }
}

impl<T> Survey<T> {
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
