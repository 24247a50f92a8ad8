//! The state behind a `pfMesh`, and the way from a caller's pointers to it.
//!
//! Adds put off two kinds of work: welding queued points, and linking faces into rings. Any number of
//! threads may read a mesh, so the first reader that needs the result finishes it under a lock, and
//! publishes that in `stage`. Later readers take no lock.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use glam::DAffine3;
use hashbrown::HashMap;
use parking_lot::Mutex;

use super::lent_slots::LentSlots;
use super::registry::{CountedPointer, Object, state_of};
use super::types::pfSphere;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::lazy_array::LazyArray;
use crate::capi::support::pointers::reference;
use crate::topology::fast_add::FastAdd;
use crate::topology::{
    BoundingBox, FaceBatch, Faces, Mesh, Options, Point, Rings, Style, Vertex, Vertices,
};

pub type pfMesh = Object<SharedMesh>;
pub type pfMeshVertex = Element;
pub type pfMeshFace = Element;

/// What a pointer to a vertex or a face leads to: one byte of an [`ElementGroup`].
pub struct Element;

/// How many indices one group stands for, which is its size and its alignment.
const GROUP_LEN: usize = size_of::<ElementGroup>();

/// The address of byte `i` of a group stands for both the vertex and the face at `first + i`; the call
/// that gets it knows which. So such pointers cost a byte each. It is never written to once it is made.
#[repr(align(16))]
struct ElementGroup {
    mesh: *mut SharedMesh,
    first: usize,
}

/// A stage: points may be queued.
const QUEUED: u8 = 0;
/// A stage: no point is queued, but some faces may not be in the rings.
const WELDED: u8 = 1;
/// A stage: no work is put off.
const LINKED: u8 = 2;

/// The state of a `pfMesh`.
pub struct SharedMesh {
    /// The stage that is known to be reached. Readers advance it, holding `finishing`.
    stage: AtomicU8,
    finishing: Mutex<()>,
    /// Whether the caller has a pointer to the box, which must stay current, so no point may wait.
    box_is_lent: AtomicBool,
    mesh: UnsafeCell<Mesh>,
    /// The slots that the caller may write to.
    pub lent_slots: LentSlots,
    elements: LazyArray<ElementGroup>,
    /// The `pfMalloc` coordinate arrays of added geosets, by address. Vertices point into them.
    pub coordinate_arrays: HashMap<usize, CountedPointer<c_void>>,
    /// The grid's size and sphere are stored for their getters, and have no effect.
    pub grid_size: [f32; 3],
    /// See `grid_size`.
    pub grid_sphere: pfSphere,
}

impl SharedMesh {
    pub fn new() -> Self {
        Self {
            stage: AtomicU8::new(WELDED),
            finishing: Mutex::new(()),
            box_is_lent: AtomicBool::new(false),
            mesh: UnsafeCell::default(),
            lent_slots: LentSlots::default(),
            elements: LazyArray::new(),
            coordinate_arrays: HashMap::new(),
            grid_size: [0.0; 3],
            grid_sphere: pfSphere::default(),
        }
    }

    /// The mesh, with no point queued. After this, readers can change only its rings.
    #[inline]
    fn welded(&self) -> *mut Mesh {
        if self.stage.load(Ordering::Acquire) == QUEUED {
            self.finish_welding();
        }
        self.mesh.get()
    }

