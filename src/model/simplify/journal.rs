//! Edits to models, with what it takes to undo them without failing.

use std::mem::replace;

use crate::base::memory::Grow;
use crate::model::lookahead::{AHEAD, fetch};
use crate::model::node::{Edges, Name};
use crate::model::survey::{DEEPEST, number};
use crate::model::{Contents, Edge, Error, Geometry, Material, Model, Part, PartFlags};

/// An edit to one node. What it put aside is on top of the journal's stack for that kind of thing.
#[derive(Clone, Copy)]
enum Step {
    /// The `steps` before this one were taken in the child at `place`.
    Child {
        place: u32,
        steps: u32,
    },
    Named,
    Material {
        place: u32,
    },
    Geometry {
        place: u32,
    },
    Flags {
        place: u32,
        old: PartFlags,
    },
    Count {
        place: u32,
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

/// Each edit is made whole and noted, or not made. Nothing is freed until the journal is dropped.
#[derive(Default)]
pub struct Journal {
    steps: Vec<Step>,
    /// The models that edits started from, with the first step of each.
    starts: Vec<(Model, usize)>,
    materials: Vec<Material>,
    geometries: Vec<Geometry>,
    parts: Vec<Part>,
    edges: Edges,
    /// For each item that an arrangement kept, the place that it was swapped in from.
    swaps: Vec<u32>,
}

impl Journal {
    /// How many steps there have been.
    #[inline]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Says that the next edits are to `model`, or below it.
    pub fn start_from(&mut self, model: &Model) -> Result<(), Error> {
        Ok(self.starts.try_push((model.clone(), self.len()))?)
    }

    /// Says that the steps from `first` on were taken in the child at `place`.
    #[inline]
    pub fn leave_child(&mut self, place: usize, first: usize) {
        if self.len() > first {
            self.steps
                .push(Step::Child { place: place as u32, steps: (self.len() - first) as u32 });
        }
    }

    /// Notes a step, and keeps room to leave every child that it is in.
    #[inline]
    fn note(&mut self, step: Step) -> Result<(), Error> {
        const ROOM: usize = DEEPEST + 2;
        number(self.len() + ROOM)?;
        self.steps.try_reserve(ROOM)?;
        self.steps.push(step);
        Ok(())
    }

    /// Gives a name to a node that has none.
    pub fn name(&mut self, node: &mut Contents, name: &[u8]) -> Result<(), Error> {
        let name = Name::new(name)?;
        self.note(Step::Named).map(|()| node.name = name)
    }

    #[inline]
    pub fn set_material(
        &mut self,
        place: u32,
        part: &mut Part,
        new: Material,
    ) -> Result<(), Error> {
        self.materials.try_reserve(1)?;
        self.note(Step::Material { place })?;
        self.materials.push(replace(&mut part.material, new));
        Ok(())
    }

    #[inline]
    pub fn set_geometry(
        &mut self,
        place: u32,
        own: &mut Geometry,
        new: Geometry,
    ) -> Result<(), Error> {
        self.geometries.try_reserve(1)?;
        self.note(Step::Geometry { place })?;
        self.geometries.push(replace(own, new));
        Ok(())
    }

    #[inline]
    pub fn set_flags(&mut self, place: u32, part: &mut Part, new: PartFlags) -> Result<(), Error> {
        self.note(Step::Flags { place, old: part.flags }).map(|()| part.flags = new)
    }

    pub fn set_count(&mut self, place: u32, part: &mut Part, new: u32) -> Result<(), Error> {
        self.note(Step::Count { place, old: part.batch.count }).map(|()| part.batch.count = new)
    }

    /// Moves `parts` to the end of those of `node`.
    pub fn add_parts(&mut self, node: &mut Contents, parts: &mut Vec<Part>) -> Result<(), Error> {
        node.parts.try_reserve_exact(parts.len())?;
        self.note(Step::AddedParts { after: number(node.parts.len())? })?;
        node.draws = node.draws || !parts.iter().all(Part::is_empty);
        parts.drain(..).for_each(|part| node.parts.push(part));
        Ok(())
    }

    #[inline]
    pub fn add_edge(&mut self, edges: &mut Edges, edge: Edge) -> Result<(), Error> {
        edges.reserve(1)?;
        self.note(Step::AddedEdge)?;
        edges.push(edge)
    }

    /// Leaves `node` the parts at the places in `order`, which is used up.
    pub fn arrange_parts(&mut self, node: &mut Contents, order: &mut [u32]) -> Result<(), Error> {
        let (kept, removed) = (order.len(), node.parts.len() - order.len());
        if removed > 0 || !order.is_sorted() {
            self.parts.try_reserve(removed)?;
            let step = Step::ArrangedParts { kept: kept as u32, removed: number(removed)? };
            self.bring_to_front(step, &mut node.parts, order)?;
            self.parts.extend(node.parts.drain(kept..));
        }
        Ok(())
    }

    /// Leaves of `edges` those at the places in `order`, which is used up.
    #[inline]
    pub fn arrange_edges(&mut self, edges: &mut Edges, order: &mut [u32]) -> Result<(), Error> {
        let (kept, removed) = (order.len(), edges.len() - order.len());
        if removed > 0 || !order.is_sorted() {
            self.edges.reserve(removed)?;
            let step = Step::ArrangedEdges { kept: kept as u32, removed: number(removed)? };
            self.bring_to_front(step, edges.as_mut_slice(), order)?;
            edges.move_last(removed, &mut self.edges);
        }
        Ok(())
    }

    fn bring_to_front<T>(
        &mut self,
        step: Step,
        items: &mut [T],
        order: &mut [u32],
    ) -> Result<(), Error> {
        self.swaps.try_reserve(order.len())?;
        self.note(step)?;
        // An item that an earlier swap took from its place is where that swap left it.
        for at in 0..order.len() {
            while (order[at] as usize) < at {
                order[at] = order[order[at] as usize];
            }
        }
        for (at, &from) in order.iter().enumerate() {
            if let Some(&later) = order.get(at + 4 * AHEAD) {
                fetch(&items[later as usize]);
            }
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
            && let Some(step) = self.steps.pop()
        {
            match step {
                Step::Child { place, steps } => {
                    let child = &node.children[place as usize].child;
                    self.undo_in(child, self.len() - steps as usize);
                }
                Step::Named => node.name = Name::default(),
                Step::Material { place } => {
                    node.parts[place as usize].material = self.materials.pop().unwrap_or_default();
                }
                Step::Geometry { place } => {
                    node.parts[place as usize].geometry = self.geometries.pop()
                }
                Step::Flags { place, old } => node.parts[place as usize].flags = old,
                Step::Count { place, old } => node.parts[place as usize].batch.count = old,
                Step::AddedParts { after } => {
                    node.parts.truncate(after as usize);
                    node.draws = !node.parts.iter().all(Part::is_empty);
                }
                Step::AddedEdge => node.children.remove_last(),
                Step::ArrangedParts { kept, removed } => {
                    let removed = self.parts.drain(self.parts.len() - removed as usize..);
                    removed.for_each(|part| node.parts.push(part));
                    self.swap_back(&mut node.parts, kept);
                }
                Step::ArrangedEdges { kept, removed } => {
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
