//! Meshes of terrains and plates.
#![allow(non_camel_case_types)]

use std::ffi::c_int;
use std::ptr::null;

use glam::DVec3;

use super::triangulation::{fill_rule, read_options, trireme_polygons, trireme_triangulation};
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;
use crate::capi::support::polygon_lists::within_limit;
use crate::capi::support::status::trireme_status;
use crate::meshing::{Breaklines, Options, mesh};
use crate::triangulate::total;

/// How to mesh. Zero in any member but `size` means the default.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C)]
pub struct trireme_mesh_options {
    /// sizeof(trireme_mesh_options), so that later releases can add members.
    pub size: usize,
    /// The points of the breaklines, line after line; NULL means 0, 1, 2, ...
    pub line_indices: *const u32,
    /// How many points each breakline has. A line is open: repeat its first index to close it.
    pub vertices_per_line: *const u32,
    /// How many breaklines there are.
    pub line_count: usize,
    /// The smallest angle that a triangle may have, in degrees, from 0 to 33.
    pub min_angle: f64,
    /// The largest area that a triangle may have; no limit by default.
    pub max_area: f64,
    /// The direction of the view, in which crossings, angles and areas are taken; (0, 0, 1) by
    /// default. Triangles are counter-clockwise seen from its tip.
    pub normal: [f64; 3],
    /// A TRIREME_FILL_ value.
    pub fill_rule: c_int,
    /// If not 0, refinement never splits a boundary edge, so meshes that share a border match.
    pub keep_boundary: c_int,
    /// The most triangles to make; 200 million by default.
    pub triangle_limit: usize,
}

impl trireme_mesh_options {
    fn convert(&self) -> Outcome<Options> {
        let (default, normal) = (Options::default(), DVec3::from(self.normal));
        Ok(Options {
            min_angle: self.min_angle,
            max_area: if self.max_area == 0.0 { default.max_area } else { self.max_area },
            normal: if normal == DVec3::ZERO { default.normal } else { normal },
            fill_rule: fill_rule(self.fill_rule)?,
            keep_boundary: self.keep_boundary != 0,
            triangle_limit: match self.triangle_limit {
                0 => default.triangle_limit,
                limit => limit.try_into().unwrap_or(u32::MAX),
            },
        })
    }

    /// # Safety
    /// Each array that is not NULL is as long as the counts say.
    unsafe fn lines(&self) -> Outcome<Breaklines<'_>> {
        // SAFETY: the caller's promise.
        let array = |start: *const u32, count, name| unsafe { pointers::slice(start, count, name) };
        let count = within_limit(self.line_count)?;
        let sizes = array(self.vertices_per_line, count, "options.vertices_per_line")?;
        let indices = match self.line_indices.is_null() {
            true => None,
            false => Some(array(self.line_indices, total(sizes)?, "options.line_indices")?),
        };
        Ok(Breaklines::new(indices, sizes)?)
    }
}

/// Replaces the contents of `result` by a constrained Delaunay mesh. `options` may be NULL.
///
/// The region is the one polygon of `input`, or the convex hull of its points if `polygon_count` is 0.
/// Every point in the region becomes a vertex, and every edge of a loop or a breakline a chain of mesh
/// edges. They may touch, overlap and cross. Points are then added until the triangles meet
/// `min_angle` and `max_area`. On failure `result` is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_mesh(
    input: *const trireme_polygons,
    options: *const trireme_mesh_options,
    result: *mut trireme_triangulation,
) -> trireme_status {
    status("trireme_mesh", || {
        // SAFETY: the caller passes NULL or these structs, and arrays as long as their counts say.
        with_default_float_mode(move || unsafe {
            let input = pointers::reference(input, "input")?;
            let region = input.read_polygons()?;
            let options = read_options(options, "trireme_mesh_options")?;
            let result = pointers::reference_mut(result, "result")?;
            let (points, lines) = (input.read_points()?, options.lines()?);
            result.replace(mesh(points, Some(region), lines, &options.convert()?)?);
            Ok(())
        })
    })
}

/// Three numbers for each triangle: for each of its directed edges, the input edge that it lies on
/// (the lowest, where several overlap), or else TRIREME_NO_EDGE.
///
/// Input edge i starts at corner i of the polygon. If that has c corners, input edge c + j starts at
/// place j of `line_indices`. Returns NULL unless trireme_mesh made the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_source_edges(
    result: *const trireme_triangulation,
) -> *const u32 {
    boundary("trireme_triangulation_source_edges", null(), || {
        // SAFETY: the caller passes NULL or a live result.
        let result = unsafe { pointers::reference(result, "result") }?;
        Ok(result.current().source_edges().map_or(null(), <[u32]>::as_ptr))
    })
}
