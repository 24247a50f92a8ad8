//! The triangulator without handles or global controls.
#![allow(non_camel_case_types)]

use std::ffi::{c_int, c_void};
use std::ptr;

use glam::DVec3;
use once_cell::sync::OnceCell;

use crate::capi::support::boundary::{Failure, Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers;
use crate::capi::support::polygon_lists::{polygons, triangles, within_limit};
use crate::capi::support::status::trireme_status;
use crate::capi::support::threads::threads;
use crate::triangulate::{
    FillRule, Format, Method, Options, Parents, Points, Polygons, Swapping, Triangulation,
    Triangulator,
};

/// Points of two floats.
pub const TRIREME_POINTS_FLOAT2: c_int = 12;
/// Points of three floats.
pub const TRIREME_POINTS_FLOAT3: c_int = 13;
/// Points of two doubles.
pub const TRIREME_POINTS_DOUBLE2: c_int = 22;
/// Points of three doubles.
pub const TRIREME_POINTS_DOUBLE3: c_int = 23;

/// Adds no points but those of crossings and pre-splitting.
pub const TRIREME_METHOD_SIMPLE: c_int = 30;
/// Halves the longest edge until there are `triangle_count` triangles.
pub const TRIREME_METHOD_TRIANGLE_COUNT: c_int = 31;
/// Halves edges until none is longer than `max_edge_length`.
pub const TRIREME_METHOD_MAX_EDGE_LENGTH: c_int = 32;

/// Swaps no edges. Thin triangles then stay thin, so refining can take very many.
pub const TRIREME_SWAP_NONE: c_int = 40;
/// Delaunay within each polygon.
pub const TRIREME_SWAP_NEW: c_int = 41;
/// Delaunay also across the edges between polygons that lie flat. This moves the borders between them.
pub const TRIREME_SWAP_ALL: c_int = 42;

/// Fills what is inside an odd number of a polygon's loops.
pub const TRIREME_FILL_EVEN_ODD: c_int = 0;
/// Fills what a polygon's loops wind around: where the winding number is not 0.
pub const TRIREME_FILL_NON_ZERO: c_int = 51;
/// Fills where the winding number is above 0. A loop counts +1 if it is counter-clockwise as seen
/// from the tip of `normal`. Without a normal, 2-D points are seen from +z, and 3-D points from the
/// side where the summed area of the polygon's loops is positive.
pub const TRIREME_FILL_POSITIVE: c_int = 52;
/// Fills where the winding number, counted as for TRIREME_FILL_POSITIVE, is below 0.
pub const TRIREME_FILL_NEGATIVE: c_int = 53;
/// Fills where the winding number is 2 or more, or -2 or less.
pub const TRIREME_FILL_AT_LEAST_TWO: c_int = 54;

/// Polygons, which are read in place.
#[repr(C)]
pub struct trireme_polygons {
    /// The first point.
    pub points: *const c_void,
    /// How many points there are, used or not.
    pub point_count: usize,
    /// A TRIREME_POINTS_ value.
    pub format: c_int,
    /// The bytes from one point to the next; 0 if they are packed.
    pub stride: usize,
    /// The point at each corner, loop after loop; NULL means 0, 1, 2, ...
    pub indices: *const u32,
    /// The number of corners of each loop. NULL means that each polygon is one triangle.
    pub vertices_per_loop: *const u32,
    /// NULL means one loop each.
    pub loops_per_polygon: *const u32,
    /// How many polygons there are.
    pub polygon_count: usize,
}

/// How to triangulate. Zero in any member but `size` means the default.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct trireme_triangulate_options {
    /// sizeof(trireme_triangulate_options), so that later releases can add members.
    pub size: usize,
    /// A TRIREME_METHOD_ value. By default, a `triangle_count` refines to that count; failing that, a
    /// `max_edge_length` refines to that length, unless `pre_split` is set.
    pub method: c_int,
    /// A TRIREME_SWAP_ value. By default, _NEW under a method that refines, and otherwise _NONE.
    pub swapping: c_int,
    /// If not 0, polygon edges are first cut into equal pieces within `max_edge_length`.
    pub pre_split: c_int,
    /// A TRIREME_FILL_ value.
    pub fill_rule: c_int,
    /// The number of triangles to refine to, if the method is _TRIANGLE_COUNT.
    pub triangle_count: u32,
    /// The most triangles to make; 200 million by default.
    pub triangle_limit: u32,
    /// The longest that an edge may be under the method _MAX_EDGE_LENGTH, and a piece under
    /// `pre_split`; no limit by default. Refining to a count does not use it.
    pub max_edge_length: f64,
    /// The angle in degrees up to which two polygons count as flat; 0.1 by default.
    pub angle_tolerance: f64,
    /// The side that all triangles face. By default each polygon has its own plane and winding.
    pub normal: [f64; 3],
}

/// What a new point is the weighted sum of: two points on a split edge, three inside a triangle, four
/// at a crossing.
///
/// Parents come before their child but may be new themselves, so interpolate in order.
/// Unused places repeat a parent with weight 0.
#[repr(C)]
pub struct trireme_parents {
    /// The parents' indices.
    pub vertices: [u32; 4],
    /// Their weights, which add up to 1.
    pub weights: [f64; 4],
}

