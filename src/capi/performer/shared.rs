//! A mesh that many threads may read, although the first to read its rings must finish them.

use std::cell::UnsafeCell;
use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::types::{pfMeshFace, pfMeshVertex, pfSphere};
use crate::capi::boundary::Outcome;
use crate::capi::pointers::{reference, reference_mut};
use crate::topology::{Faces, Mesh, Rings, Vertices};

#[derive(Default)]
pub struct SharedMesh {
    mesh: UnsafeCell<Mesh>,
    /// Whether the rings are known to hold every face.
    linked: AtomicBool,
    linking: Mutex<()>,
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

    #[inline(always)]
    pub fn vertices(&self) -> &Vertices {
        // SAFETY: only the rings change behind a shared reference.
        unsafe { &(*self.mesh.get()).vertices }
    }

    #[inline(always)]
    pub fn faces(&self) -> &Faces {
        // SAFETY: only the rings change behind a shared reference.
        unsafe { &(*self.mesh.get()).faces }
    }

    pub fn flags(&self) -> i32 {
        // SAFETY: only the rings change behind a shared reference.
        unsafe { (*self.mesh.get()).options.bits() }
    }

    /// The rings, if they are finished.
    #[inline(always)]
    pub fn finished_rings(&self) -> Option<&Rings> {
        // SAFETY: once linked, the rings change only behind an exclusive reference.
        self.linked.load(Ordering::Acquire).then(|| unsafe { &(*self.mesh.get()).rings })
    }

    /// The rings, finished first if need be.
    #[inline(always)]
    pub fn rings(&self) -> Outcome<&Rings> {
        self.finished_rings().map_or_else(|| self.finish_rings(), Ok)
    }

    #[cold]
    fn finish_rings(&self) -> Outcome<&Rings> {
        let _guard = self.linking.lock();
        if let Some(rings) = self.finished_rings() {
            return Ok(rings);
        }
        // SAFETY: no one looks at unlinked rings without the lock.
        let rings = unsafe { &mut (*self.mesh.get()).rings };
        rings.link(self.vertices().len(), self.faces(), self.faces().len())?;
        self.linked.store(true, Ordering::Release);
        Ok(rings)
    }

    /// The mesh, to be changed.
    #[inline(always)]
    pub fn edit(&mut self) -> &mut Mesh {
        *self.linked.get_mut() = false;
        self.mesh.get_mut()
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
