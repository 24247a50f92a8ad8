//! The nodes and edges of a hierarchy, which is a directed acyclic graph of reference-counted
//! nodes.
//!
//! A node's flags and unit are fixed, and its name, parts and edges are behind its lock. Locks are
//! only ever taken from ancestor to descendant. Invariant: a node's count of parents is the number
//! of edges to it.

use std::mem;
use std::ops::Deref;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use glam::DAffine3;
use smallvec::SmallVec;
use triomphe::Arc;

use super::identity::identified_by_address;
use super::level::TopologicalLevel;
use super::{Error, Part};
use crate::base::memory;

const LAYER_LIMIT: i32 = 500;

bitflags::bitflags! {
    /// What a model is for. Other bits are the caller's: they are kept and compared.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModelFlags: u32 {
        /// Its children are variants: it is not drawn, and the application picks one of them.
        const GROUP = 1;
        /// It and all below it are hidden from spatial queries.
        const NO_SPATIAL_QUERY = 2;
        const _ = !0;
    }
}

/// A model's link to a child.
#[derive(Debug)]
pub struct Edge {
    /// The child, which may have other parents.
    pub child: Model,
    /// A point `p` of the child lies at `transform * (p * child.unit() / parent.unit())`.
    pub transform: DAffine3,
}

/// A list of edges that keeps their children's counts of parents, and is dropped without recursion.
#[derive(Default)]
pub(super) struct Edges(Vec<Edge>);

impl Edges {
    pub fn with_capacity(capacity: usize) -> Result<Self, Error> {
        Ok(Self(memory::with_capacity(capacity)?))
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), Error> {
        // Many nodes have one child, and a vector would start with room for four.
        Ok(if self.0.is_empty() {
            self.0.try_reserve_exact(more)
        } else {
            self.0.try_reserve(more)
        }?)
    }

    /// Appends an edge. The caller sees to it that this closes no cycle.
    #[inline]
    pub fn push(&mut self, edge: Edge) -> Result<(), Error> {
        self.reserve(1)?;
        edge.child.level().gain_parent();
        self.0.push(edge);
        Ok(())
    }

    pub fn remove_last(&mut self) {
        self.0.pop().inspect(|edge| edge.child.level().lose_parent());
    }

    /// Moves the last `count` edges to the end of `other`, which has room for them.
    #[inline]
    pub fn move_last(&mut self, count: usize, other: &mut Self) {
        other.0.extend(self.0.drain(self.0.len() - count..));
    }

    /// The edges, to reorder them.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [Edge] {
        &mut self.0
    }
}

impl Deref for Edges {
    type Target = [Edge];

    #[inline]
    fn deref(&self) -> &[Edge] {
        &self.0
    }
}

impl Drop for Edges {
    /// Frees the nodes that lose their last reference, without recursing or allocating.
    ///
    /// The path back up is stored in the nodes being freed (pointer reversal, as in Schorr and
    /// Waite's marking): each holds its parent's remaining edges, and after them an edge to the
    /// node before it on the path.
    fn drop(&mut self) {
        let edges = &mut self.0;
        let (mut way_back, mut depth) = (None, 0usize);
        loop {
            while let Some(Edge { child, transform }) = edges.pop() {
                child.level().lose_parent();
                let Some(mut dying) = Arc::into_unique(child.0) else { continue };
                let contents = dying.contents.get_mut();
                let own = &mut contents.unwrap_or_else(PoisonError::into_inner).children.0;
                if !own.is_empty() {
                    // This cannot allocate: an edge was just popped.
                    edges.extend(way_back);
                    mem::swap(edges, own);
                    way_back = Some(Edge { child: Model(dying.shareable()), transform });
                    depth += 1;
                }
            }
            let Some(Edge { child: dying, .. }) = way_back else { return };
            mem::swap(edges, &mut dying.write().children.0);
            depth -= 1;
            way_back = if depth > 0 { edges.pop() } else { None };
        }
    }
}

