//! The calls that add faces to a pfMesh.

use std::ffi::c_int;

use glam::{DAffine3, Vec3};
use smallvec::SmallVec;

use super::geoset_state::{GeoSet, GeoSetAttribute, pfGeoSet, read_geoset};
use super::mesh_state::{edit_mesh, pfMesh};
use super::notify::with_notify;
use super::tokens::*;
use super::types::{count, pfGeoState, pfMatrix, pfVec3};
use crate::base::memory::OutOfMemory;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{reference, slice};
use crate::topology::fast_add::FastAdd;
use crate::topology::{Error, FaceBatch, MAX_COUNT, Point, PrimitiveKind, Style};

/// Adds the faces that `fill` gives, all or none, and returns the index of the first, or -1.
///
/// # Safety
/// Each pointer is NULL or valid, and nothing else is using the mesh.
#[inline]
pub(super) unsafe fn add(
    mesh: *mut pfMesh,
    xform: *const pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
    fill: impl FnOnce(&mut FaceBatch) -> Outcome<()>,
) -> Outcome<c_int> {
    // SAFETY: the caller's promise.
    let (mesh, matrix) = unsafe { (edit_mesh(mesh)?, xform.as_ref()) };
    let style = Style { part, material: gstate.expose_provenance() };
    with_default_float_mode(|| {
        let transform = matrix.map(|rows| {
            let [x, y, z, offset] = rows.map(|row| Vec3::from_slice(&row).as_dvec3());
            DAffine3::from_cols(x, y, z, offset)
        });
        Ok(mesh.add_batch(style, transform.as_ref(), fill)?.map_or(-1, |face| face as c_int))
    })
}

/// The caller's point at `position`.
///
/// # Safety
/// `position` is NULL or points to a vector.
#[inline]
unsafe fn point(position: *const pfVec3, name: &str) -> Outcome<Point> {
    // SAFETY: the caller's promise.
    unsafe { reference(position, name).map(|_| point_at(position)) }
}

/// # Safety
/// `position` points to a vector.
#[inline]
unsafe fn point_at(position: *const pfVec3) -> Point {
    // SAFETY: the caller's promise.
    let [x, y, z] = unsafe { &*position };
    Point { position: [*x, *y, *z], source: position.expose_provenance(), texture: [0.0; 2] }
}

/// Empties `points`, and makes room for the `count` points of one primitive.
#[inline]
fn reserve_points(points: &mut SmallVec<[Point; 8]>, count: usize) -> Outcome<()> {
    if count > MAX_COUNT {
        return Err(Error::TooMany("points in a primitive").into());
    }
    points.clear();
    Ok(points.try_reserve(count).map_err(|_| OutOfMemory)?)
}

/// Adds a triangle or quad if the mesh's fast path takes it. Otherwise it does nothing.
///
/// # Safety
/// Each pointer is NULL or valid, and nothing else is using the mesh.
#[inline(always)]
unsafe fn try_fast_add<const N: usize>(
    mesh: *mut pfMesh,
    verts: [*mut pfVec3; N],
    xform: *const pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
) -> Option<c_int> {
    if !xform.is_null() || verts.iter().any(|position| position.is_null()) {
        return None;
    }
    // SAFETY: the caller's promise.
    let mesh = unsafe { edit_mesh(mesh) }.ok()?;
    let style = Style { part, material: gstate.expose_provenance() };
    let mut points = [Point::default(); N];
    for (point, position) in points.iter_mut().zip(verts) {
        // SAFETY: the caller's promise, and it is not NULL.
        *point = unsafe { point_at(position) };
    }
    match mesh.try_fast_add(points, style) {
        FastAdd::Added(face) => Some(face as c_int),
        FastAdd::Degenerate => Some(-1),
        FastAdd::Declined => None,
    }
}

/// Adds any face.
///
/// # Safety
/// Each pointer is NULL or valid, and nothing else is using the mesh.
#[inline(never)]
unsafe fn add_listed(
    mesh: *mut pfMesh,
    verts: *const *mut pfVec3,
    num: c_int,
    xform: *const pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
) -> Outcome<c_int> {
    // SAFETY: the caller's promise.
    unsafe {
        let mut points = SmallVec::new();
        reserve_points(&mut points, count(num)?)?;
        for &position in slice(verts, count(num)?, "verts")? {
            points.push(point(position, "a point")?);
        }
        add(mesh, xform, part, gstate, |batch| Ok(batch.add_face(&points, None)?))
    }
}

/// Adds a triangle, as pfMeshAddFace does.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshAddTriangle(
    mesh: *mut pfMesh,
    v1: *mut pfVec3,
    v2: *mut pfVec3,
    v3: *mut pfVec3,
    xform: *mut pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
) -> c_int {
    // SAFETY: the caller's promise.
    with_notify("pfMeshAddTriangle", -1, || unsafe {
        let added = try_fast_add(mesh, [v1, v2, v3], xform, part, gstate);
        added.map_or_else(|| add_listed(mesh, [v1, v2, v3].as_ptr(), 3, xform, part, gstate), Ok)
    })
}