const _: () = assert!(size_of::<trireme_parents>() == size_of::<Parents>());

/// A result, with the scratch memory to make the next one without allocating.
#[derive(Default)]
pub struct trireme_triangulation {
    /// The current one, and where the next is made so that a failure leaves that.
    results: [Triangulation; 2],
    current: bool,
    triangulator: Triangulator,
    /// The twins of the current result, once they have been asked for.
    pub(super) twins: OnceCell<Vec<u32>>,
}

impl trireme_triangulation {
    pub(super) fn current(&self) -> &Triangulation {
        &self.results[usize::from(self.current)]
    }

    /// Makes `result` the current one, and frees the one that was.
    pub(super) fn replace(&mut self, result: Triangulation) {
        self.results[usize::from(self.current)] = result;
        self.twins.take();
    }
}

fn unknown<T>(member: &str, value: c_int) -> Outcome<T> {
    Err(format_args!("{member} has the unknown value {value}").into())
}

/// Reads as much of a struct of options as its first member, `size`, says. The rest is zero, and all
/// of it is if `options` is NULL.
///
/// # Safety
/// `T` starts with a `usize`, and any bits are valid for it. `options` is NULL, or points to at least
/// a `size_t` and to as many bytes as that says.
#[inline(always)]
pub(super) unsafe fn read_options<T: Copy + bytemuck::Zeroable>(
    options: *const T,
    type_name: &str,
) -> Outcome<T> {
    let mut whole = T::zeroed();
    if options.is_null() {
        return Ok(whole);
    }
    // SAFETY: the caller's promise.
    let size = *unsafe { pointers::reference(options.cast::<usize>(), "options") }?;
    if size == size_of::<T>() {
        // SAFETY: the caller's promise.
        return Ok(unsafe { *options });
    }
    // No struct is only its size, which is what `sizeof` a pointer to it gives, or ends inside an int.
    if size > size_of::<T>()
        || size <= size_of::<usize>()
        || !size.is_multiple_of(size_of::<c_int>())
    {
        return Err(format_args!("options.size is {size}, not sizeof({type_name})").into());
    }
    // SAFETY: the caller's promise, and `whole` has room for `size` bytes.
    unsafe { ptr::copy_nonoverlapping(options.cast::<u8>(), (&raw mut whole).cast(), size) };
    Ok(whole)
}

/// The rule that a TRIREME_FILL_ value stands for.
#[inline]
pub(super) fn fill_rule(value: c_int) -> Outcome<FillRule> {
    Ok(match value {
        TRIREME_FILL_EVEN_ODD => FillRule::EvenOdd,
        TRIREME_FILL_NON_ZERO => FillRule::NonZero,
        TRIREME_FILL_POSITIVE => FillRule::Positive,
        TRIREME_FILL_NEGATIVE => FillRule::Negative,
        TRIREME_FILL_AT_LEAST_TWO => FillRule::AtLeastTwo,
        other => return unknown("options.fill_rule", other),
    })
}

impl trireme_triangulate_options {
    #[inline(always)]
    fn convert(&self) -> Outcome<Options> {
        let default = Options::DEFAULT;
        let or = |value: f64, default| if value == 0.0 { default } else { value };
        Ok(Options {
            method: match self.method {
                0 => Method::Implied,
                TRIREME_METHOD_SIMPLE => Method::Simple,
                TRIREME_METHOD_TRIANGLE_COUNT => Method::TriangleCount,
                TRIREME_METHOD_MAX_EDGE_LENGTH => Method::MaxEdgeLength,
                other => return unknown("options.method", other),
            },
            swapping: match self.swapping {
                0 => Swapping::Implied,
                TRIREME_SWAP_NONE => Swapping::None,
                TRIREME_SWAP_NEW => Swapping::New,
                TRIREME_SWAP_ALL => Swapping::All,
                other => return unknown("options.swapping", other),
            },
            fill_rule: fill_rule(self.fill_rule)?,
            pre_split: self.pre_split != 0,
            triangle_count: self.triangle_count,
            triangle_limit: if self.triangle_limit == 0 {
                default.triangle_limit
            } else {
                self.triangle_limit
            },
            max_edge_length: or(self.max_edge_length, default.max_edge_length),
            angle_tolerance: or(self.angle_tolerance, default.angle_tolerance),
            normal: Some(DVec3::from(self.normal)).filter(|&normal| normal != DVec3::ZERO),
            threads: threads(),
            ..default
        })
    }
}

