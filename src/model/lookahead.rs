//! Asking for scattered memory before it is needed.
//!
//! Each object of a large hierarchy would cost a full wait for memory. Asking is harmless, so it
//! may go by guesses, and by addresses that are out of date.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::node::Node;
use super::shared::{Object, Shared};
use super::{Contents, Edge, Geometry, Model, Part};
use crate::base::memory::prefetch_bytes;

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

/// Where a node's first geometry, edges and children are, which can be read without the node's lock.
#[derive(Default)]
pub(super) struct Hint {
    geometry: AtomicUsize,
    edges: AtomicUsize,
    children: [AtomicUsize; 2],
}

impl Hint {
    #[inline]
    pub fn set(&self, contents: &Contents) {
        if let [Part { geometry: Some(geometry), .. }, ..] = contents.parts() {
            self.geometry.store(geometry.0.heap_ptr().addr(), Relaxed);
        }
        if let edges @ [first, ..] = contents.children() {
            self.edges.store(edges.as_ptr().addr(), Relaxed);
            for (hint, edge) in self.children.iter().zip([first, edges.get(1).unwrap_or(first)]) {
                hint.store(edge.child.0.heap_ptr().addr(), Relaxed);
            }
        }
    }

    /// Asks for the first edges and children, and the first `bytes` of the geometry.
    #[inline(always)]
    pub fn fetch(&self, bytes: usize) {
        let address = |hint: &AtomicUsize| std::ptr::without_provenance::<u8>(hint.load(Relaxed));
        // To ask for address 0 would search the page tables each time.
        let (geometry, edges) = (address(&self.geometry), address(&self.edges));
        prefetch_bytes(
            select_unpredictable(geometry.is_null(), std::ptr::from_ref(self).cast(), geometry),
            bytes,
        );
        if !edges.is_null() {
            prefetch_bytes(edges, 3 * size_of::<Edge>());
            self.children
                .iter()
                .for_each(|child| prefetch_bytes(address(child), size_of::<Object<Node>>()));
        }
    }
}

/// The address of the last node that a walk came to.
#[derive(Default)]
pub(super) struct Trail(usize);

impl Trail {
    /// Asks for what lies a little after `model`, if the walk is going through memory in order. It is
    /// in a hierarchy that was built depth first, as most are.
    #[inline(always)]
    pub fn come_to(&mut self, model: &Model) {
        if std::mem::replace(&mut self.0, model.address()).abs_diff(model.address()) < 1 << 16 {
            prefetch_bytes(model.0.heap_ptr().cast::<u8>().wrapping_add(4096), 512);
        }
    }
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
