//! An undo log for simplify: every edit to a model is made through it.
//!
//! Invariants: an edit is either made and logged, or not made. Undoing needs no memory, so it
//! cannot fail. What an edit removes is kept until the journal is dropped, so no node is freed
//! during a call.

use std::mem::replace;

use crate::base::memory::Grow;
use crate::model::lists::index_u32;
use crate::model::node::{Edges, Name};
use crate::model::node_graph::MAX_RECURSION;
use crate::model::prefetch::{AHEAD, fetch};
use crate::model::{Contents, Edge, Error, Geometry, Material, Model, Part, PartFlags};

/// An edit to one node. What it removed is on top of the journal's stack for that type.
#[derive(Clone, Copy)]
enum Edit {
    /// The `edits` entries before this one were edits in or below the child at `index`.
    Child {
        index: u32,
        edits: u32,
    },
    Named,
    Material {
        index: u32,
    },
    Geometry {
        index: u32,
    },
    Flags {
        index: u32,
        old: PartFlags,
    },
    Count {
        index: u32,
        old: u32,
    },
    AddedParts {
        after: u32,
    },
    AddedEdge,
    ArrangedParts {
        kept: u32,
        removed: u32,
    },
    ArrangedEdges {
        kept: u32,
        removed: u32,
    },
}

/// The edits so far, and what they removed.
#[derive(Default)]
pub struct Journal {
    edits: Vec<Edit>,
    /// The models that walks started from, each with the index of its first edit.
    starts: Vec<(Model, usize)>,
    materials: Vec<Material>,
    geometries: Vec<Geometry>,
    parts: Vec<Part>,
    edges: Edges,
    /// For each item that a rearrangement kept, the index that it was swapped in from.
    swaps: Vec<u32>,
}

impl Journal {
    /// How many edits there have been.
    #[inline]
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Says that the next edits are to `model`, or below it.
    pub fn start_from(&mut self, model: &Model) -> Result<(), Error> {
        Ok(self.starts.try_push((model.clone(), self.len()))?)
    }

    /// Records that the edits from `first` on were made in or below the child at `index`.
    #[inline]
    pub fn leave_child(&mut self, index: usize, first: usize) {
        if self.len() > first {
            self.edits
                .push(Edit::Child { index: index as u32, edits: (self.len() - first) as u32 });
        }
    }

    /// Logs an edit, and reserves room for a `leave_child` at every level above it.
    #[inline]
    fn log(&mut self, edit: Edit) -> Result<(), Error> {
        const ROOM: usize = MAX_RECURSION + 2;
        index_u32(self.len() + ROOM)?;
        self.edits.try_reserve(ROOM)?;
        self.edits.push(edit);
        Ok(())
    }

    /// Gives a name to a node that has none.
    pub fn name(&mut self, node: &mut Contents, name: &[u8]) -> Result<(), Error> {
        let name = Name::new(name)?;
        self.log(Edit::Named).map(|()| node.name = name)
    }

    #[inline]
    pub fn set_material(
        &mut self,
        index: u32,
        part: &mut Part,
        new: Material,
    ) -> Result<(), Error> {
        self.materials.try_reserve(1)?;
        self.log(Edit::Material { index })?;
        self.materials.push(replace(&mut part.material, new));
        Ok(())
    }

    #[inline]
    pub fn set_geometry(
        &mut self,
        index: u32,
        own: &mut Geometry,
        new: Geometry,
    ) -> Result<(), Error> {
        self.geometries.try_reserve(1)?;
        self.log(Edit::Geometry { index })?;
        self.geometries.push(replace(own, new));
        Ok(())
    }

    #[inline]
    pub fn set_flags(&mut self, index: u32, part: &mut Part, new: PartFlags) -> Result<(), Error> {
        self.log(Edit::Flags { index, old: part.flags }).map(|()| part.flags = new)
    }

    pub fn set_count(&mut self, index: u32, part: &mut Part, new: u32) -> Result<(), Error> {
        self.log(Edit::Count { index, old: part.batch.count }).map(|()| part.batch.count = new)
    }

    /// Moves `parts` to the end of those of `node`.
    pub fn add_parts(&mut self, node: &mut Contents, parts: &mut Vec<Part>) -> Result<(), Error> {
        node.parts.try_reserve_exact(parts.len())?;
        self.log(Edit::AddedParts { after: index_u32(node.parts.len())? })?;
        node.draws = node.draws || !parts.iter().all(Part::is_empty);
        parts.drain(..).for_each(|part| node.parts.push(part));
        Ok(())
    }