impl trireme_polygons {
    /// # Safety
    /// Each array is NULL or as long as the counts say.
    #[inline]
    pub(super) unsafe fn read_polygons(&self) -> Outcome<Polygons<'_>> {
        let Self { polygon_count, loops_per_polygon, vertices_per_loop, indices, .. } = *self;
        // SAFETY: the caller's promise.
        unsafe {
            if vertices_per_loop.is_null() {
                triangles(polygon_count, loops_per_polygon, indices)
            } else {
                polygons(polygon_count, loops_per_polygon, vertices_per_loop, indices)
            }
        }
    }

    /// # Safety
    /// `points` is NULL or holds what the other members say.
    #[inline(always)]
    pub(super) unsafe fn read_points(&self) -> Outcome<Points<'_>> {
        let format = match self.format {
            TRIREME_POINTS_FLOAT2 => Format::Float2,
            TRIREME_POINTS_FLOAT3 => Format::Float3,
            TRIREME_POINTS_DOUBLE2 => Format::Double2,
            TRIREME_POINTS_DOUBLE3 => Format::Double3,
            other => return unknown("polygons.format", other),
        };
        let (stride, count) = (
            if self.stride == 0 { format.size() } else { self.stride },
            within_limit(self.point_count)?,
        );
        let extent = Points::extent(format, stride, count)
            .ok_or_else(|| Failure::from(format_args!("polygons.stride cannot be {stride}")))?;
        // SAFETY: the caller's promise.
        Ok(Points::strided(
            unsafe { pointers::slice(self.points.cast(), extent, "polygons.points") }?,
            format,
            stride,
            count,
        )?)
    }
}

/// Makes an empty result, for use by one thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn trireme_triangulation_create() -> *mut trireme_triangulation {
    boundary("trireme_triangulation_create", ptr::null_mut(), || {
        pointers::give_away(Default::default())
    })
}

/// Frees a result. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_destroy(result: *mut trireme_triangulation) {
    // SAFETY: the caller passes a result that it has made, and is done with it.
    unsafe { pointers::take_back(result) };
}

/// Replaces the contents of `result` by the triangles of `input`. `options` may be NULL.
///
/// Loops may have any winding, and may touch, overlap or cross. On failure `result` is unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulate(
    input: *const trireme_polygons,
    options: *const trireme_triangulate_options,
    result: *mut trireme_triangulation,
) -> trireme_status {
    // SAFETY: the caller passes NULL or these structs, and arrays as long as their counts say.
    status("trireme_triangulate", || unsafe {
        with_request(input, options, result, |points, polygons, options, result| {
            let draft = &mut result.results[usize::from(!result.current)];
            result.triangulator.triangulate(points, polygons, options, draft)?;
            result.current = !result.current;
            result.twins.take();
            Ok(())
        })
    })
}

/// Reads the arguments, and gives them to `work` in the default floating-point mode.
///
/// # Safety
/// As for [`trireme_triangulate`].
#[inline]
pub(super) unsafe fn with_request(
    input: *const trireme_polygons,
    options: *const trireme_triangulate_options,
    result: *mut trireme_triangulation,
    work: impl FnOnce(Points, Polygons, &Options, &mut trireme_triangulation) -> Outcome<()>,
) -> Outcome<()> {
    // SAFETY: the caller's promise.
    with_default_float_mode(move || unsafe {
        let input = pointers::reference(input, "input")?;
        let (points, polygons) = (input.read_points()?, input.read_polygons()?);
        let options = read_options(options, "trireme_triangulate_options")?;
        let result = pointers::reference_mut(result, "result")?;
        work(points, polygons, &options.convert()?, result)
    })
}

/// The body of a call that reads a result.
///
/// # Safety
/// `result` is NULL or a live result.
#[inline(always)]
unsafe fn read<T>(
    call: &str,
    result: *const trireme_triangulation,
    failed: T,
    part: impl FnOnce(&Triangulation) -> T,
) -> T {
    boundary(call, failed, || {
        // SAFETY: the caller's promise.
        Ok(part(unsafe { pointers::reference(result, "result") }?.current()))
    })
}

/// The number of triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_triangle_count(
    result: *const trireme_triangulation,
) -> usize {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_triangle_count", result, 0, |done| done.triangles().len())
    }
}

/// Three indices a triangle. Those from the input's `point_count` on are of new points.
///
/// Like the other arrays, it lasts until the result is reused or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_triangles(
    result: *const trireme_triangulation,
) -> *const u32 {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_triangles", result, ptr::null(), |done| {
            done.triangles().as_ptr().cast()
        })
    }
}

/// The number of each triangle's polygon.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_source_polygons(
    result: *const trireme_triangulation,
) -> *const u32 {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_source_polygons", result, ptr::null(), |done| {
            done.sources().as_ptr()
        })
    }
}

/// The number of points that were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_new_point_count(
    result: *const trireme_triangulation,
) -> usize {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_new_point_count", result, 0, |done| done.new_points().len())
    }
}

/// Three doubles for each new point; z is 0 if the input had two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_new_points(
    result: *const trireme_triangulation,
) -> *const f64 {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_new_points", result, ptr::null(), |done| {
            done.new_points().as_ptr().cast()
        })
    }
}

/// The parents of each new point, for interpolating the caller's own data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_triangulation_parents(
    result: *const trireme_triangulation,
) -> *const trireme_parents {
    // SAFETY: the caller passes NULL or a live result.
    unsafe {
        read("trireme_triangulation_parents", result, ptr::null(), |done| {
            done.parents().as_ptr().cast()
        })
    }
}
