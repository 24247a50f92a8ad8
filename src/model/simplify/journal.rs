//! Changes to models that can be made, and undone, without failing.

use std::mem::{swap, take};

use crate::model::lookahead::{BATCH, FEW, touch, touch_arrays};
use crate::model::node::{Edges, Name, Parts};
use crate::model::{Geometry, Material, Model};

/// What nodes, given by number, are to have in place of what they have.
#[derive(Default)]
pub struct Changes {
    pub names: Vec<(u32, Name)>,
    pub parts: Vec<(u32, Parts)>,
    /// A new material for the part at a place, where nothing else about a node's parts changes.
    pub materials: Vec<(u32, u32, Material)>,
    pub children: Vec<(u32, Edges)>,
    /// Pairs of edges that are to change places, in turn.
    pub swaps: Vec<(u32, [u32; 2])>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        let Self { names, parts, materials, children, swaps } = self;
        names.len() + parts.len() + materials.len() + children.len() + swaps.len() == 0
    }
}

/// Changes, and the nodes that their numbers stand for.
pub struct Journal {
    pub changes: Changes,
    pub models: Vec<Model>,
}

impl Journal {
    /// Makes the changes and keeps what they replace, so that a second call undoes them.
    pub fn exchange(&mut self) {
        let Changes { names, parts, materials, children, swaps } = &mut self.changes;
        let write = |node: u32| self.models[node as usize].write();
        names.iter_mut().for_each(|(node, name)| swap(&mut write(*node).name, name));
        parts.iter_mut().for_each(|(node, parts)| write(*node).exchange_parts(parts));
        for (node, place, material) in materials {
            swap(&mut write(*node).parts[*place as usize].material, material);
        }
        children.iter_mut().for_each(|(node, edges)| swap(&mut write(*node).children, edges));
        swaps.iter().for_each(|&(node, pair)| write(node).children.swap(pair));
        swaps.reverse();
    }
}

impl Drop for Journal {
    /// Frees what was replaced, a batch at a time.
    fn drop(&mut self) {
        if self.models.len() <= FEW {
            return;
        }
        for batch in self.changes.parts.chunks_mut(BATCH) {
            let parts = batch.iter().flat_map(|(_, parts)| parts.iter().take(BATCH));
            let geometries = parts.flat_map(|part| &part.geometry);
            geometries.clone().for_each(Geometry::touch);
            touch_arrays(geometries.filter(|geometry| geometry.0.is_unique()));
            batch.iter_mut().for_each(|(_, parts)| drop(take(parts)));
        }
        for batch in self.changes.children.chunks_mut(BATCH) {
            let edges = || batch.iter().flat_map(|(_, edges)| edges.iter().take(BATCH));
            edges().for_each(|edge| touch(edge.child.address()));
            edges().for_each(|edge| touch(edge.child.standing().parents()));
            batch.iter_mut().for_each(|(_, edges)| drop(take(edges)));
        }
        Model::release_all(take(&mut self.models));
    }
}