/// A node's parts. Most nodes have at most one, which is stored inline.
pub(super) type Parts = SmallVec<[Part; 1]>;

/// Empty for no name, and otherwise the name's bytes followed by a zero.
#[derive(Default)]
pub(super) struct Name(SmallVec<[u8; 16]>);

impl Name {
    pub fn new(name: &[u8]) -> Result<Self, Error> {
        let mut bytes = SmallVec::new();
        if !name.is_empty() {
            bytes.try_reserve_exact(name.len() + 1)?;
            bytes.extend_from_slice(name);
            bytes.push(0);
        }
        Ok(Self(bytes))
    }
}

/// What can change in a model.
#[derive(Default)]
pub struct Contents {
    pub(super) name: Name,
    pub(super) parts: Parts,
    /// Whether any part is not empty. Kept here, so that finding out reads no geometry.
    pub(super) draws: bool,
    pub(super) children: Edges,
}

impl Contents {
    /// Its name, which is empty if it has none.
    #[inline]
    pub fn name(&self) -> &[u8] {
        self.name.0.split_last().map_or(&[], |(_, name)| name)
    }

    /// Its name with a zero byte after it, if it has one.
    pub fn name_with_nul(&self) -> Option<&[u8]> {
        Some(&*self.name.0).filter(|bytes| !bytes.is_empty())
    }

    /// What it draws itself.
    #[inline]
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The edges to its children.
    #[inline]
    pub fn children(&self) -> &[Edge] {
        &self.children
    }
}

pub(crate) struct ModelData {
    level: TopologicalLevel,
    flags: ModelFlags,
    unit: f64,
    contents: RwLock<Contents>,
}

/// A handle to a node of a hierarchy. A clone is another handle to the same node.
///
/// Threads may read a hierarchy and add to it at once: of edges that would close a cycle together,
/// one is refused. [`simplify`](Self::simplify) needs sole use of the hierarchy, and may panic without.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

identified_by_address!(Model);

impl Model {
    /// A model with no parts or children. An empty name is none; `unit` is in metres.
    pub fn new(name: impl AsRef<[u8]>, flags: ModelFlags, unit: f64) -> Result<Self, Error> {
        if !(unit > 0.0 && unit.is_finite()) {
            return Err(Error::Unit);
        }
        let contents =
            RwLock::new(Contents { name: Name::new(name.as_ref())?, ..Contents::default() });
        let level = TopologicalLevel::default();
        Ok(Self(Arc::try_new(ModelData { level, flags, unit, contents })?))
    }

    /// Its flags, which never change.
    #[inline]
    pub fn flags(&self) -> ModelFlags {
        self.0.flags
    }

    /// How many metres its unit of length is.
    #[inline]
    pub fn unit(&self) -> f64 {
        self.0.unit
    }

    /// Its name, parts and children. A call that would change them waits until this is dropped.
    #[inline]
    pub fn read(&self) -> impl Deref<Target = Contents> + '_ {
        self.0.contents.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Appends `part`, which must be empty or have a batch of whole primitives within its geometry.
    pub fn add_part(&self, part: Part) -> Result<(), Error> {
        part.check()?;
        let mut contents = self.write();
        contents.parts.try_reserve(1)?;
        contents.draws |= !part.is_empty();
        contents.parts.push(Part { layer: part.layer.clamp(-LAYER_LIMIT, LAYER_LIMIT), ..part });
        Ok(())
    }

    /// What identifies it while it lives.
    #[inline]
    pub(super) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    #[inline]
    pub(super) fn level(&self) -> &TopologicalLevel {
        &self.0.level
    }

    #[inline]
    pub(super) fn try_read(&self) -> Option<impl Deref<Target = Contents> + '_> {
        self.0.contents.try_read().ok()
    }

    #[inline]
    pub(super) fn write(&self) -> RwLockWriteGuard<'_, Contents> {
        self.0.contents.write().unwrap_or_else(PoisonError::into_inner)
    }
}
