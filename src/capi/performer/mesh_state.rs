//! The state behind a `pfMesh`, and the way from a caller's pointers to it.
//!
//! Adds defer two kinds of work: welding queued faces, and linking faces into rings. Any number of
//! threads may read a mesh, so the first reader that needs the result finishes it under a lock and
//! publishes that in `stage`. Later readers take no lock.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::registry::{CountedPointer, Object, state_of};
use super::types::pfSphere;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::lazy_array::LazyArray;
use crate::capi::support::pointers::reference;
use crate::topology::{
    Bounds, Face, FaceQueue, Faces, Mesh, Options, Point, Rings, Style, Vertex, Vertices,
};

pub type pfMesh = Object<SharedMesh>;
pub type pfMeshVertex = Element;
pub type pfMeshFace = Element;

/// What a pointer to a vertex or a face leads to. It is never written to once it is made.
pub struct Element {
    mesh: *mut SharedMesh,
    index: usize,
}

/// A stage: no face is queued, but some may not be in the rings. At stage 0, some may be queued.
const WELDED: u8 = 1;
/// A stage: no work is deferred.
const LINKED: u8 = 2;

/// The state of a `pfMesh`.
pub struct SharedMesh {
    /// The stage that is known to be reached, or 0. Readers advance it, holding `finishing`.
    stage: AtomicU8,
    finishing: Mutex<()>,
    mesh: UnsafeCell<Mesh>,
    queue: UnsafeCell<FaceQueue>,
    /// Whether the caller has a pointer to the box, which must stay current, so no face is queued.
    bounds_are_watched: AtomicBool,
    /// Element `i` stands for both vertex `i` and face `i`; the call that gets it knows which.
    elements: LazyArray<Element>,
    /// The `pfMalloc` coordinate arrays of added geosets, by address. Vertices point into them.
    pub coordinate_arrays: HashMap<usize, CountedPointer<c_void>>,
    /// The grid's size and sphere are stored for their getters, and have no effect.
    pub grid_size: [f32; 3],
    pub grid_sphere: pfSphere,
}

impl SharedMesh {
    pub fn new() -> Self {
        Self {
            stage: AtomicU8::new(0),
            finishing: Mutex::new(()),
            mesh: UnsafeCell::default(),
            queue: UnsafeCell::default(),
            bounds_are_watched: AtomicBool::new(false),
            elements: LazyArray::new(),
            coordinate_arrays: HashMap::new(),
            grid_size: [0.0; 3],
            grid_sphere: pfSphere::default(),
        }
    }

    /// The mesh, with no face queued. After this, readers can change only its rings.
    #[inline]
    fn welded(&self) -> *mut Mesh {
        if self.stage.load(Ordering::Acquire) < WELDED {
            self.finish_welding();
        }
        self.mesh.get()
    }

    #[cold]
    fn finish_welding(&self) {
        let _guard = self.finishing.lock();
        if self.stage.load(Ordering::Relaxed) < WELDED {
            // SAFETY: before this stage, no one looks at either without the lock.
            unsafe { (*self.queue.get()).flush(&mut *self.mesh.get()) };
            self.stage.store(WELDED, Ordering::Release);
        }
    }

    #[inline]
    pub fn vertices(&self) -> &Vertices {
        // SAFETY: once welded, this part changes only behind an exclusive reference.
        unsafe { &(*self.welded()).vertices }
    }

    #[inline]
    pub fn faces(&self) -> &Faces {
        // SAFETY: once welded, this part changes only behind an exclusive reference.
        unsafe { &(*self.welded()).faces }
    }

    pub fn options(&self) -> Options {
        // SAFETY: once welded, this part changes only behind an exclusive reference.
        unsafe { (*self.welded()).options }
    }

    /// The box, which from now on is current after every add.
    pub fn watch_bounds(&self) -> &Bounds {
        self.bounds_are_watched.store(true, Ordering::Relaxed);
        self.vertices().bounds()
    }

    /// The rings, if they are finished.
    #[inline]
    pub fn finished_rings(&self) -> Option<&Rings> {
        let is_linked = self.stage.load(Ordering::Acquire) == LINKED;
        // SAFETY: once linked, the rings change only behind an exclusive reference.
        is_linked.then(|| unsafe { &(*self.mesh.get()).rings })
    }

    /// The rings, finished first if need be.
    #[inline]
    pub fn rings(&self) -> Outcome<&Rings> {
        self.finished_rings().map_or_else(|| self.finish_rings(), Ok)
    }

