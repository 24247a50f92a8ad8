//! A world as a LightWorks primitive. It names a vendor's type, so `li/li.h` declares it.

use std::ptr::null_mut;

use super::mesh::{ask, trireme_world};
use crate::base::memory;
use crate::capi::lightworks::primitives::create;
use crate::capi::lightworks::types::{LI_PRIM_TYPE_MESH, LtPrim};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::threads::threads;
use crate::primitive::Attribute;
use crate::triangulate::Polygons;
use crate::world::{SphereMesh, World};

/// Makes a closed LI_PRIM_TYPE_MESH of `world` on the unit sphere, with normals, or returns NULL.
///
/// Corners are welded, and run counter-clockwise from outside. North is +z and longitude 0 is +x.
/// The primitive does not depend on the world.
///
/// Vertices keep their indices, and so do the triangles of a world made on the sphere. A world made on
/// the map has edges flipped where a triangle would face inward, or is meshed afresh if that is not
/// enough: take its triangles and counts from the primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_to_prim(world: *const trireme_world) -> LtPrim {
    let convert = |world: &World| {
        with_default_float_mode(|| {
            let SphereMesh { positions, triangles } = world.to_sphere_mesh()?;
            let positions: &[[f64; 3]] = bytemuck::cast_slice(&positions);
            let sizes = memory::filled(3, triangles.len())?;
            let polygons = Polygons::new(Some(triangles.as_flattened()), &sizes, None)?;
            create(LI_PRIM_TYPE_MESH, |primitive| {
                primitive.assign(positions.into(), polygons, threads())?;
                let normals = positions.as_flattened().iter().copied();
                Ok(primitive.set_attribute(Attribute::Normal, normals)?)
            })
        })
    };
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_to_prim", world, null_mut(), convert) }
}
