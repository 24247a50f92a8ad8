//! Asking for scattered memory before it is needed.
//!
//! Each object of a large hierarchy would cost a full wait for memory. Asking is harmless, so it
//! may go by guesses, and by addresses that are out of date.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::shared::Shared;
use super::{Contents, Edge, Geometry, Model, Part};
use crate::memory::prefetch_bytes;

/// How far ahead in a list to ask for an object. One that leads to it is asked for as far again.
pub(super) const AHEAD: usize = 4;

/// Enough of a geometry for all but its arrays.
pub(super) const GEOMETRY_HEAD: usize = 56;

/// Asks for `value`.
#[inline(always)]
pub(super) fn fetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// Asks for an object and its count.
#[inline(always)]
pub(super) fn fetch_object<T>(object: &Shared<T>) {
    prefetch_bytes(object.heap_ptr().cast(), size_of::<usize>() + size_of_val(&**object));
}

/// Asks for the count, layout and fingerprint of a geometry.
#[inline(always)]
pub(super) fn fetch_head(geometry: &Geometry) {
    prefetch_bytes(geometry.0.heap_ptr().cast(), GEOMETRY_HEAD);
}

/// Asks for the geometry of a part a little after the one at `place`.
#[inline(always)]
pub(super) fn fetch_later_part(parts: &[Part], place: usize) {
    parts.get(place + 2 * AHEAD).and_then(|part| part.geometry.as_ref()).map(fetch_head);
}

/// Where a node's first geometry and its edges are, which can be read without the node's lock.
#[derive(Default)]
pub(super) struct Hint {
    geometry: AtomicUsize,
    edges: AtomicUsize,
}

impl Hint {
    #[inline]
    pub fn set(&self, contents: &Contents) {
        if let [Part { geometry: Some(geometry), .. }, ..] = contents.parts() {
            self.geometry.store(geometry.0.heap_ptr().addr(), Relaxed);
        }
        if let [first, ..] = contents.children() {
            self.edges.store(std::ptr::from_ref(first).addr(), Relaxed);
        }
    }

    /// Asks for the first edges, and the first `bytes` of the geometry.
    #[inline(always)]
    pub fn fetch(&self, bytes: usize) {
        // To ask for address 0 would search the page tables each time.
        let or_self = |hint: &AtomicUsize| {
            let (address, own) = (hint.load(Relaxed), std::ptr::from_ref(self).addr());
            std::ptr::without_provenance(select_unpredictable(address == 0, own, address))
        };
        prefetch_bytes(or_self(&self.geometry), bytes);
        prefetch_bytes(or_self(&self.edges), 3 * size_of::<Edge>());
    }
}

/// Asks for what lies a little after `model`. Most hierarchies are built depth first, and then that
/// is the nodes and edges that a walk comes to next.
#[inline(always)]
pub(super) fn fetch_successors(model: &Model) {
    prefetch_bytes(model.0.heap_ptr().cast::<u8>().wrapping_add(3072), 512);
}

/// Asks for the first children, and for `bytes` of their geometries.
#[inline(always)]
pub(super) fn fetch_first_children(edges: &[Edge], bytes: usize) {
    edges.iter().take(AHEAD).for_each(|edge| fetch_object(&edge.child.0));
    edges.iter().take(AHEAD).for_each(|edge| edge.child.hint().fetch(bytes));
}

/// Asks for children a little after the one at `place`, and for `bytes` of their geometries.
#[inline(always)]
pub(super) fn fetch_later_children(edges: &[Edge], place: usize, bytes: usize) {
    if let Some(next) = edges.get(place + AHEAD) {
        next.child.hint().fetch(bytes);
        if let Some(later) = edges.get(place + 4 * AHEAD) {
            fetch_object(&later.child.0);
        }
    }
}