    #[cold]
    fn finish_rings(&self) -> Outcome<&Rings> {
        let (vertices, faces) = (self.vertices(), self.faces());
        let _guard = self.finishing.lock();
        if let Some(rings) = self.finished_rings() {
            return Ok(rings);
        }
        // SAFETY: no one looks at unlinked rings without the lock.
        let rings = unsafe { &mut (*self.mesh.get()).rings };
        rings.link(vertices.len(), faces, faces.len())?;
        self.stage.store(LINKED, Ordering::Release);
        Ok(rings)
    }

    /// The mesh, to be changed in any way but by adding faces.
    #[inline]
    pub fn edit(&mut self) -> &mut Mesh {
        let (mesh, stage) = (self.mesh.get_mut(), self.stage.get_mut());
        if *stage < WELDED {
            self.queue.get_mut().flush(mesh);
            *stage = WELDED;
        }
        mesh
    }

    /// The mesh, to have faces added.
    #[inline]
    pub fn edit_to_add(&mut self) -> &mut Mesh {
        self.edit();
        *self.stage.get_mut() = WELDED;
        self.mesh.get_mut()
    }

    /// As [`Mesh::add_plain_face`], but the welding may be deferred.
    #[inline]
    pub fn add_plain_face<const N: usize>(
        &mut self,
        points: &[Point; N],
        style: Style,
    ) -> Option<usize> {
        let (mesh, queue) = (self.mesh.get_mut(), self.queue.get_mut());
        let stage = self.stage.get_mut();
        let face = queue.add(mesh, points, style);
        if *self.bounds_are_watched.get_mut() {
            queue.flush(mesh);
        }
        *stage = if queue.is_empty() { WELDED } else { 0 };
        face
    }
}

/// The argument `mesh`.
///
/// # Safety
/// `mesh` is NULL or a live mesh that nothing changes during `'a`.
#[inline]
pub unsafe fn read_mesh<'a>(mesh: *const pfMesh) -> Outcome<&'a SharedMesh> {
    // SAFETY: the caller's promise.
    unsafe { Ok(&*state_of(mesh, "mesh")?) }
}

/// The argument `mesh`, to be changed.
///
/// # Safety
/// `mesh` is NULL or a live mesh that nothing else uses during `'a`.
#[inline]
pub unsafe fn edit_mesh<'a>(mesh: *mut pfMesh) -> Outcome<&'a mut SharedMesh> {
    // SAFETY: the caller's promise.
    unsafe { Ok(&mut *state_of(mesh, "mesh")?) }
}

/// The pointer that stands for vertex or face `index`, which must be in range.
///
/// # Safety
/// As for [`read_mesh`].
#[inline]
pub unsafe fn element_pointer(mesh: *const pfMesh, index: usize) -> Outcome<*mut Element> {
    // SAFETY: the caller's promise.
    let (mesh, shared) = unsafe { (state_of(mesh, "mesh")?, read_mesh(mesh)?) };
    let element = shared.elements.get_or_make(index, |index| Element { mesh, index })?;
    Ok(std::ptr::from_ref(element).cast_mut())
}

/// The mesh and the index of the vertex or face that is the argument `name`.
///
/// # Safety
/// `element` is NULL or belongs to a live mesh that nothing changes during `'a`.
#[inline]
pub unsafe fn read_element<'a>(
    element: *const Element,
    name: &str,
) -> Outcome<(&'a SharedMesh, usize)> {
    // SAFETY: the caller's promise.
    unsafe { reference(element, name).map(|element| (&*element.mesh, element.index)) }
}

/// As [`read_element`], for a call that changes the mesh but adds no face.
///
/// # Safety
/// `element` is NULL or belongs to a live mesh that nothing else uses during `'a`.
pub unsafe fn edit_element<'a>(
    element: *const Element,
    name: &str,
) -> Outcome<(&'a mut Mesh, usize)> {
    // SAFETY: the caller's promise.
    unsafe {
        let &Element { mesh, index } = reference(element, name)?;
        Ok(((*mesh).edit(), index))
    }
}

/// The record of the argument `vertex`.
///
/// # Safety
/// As for [`read_element`].
#[inline]
pub unsafe fn read_vertex<'a>(vertex: *const pfMeshVertex) -> Outcome<&'a Vertex> {
    // SAFETY: the caller's promise.
    let (mesh, index) = unsafe { read_element(vertex, "vertex") }?;
    Ok(mesh.vertices().get(index)?)
}

/// The record of the argument `face`, after the faces of its mesh.
///
/// # Safety
/// As for [`read_element`].
#[inline]
pub unsafe fn read_face<'a>(face: *const pfMeshFace) -> Outcome<(&'a Faces, &'a Face)> {
    // SAFETY: the caller's promise.
    let (mesh, index) = unsafe { read_element(face, "face") }?;
    let faces = mesh.faces();
    Ok((faces, faces.get(index)?))
}