/// Adds the face through the `num` points of `verts`, moved by `xform` unless that is NULL.
///
/// Returns its index, or the first one's if it was triangulated. Consecutive points that weld
/// together count once; if under three are left, it returns -1 with no warning.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshAddFace(
    mesh: *mut pfMesh,
    verts: *mut *mut pfVec3,
    num: c_int,
    xform: *mut pfMatrix,
    part: c_int,
    gstate: *mut pfGeoState,
) -> c_int {
    // SAFETY: the caller's promise.
    with_notify("pfMeshAddFace", -1, || unsafe {
        let added = match num {
            _ if verts.is_null() => None,
            3 => try_fast_add::<3>(mesh, *verts.cast(), xform, part, gstate),
            4 => try_fast_add::<4>(mesh, *verts.cast(), xform, part, gstate),
            _ => None,
        };
        added.map_or_else(|| add_listed(mesh, verts, num, xform, part, gstate), Ok)
    })
}

/// Adds every polygon of `gset`, with its geostate and any texture coordinates at its vertices.
///
/// Points and lines are skipped. On bad input anywhere in the geoset, none of it is added. If
/// the coordinates are from pfMalloc, the mesh holds a reference to them until it is deleted.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pfMeshAddGeoSet(
    mesh: *mut pfMesh,
    gset: *mut pfGeoSet,
    part: c_int,
    xform: *mut pfMatrix,
) {
    // SAFETY: the caller's promise.
    with_notify("pfMeshAddGeoSet", (), || unsafe {
        let gset = read_geoset(gset)?;
        edit_mesh(mesh)?.coordinate_arrays.try_reserve(1).map_err(OutOfMemory::from)?;
        add(mesh, xform, part, gset.state.pointer, |batch| add_geoset(batch, gset))?;
        let array = &gset.attributes[PFGS_COORD3 as usize].values;
        if array.is_counted() {
            let kept = edit_mesh(mesh)?.coordinate_arrays.entry(array.pointer.addr());
            kept.or_default().replace(array.pointer);
        }
        Ok(())
    });
}

/// Item `index` of an attribute, or NULL if it has no array.
///
/// # Safety
/// The attribute's arrays hold `T`s and reach that far.
#[inline]
unsafe fn item<T>(attribute: &GeoSetAttribute, is_indexed: bool, index: usize) -> *const T {
    let (values, indices) = (attribute.values.pointer.cast::<T>(), attribute.indices.pointer);
    if values.is_null() {
        return values;
    }
    // SAFETY: the caller's promise.
    unsafe {
        values.add(if is_indexed && !indices.is_null() {
            (*indices.add(index)).into()
        } else {
            index
        })
    }
}

/// # Safety
/// The arrays of `gset` are as long as its counts say.
unsafe fn add_geoset(batch: &mut FaceBatch, gset: &GeoSet) -> Outcome<()> {
    let (primitive, length) = match gset.primitive {
        PFGS_TRIS => (PrimitiveKind::Polygon, Some(3)),
        PFGS_QUADS => (PrimitiveKind::Polygon, Some(4)),
        PFGS_POLYS => (PrimitiveKind::Polygon, None),
        PFGS_TRISTRIPS | PFGS_FLAT_TRISTRIPS => (PrimitiveKind::Strip, None),
        PFGS_TRIFANS | PFGS_FLAT_TRIFANS => (PrimitiveKind::Fan, None),
        _ => return Ok(()),
    };
    if gset.count > MAX_COUNT {
        return Err(Error::TooMany("primitives").into());
    }
    let is_indexed = gset.is_indexed();
    let is_flat = matches!(gset.primitive, PFGS_FLAT_TRISTRIPS | PFGS_FLAT_TRIFANS);
    let [normals, textures, positions] =
        [PFGS_NORMAL3, PFGS_TEXCOORD2, PFGS_COORD3].map(|attr| &gset.attributes[attr as usize]);
    let listed = if length.is_some() { 0 } else { gset.count };
    // SAFETY: the caller's promise.
    let lengths = unsafe { slice(gset.lengths.pointer, listed, "the geoset's array of lengths") }?;

    let (mut points, mut first_point, mut first_triangle) = (SmallVec::new(), 0, 0);
    for number in 0..gset.count {
        let length = lengths
            .get(number)
            .map_or(length.unwrap_or(0), |length| length.unsigned_abs() as usize);
        reserve_points(&mut points, length)?;
        for index in first_point..first_point + length {
            // SAFETY: the caller's promise.
            unsafe {
                let mut point =
                    point(item(positions, is_indexed, index), "the geoset's array of coordinates")?;
                if textures.binding == PFGS_PER_VERTEX {
                    point.texture = item::<[f32; 2]>(textures, is_indexed, index)
                        .as_ref()
                        .copied()
                        .unwrap_or_default();
                }
                points.push(point);
            }
        }
        batch.add_primitive(primitive, &points, |triangle, point| {
            let index = match normals.binding {
                PFGS_OVERALL => 0,
                PFGS_PER_PRIM => number,
                PFGS_PER_VERTEX if is_flat => first_triangle + triangle,
                PFGS_PER_VERTEX => first_point + point,
                _ => return None,
            };
            // SAFETY: the caller's promise.
            unsafe { item::<pfVec3>(normals, is_indexed, index).as_ref().copied() }
        })?;
        first_point += length;
        first_triangle += length.saturating_sub(2);
    }
    Ok(())
}