    #[inline]
    pub fn add_edge(&mut self, edges: &mut Edges, edge: Edge) -> Result<(), Error> {
        edges.reserve(1)?;
        self.log(Edit::AddedEdge)?;
        edges.push(edge)
    }

    /// Keeps only the parts at the indices in `order`, in that order. Overwrites `order`.
    pub fn arrange_parts(&mut self, node: &mut Contents, order: &mut [u32]) -> Result<(), Error> {
        let (kept, removed) = (order.len(), node.parts.len() - order.len());
        if removed > 0 || !order.is_sorted() {
            self.parts.try_reserve(removed)?;
            let edit = Edit::ArrangedParts { kept: kept as u32, removed: index_u32(removed)? };
            self.bring_to_front(edit, &mut node.parts, order)?;
            self.parts.extend(node.parts.drain(kept..));
        }
        Ok(())
    }

    /// Keeps only the edges at the indices in `order`, in that order. Overwrites `order`.
    #[inline]
    pub fn arrange_edges(&mut self, edges: &mut Edges, order: &mut [u32]) -> Result<(), Error> {
        let (kept, removed) = (order.len(), edges.len() - order.len());
        if removed > 0 || !order.is_sorted() {
            self.edges.reserve(removed)?;
            let edit = Edit::ArrangedEdges { kept: kept as u32, removed: index_u32(removed)? };
            self.bring_to_front(edit, edges.as_mut_slice(), order)?;
            edges.move_last(removed, &mut self.edges);
        }
        Ok(())
    }

    fn bring_to_front<T>(
        &mut self,
        edit: Edit,
        items: &mut [T],
        order: &mut [u32],
    ) -> Result<(), Error> {
        self.swaps.try_reserve(order.len())?;
        self.log(edit)?;
        // Turns `order` into a list of swaps. An item that an earlier swap displaced is followed to
        // where it went.
        for at in 0..order.len() {
            while (order[at] as usize) < at {
                order[at] = order[order[at] as usize];
            }
        }
        for (at, &from) in order.iter().enumerate() {
            order.get(at + 4 * AHEAD).inspect(|&&later| fetch(&items[later as usize]));
            items.swap(at, from as usize);
        }
        self.swaps.extend_from_slice(order);
        Ok(())
    }

    /// Undoes every edit.
    pub fn undo(&mut self) {
        while let Some((model, first)) = self.starts.pop() {
            self.undo_in(&model, first);
        }
    }

    fn undo_in(&mut self, model: &Model, first: usize) {
        let node = &mut *model.write();
        while self.len() > first
            && let Some(edit) = self.edits.pop()
        {
            match edit {
                Edit::Child { index, edits } => {
                    let child = &node.children[index as usize].child;
                    self.undo_in(child, self.len() - edits as usize);
                }
                Edit::Named => node.name = Name::default(),
                Edit::Material { index } => {
                    node.parts[index as usize].material = self.materials.pop().unwrap_or_default();
                }
                Edit::Geometry { index } => {
                    node.parts[index as usize].geometry = self.geometries.pop()
                }
                Edit::Flags { index, old } => node.parts[index as usize].flags = old,
                Edit::Count { index, old } => node.parts[index as usize].batch.count = old,
                Edit::AddedParts { after } => {
                    node.parts.truncate(after as usize);
                    node.draws = !node.parts.iter().all(Part::is_empty);
                }
                Edit::AddedEdge => node.children.remove_last(),
                Edit::ArrangedParts { kept, removed } => {
                    let removed = self.parts.drain(self.parts.len() - removed as usize..);
                    removed.for_each(|part| node.parts.push(part));
                    self.swap_back(&mut node.parts, kept);
                }
                Edit::ArrangedEdges { kept, removed } => {
                    let returning = &self.edges[self.edges.len() - removed as usize..];
                    assert!(
                        returning.iter().all(|edge| model.level().is_above(edge.child.level())),
                        "another thread added edges to a hierarchy while it was being simplified"
                    );
                    self.edges.move_last(removed as usize, &mut node.children);
                    self.swap_back(node.children.as_mut_slice(), kept);
                }
            }
        }
    }

    fn swap_back<T>(&mut self, items: &mut [T], kept: u32) {
        let swaps = self.swaps.drain(self.swaps.len() - kept as usize..);
        swaps.enumerate().rev().for_each(|(at, from)| items.swap(at, from as usize));
    }
}