    #[cold]
    fn finish_welding(&self) {
        let _guard = self.finishing.lock();
        if self.stage.load(Ordering::Relaxed) == QUEUED {
            // SAFETY: at this stage, no one looks at the mesh without the lock.
            with_mode_to_weld(unsafe { &mut *self.mesh.get() }, Mesh::weld_queue);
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
    pub fn lend_box(&self) -> &BoundingBox {
        self.box_is_lent.store(true, Ordering::Relaxed);
        self.vertices().bounds()
    }

    /// The rings, linked first if need be.
    #[inline]
    pub fn rings(&self) -> Outcome<&Rings> {
        if self.stage.load(Ordering::Acquire) != LINKED {
            self.finish_rings()?;
        }
        // SAFETY: once linked, the rings change only behind an exclusive reference.
        Ok(unsafe { &(*self.mesh.get()).rings })
    }

    #[cold]
    fn finish_rings(&self) -> Outcome<()> {
        let (vertices, faces) = (self.vertices(), self.faces());
        let _guard = self.finishing.lock();
        if self.stage.load(Ordering::Relaxed) != LINKED {
            // SAFETY: no one looks at unlinked rings without the lock.
            let rings = unsafe { &mut (*self.mesh.get()).rings };
            rings.link(vertices.len(), faces, faces.len())?;
            self.stage.store(LINKED, Ordering::Release);
        }
        Ok(())
    }

    /// The mesh, to be changed in any way but by adding faces.
    #[inline]
    pub fn edit(&mut self) -> &mut Mesh {
        self.welded();
        self.mesh.get_mut()
    }

    /// As [`Mesh::try_fast_add`].
    #[inline(always)]
    pub fn try_fast_add<const N: usize>(&mut self, points: [Point; N], style: Style) -> FastAdd {
        if self.lent_slots.any() || *self.box_is_lent.get_mut() {
            return FastAdd::Declined;
        }
        *self.stage.get_mut() = QUEUED;
        with_mode_to_weld(
            self.mesh.get_mut(),
            #[inline(always)]
            move |mesh| mesh.try_fast_add(&points, style),
        )
    }

    /// As [`Mesh::add_batch`], allowing for what the caller may have written to slots.
    #[inline]
    pub fn add_batch(
        &mut self,
        style: Style,
        transform: Option<&DAffine3>,
        fill: impl FnOnce(&mut FaceBatch) -> Outcome<()>,
    ) -> Outcome<Option<usize>> {
        *self.stage.get_mut() = WELDED;
        let (mesh, lent) = (self.mesh.get_mut(), &mut self.lent_slots);
        mesh.rings.needs_checks |= lent.any();
        let report = |rings: &mut Rings, vertex| lent.report(rings, vertex);
        let added = mesh.add_batch_with(style, transform, Some(&report), fill);
        lent.end_add(added.is_ok());
        added
    }
}

/// Runs `weld`, in the default floating-point mode if the mesh has a tolerance. Exact welding needs none.
#[inline(always)]
fn with_mode_to_weld<T>(mesh: &mut Mesh, weld: impl FnOnce(&mut Mesh) -> T) -> T {
    if mesh.vertices.welds_exactly() {
        weld(mesh)
    } else {
        with_default_float_mode(move || weld(mesh))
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
    let group_at = |number| ElementGroup { mesh, first: number * GROUP_LEN };
    let group = shared.elements.get_or_make(index / GROUP_LEN, group_at)?;
    Ok(std::ptr::from_ref(group).wrapping_byte_add(index % GROUP_LEN).cast_mut().cast())
}

/// Undoes [`element_pointer`], for the argument `name`.
///
/// # Safety
/// `element` is NULL or belongs to a live mesh.
#[inline]
unsafe fn locate(element: *const Element, name: &str) -> Outcome<(*mut SharedMesh, usize)> {
    const { assert!(GROUP_LEN == align_of::<ElementGroup>()) };
    let offset = element.addr() % GROUP_LEN;
    // SAFETY: the caller's promise.
    let group =
        unsafe { reference(element.wrapping_byte_sub(offset).cast::<ElementGroup>(), name) };
    group.map(|group| (group.mesh, group.first + offset))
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
    unsafe { locate(element, name).map(|(mesh, index)| (&*mesh, index)) }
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
        let (mesh, index) = locate(element, name)?;
        Ok(((*mesh).edit(), index))
    }
}

/// A copy of the argument `vertex`.
///
/// # Safety
/// As for [`read_element`].
#[inline]
pub unsafe fn read_vertex(vertex: *const pfMeshVertex) -> Outcome<Vertex> {
    // SAFETY: the caller's promise.
    let (mesh, index) = unsafe { read_element(vertex, "vertex") }?;
    Ok(mesh.vertices().get(index)?)
}

/// The faces of the mesh of the argument `face`, and its index among them.
///
/// # Safety
/// As for [`read_element`].
#[inline]
pub unsafe fn read_face<'a>(face: *const pfMeshFace) -> Outcome<(&'a Faces, usize)> {
    // SAFETY: the caller's promise.
    let (mesh, index) = unsafe { read_element(face, "face") }?;
    Ok((mesh.faces(), index))
}
