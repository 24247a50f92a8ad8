//! Changes to models that can be made, and undone, without failing.

use std::mem::{swap, take};

use crate::model::lookahead::{self, AHEAD, FEW, fetch, fetch_children, fetch_object};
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
    /// Frees what was replaced, and then the nodes that were joined away, each before its children.
    fn drop(&mut self) {
        if self.models.len() <= FEW {
            return;
        }
        fn geometries((_, parts): &(u32, Parts)) -> impl Iterator<Item = &Geometry> {
            parts.iter().take(AHEAD).flat_map(|part| &part.geometry)
        }
        drop_in_turn(
            take(&mut self.changes.parts),
            |later| geometries(later).for_each(|geometry| fetch_object(&geometry.0)),
            |next| geometries(next).filter(|it| it.0.is_unique()).for_each(|it| fetch(it.words())),
        );
        drop_in_turn(
            take(&mut self.changes.children),
            |(_, later)| fetch(&**later),
            |(_, next)| fetch_children(next),
        );
        drop_in_turn(
            take(&mut self.models),
            |later| fetch_object(&later.0),
            |next| {
                if next.0.is_unique() {
                    let contents = next.read();
                    fetch(contents.children());
                    lookahead::geometries(&contents).for_each(|geometry| fetch_object(&geometry.0));
                }
            },
        );
    }
}

/// Drops `items`. Each is shown to `later` well beforehand, and to `next` shortly before.
#[inline(always)]
fn drop_in_turn<T>(items: Vec<T>, later: impl Fn(&T), next: impl Fn(&T)) {
    let mut items = items.into_iter();
    while items.next().is_some() {
        items.as_slice().get(4 * AHEAD).map(&later);
        items.as_slice().get(2 * AHEAD).map(&next);
    }
}
