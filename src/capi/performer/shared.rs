//! A mesh that many threads may read, although the first of them must finish the work put off.

use std::cell::UnsafeCell;
use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use parking_lot::Mutex;

use super::types::{pfMeshFace, pfMeshVertex, pfSphere};
use crate::capi::support::boundary::Outcome;
use crate::capi::support::pointers::{reference, reference_mut};
use crate::topology::{Bounds, Faces, Mesh, Options, Point, Queue, Rings, Style, Vertices};

/// The stages of the work: all faces are in the mesh, but may not be in the rings.
const WELDED: u8 = 1;
/// Nothing is put off.
const LINKED: u8 = 2;

/// The adds between two checks that the rings are still wanted after each.
const STREAK: usize = 64;

#[derive(Default)]
pub struct SharedMesh {
    /// The stage that is known to be reached, or 0. Readers advance it, holding `finishing`.
    stage: AtomicU8,
    finishing: Mutex<()>,
    mesh: UnsafeCell<Mesh>,
    queue: UnsafeCell<Queue>,
    /// Whether the caller may be watching the box, so that no face can wait to be welded.
    bounds_are_lent: AtomicBool,
    /// How many adds in a row have found the rings finished.
    streak: usize,
    /// These two are only kept for the caller.
    pub grid_size: [f32; 3],
    pub grid_sphere: pfSphere,
}

impl SharedMesh {
    /// An empty mesh that will live at `home`, to which its vertices and faces lead back.
    pub fn new(home: *mut Self) -> Self {
        let mut shared = Self::default();
        shared.mesh.get_mut().set_owner(home.expose_provenance());
        shared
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
        self.streak = if *stage == LINKED { self.streak + 1 } else { 0 };
        // A caller that asks after every add is spared the locks. Now and then it must show that again.
        if self.streak % STREAK > 1
            && let Some(face) = mesh.add_linked_face(points, style)
        {
            return Some(face);
        }
        let face = queue.add(mesh, points, style);
        if *self.bounds_are_lent.get_mut() {
            queue.flush(mesh);
        }
        *stage = if queue.is_empty() { WELDED } else { 0 };
        face
    }
}

/// The argument `mesh`, to be changed.
///
/// # Safety
/// `mesh` is NULL or a live mesh that nothing else uses during `'a`.
#[inline(always)]
pub unsafe fn edit_mesh<'a>(mesh: *mut SharedMesh) -> Outcome<&'a mut Mesh> {
    // SAFETY: the caller's promise.
    Ok(unsafe { reference_mut(mesh, "mesh") }?.edit())
}

/// The argument `vertex`, and its mesh.
///
/// # Safety
/// `vertex` is NULL or belongs to a live mesh that nothing changes during `'a`.
#[inline(always)]
pub unsafe fn read_vertex<'a>(
    vertex: *const pfMeshVertex,
) -> Outcome<(&'a SharedMesh, &'a pfMeshVertex)> {
    // SAFETY: the caller's promise; a record's owner is the address of its mesh.
    unsafe {
        let vertex = reference(vertex, "vertex")?;
        Ok((&*with_exposed_provenance_mut(vertex.owner), vertex))
    }
}

/// The argument `face`, and the faces of its mesh.
///
/// # Safety
/// `face` is NULL or belongs to a live mesh that nothing changes during `'a`.
#[inline(always)]
pub unsafe fn read_face<'a>(face: *const pfMeshFace) -> Outcome<(&'a Faces, &'a pfMeshFace)> {
    // SAFETY: the caller's promise; a record's owner is the address of its mesh.
    unsafe {
        let face = reference(face, "face")?;
        Ok(((*with_exposed_provenance_mut::<SharedMesh>(face.owner)).faces(), face))
    }
}

/// The mesh of the argument `vertex`, to be changed, and the index of that vertex.
///
/// # Safety
/// `vertex` is NULL or belongs to a live mesh that nothing else uses during `'a`.
#[inline(always)]
pub unsafe fn edit_vertex<'a>(vertex: *const pfMeshVertex) -> Outcome<(&'a mut Mesh, usize)> {
    // SAFETY: the caller's promise; a record's owner is the address of its mesh.
    unsafe {
        let vertex = *reference(vertex, "vertex")?;
        Ok((edit_mesh(with_exposed_provenance_mut(vertex.owner))?, vertex.index()))
    }
}

/// The mesh of the argument `face`, to be changed, and the index of that face.
///
/// # Safety
/// `face` is NULL or belongs to a live mesh that nothing else uses during `'a`.
#[inline(always)]
pub unsafe fn edit_face<'a>(face: *const pfMeshFace) -> Outcome<(&'a mut Mesh, usize)> {
    // SAFETY: the caller's promise; a record's owner is the address of its mesh.
    let mesh = unsafe { edit_mesh(with_exposed_provenance_mut(reference(face, "face")?.owner)) }?;
    let index = mesh.faces().index_at(face.addr()).ok_or("the face is no longer in its mesh")?;
    Ok((mesh, index))
}
