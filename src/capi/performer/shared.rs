//! A mesh that many threads may read, although the first of them must finish the work put off.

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
    Bounds, Face, Faces, Mesh, Options, Point, Queue, Rings, Style, Vertex, Vertices,
};

pub type pfMesh = Object<SharedMesh>;
pub type pfMeshVertex = Element;
pub type pfMeshFace = Element;

/// What a pointer to a vertex or a face leads to. It is never written to once it is made.
pub struct Element {
    mesh: *mut SharedMesh,
    index: usize,
}

/// The stages of the work: all faces are in the mesh, but may not be in the rings.
const WELDED: u8 = 1;
/// Nothing is put off.
const LINKED: u8 = 2;

/// The state of a `pfMesh`.
pub struct SharedMesh {
    /// The stage that is known to be reached, or 0. Readers advance it, holding `finishing`.
    stage: AtomicU8,
    finishing: Mutex<()>,
    mesh: UnsafeCell<Mesh>,
    queue: UnsafeCell<Queue>,
    /// Whether the caller may be watching the box, so that no face can wait to be welded.
    bounds_are_lent: AtomicBool,
    /// Element `i` stands for both vertex `i` and face `i`; the call that gets it knows which.
    elements: LazyArray<Element>,
    /// The `pfMalloc` coordinate arrays of added geosets, by address. Vertices point into them.
    pub coordinate_arrays: HashMap<usize, CountedPointer<c_void>>,
    /// These two are only kept for the caller.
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
            bounds_are_lent: AtomicBool::new(false),
            elements: LazyArray::new(),
            coordinate_arrays: HashMap::new(),
            grid_size: [0.0; 3],
            grid_sphere: pfSphere::default(),
        }
    }

    /// The mesh, of which all but the rings now changes only behind an exclusive reference.
    #[inline(always)]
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

    #[inline(always)]
    pub fn vertices(&self) -> &Vertices {
        // SAFETY: see `welded`.
        unsafe { &(*self.welded()).vertices }
    }

    #[inline(always)]
    pub fn faces(&self) -> &Faces {
        // SAFETY: see `welded`.
        unsafe { &(*self.welded()).faces }
    }

    pub fn options(&self) -> Options {
        // SAFETY: see `welded`.
        unsafe { (*self.welded()).options }
    }

    /// The box, which from now on is current after every add.
    pub fn lend_bounds(&self) -> &Bounds {
        self.bounds_are_lent.store(true, Ordering::Relaxed);
        self.vertices().bounds()
    }

    /// The rings, if they are finished.
    #[inline(always)]
    pub fn finished_rings(&self) -> Option<&Rings> {
        let is_linked = self.stage.load(Ordering::Acquire) == LINKED;
        // SAFETY: once linked, the rings change only behind an exclusive reference.
        is_linked.then(|| unsafe { &(*self.mesh.get()).rings })
    }

    /// The rings, finished first if need be.
    #[inline(always)]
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
    #[inline(always)]
    pub fn edit(&mut self) -> &mut Mesh {
        let (mesh, stage) = (self.mesh.get_mut(), self.stage.get_mut());
        if *stage < WELDED {
            self.queue.get_mut().flush(mesh);
            *stage = WELDED;
        }
        mesh
    }

    /// The mesh, to have faces added.
    #[inline(always)]
    pub fn edit_to_add(&mut self) -> &mut Mesh {
        self.edit();
        *self.stage.get_mut() = WELDED;
        self.mesh.get_mut()
    }

    /// As [`Mesh::add_plain_face`], but the welding may be put off.
    #[inline(always)]
    pub fn add_plain_face<const N: usize>(
        &mut self,
        points: &[Point; N],
        style: Style,
    ) -> Option<usize> {
        let (mesh, queue) = (self.mesh.get_mut(), self.queue.get_mut());
        let stage = self.stage.get_mut();
        let face = queue.add(mesh, points, style);
        if *self.bounds_are_lent.get_mut() {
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
