//! The exact order of a list of fixed capacity, whose triangles are cut in place.

use glam::DVec3;

use super::camera::Camera;
use super::error::Error;
use super::exact::{self, Contacts, Observer, PaintOrder, Request};
use super::height_field;
use crate::base::memory;
use crate::base::threads::Threads;
use crate::triangle_list::{Triangle, TriangleList};

/// Finds the order to paint `list` in, cutting triangles that cross or hide one another in a
/// cycle. The indices of the triangles, old and new, go at the start of `order`.
///
/// One piece of a triangle takes its record and the others are appended. If the cuts do not fit,
/// the list is left exactly full, with all its area and an order that may be wrong.
///
/// # Errors
/// If there are too many triangles, or too little memory. The list is then unchanged.
///
/// # Panics
/// If `order` is shorter than the list's capacity.
pub fn exactly(
    list: &mut TriangleList,
    camera: &Camera,
    order: &mut [u32],
    threads: Threads,
) -> Result<(), Error> {
    exactly_or_within(list, camera, 0.0, order, threads)
}

/// As [`exactly`], but if the exact cuts would fill the list, surfaces that are within `tolerance` of
/// each other count as touching. Surfaces that nearly coincide then need far fewer cuts.
///
/// # Errors
/// As for [`exactly`], and it panics likewise.
pub fn exactly_or_within(
    list: &mut TriangleList,
    camera: &Camera,
    tolerance: f64,
    order: &mut [u32],
    threads: Threads,
) -> Result<(), Error> {
    let (records, order) = (list.triangles(), &mut order[..list.records.len()]);
    if camera.eye.is_finite() && height_field::order(records, camera.eye.truncate(), order) {
        return Ok(());
    }
    let [right, up, sight] =
        [camera.right, camera.up, camera.sight].map(|plane| plane.normal.as_dvec3());
    let request = Request {
        records,
        viewpoint: Observer { eye: camera.eye.as_dvec3(), sight, right, up },
        tolerance: 0.0,
        contacts: Contacts::Unordered,
        room: order.len() - records.len(),
        threads,
    };
    let paint_order = best_that_fits(request, tolerance)?;
    let mut is_reused: Vec<bool> = memory::zeroed(records.len())?;

    let mut writer = ListWriter { list, order, painted: 0 };
    paint_order.iter().for_each(|(index, piece)| {
        let Some((corners, normal)) = piece else { return writer.paint(index) };
        for edge in corners[1..].windows(2) {
            let is_first = !std::mem::replace(&mut is_reused[index], true);
            let place = if is_first { index } else { writer.duplicate(index) };
            writer.store(place, [corners[0], edge[0], edge[1]], normal);
            writer.paint(place);
        }
    });
    if let Some(index) = paint_order.refused_record().filter(|_| paint_order.room > 0) {
        writer.halve(index);
    }
    Ok(())
}

/// The exact order if it leaves a record free, since callers take a full list for failure. Failing
/// that, the order within `tolerance` if that does, and otherwise the best that can be had.
fn best_that_fits(mut request: Request, tolerance: f64) -> Result<PaintOrder, Error> {
    let mut complete = request.order()?;
    let leaves_room =
        |order: &Option<PaintOrder>| order.as_ref().is_some_and(|order| order.room > 0);
    if !leaves_room(&complete) && tolerance > 0.0 && request.room > 0 {
        // Both surfaces may be off by the request's tolerance.
        request.tolerance = tolerance / 2.0;
        let coarse = request.order()?;
        if leaves_room(&coarse) || complete.is_none() {
            complete = coarse;
        }
    }
    complete.map_or_else(|| request.order_as_far_as_possible(), Ok)
}

/// The caller's list and order, as they are written.
struct ListWriter<'a, 'records> {
    list: &'a mut TriangleList<'records>,
    order: &'a mut [u32],
    painted: usize,
}

impl ListWriter<'_, '_> {
    /// Appends a record's index to the order.
    fn paint(&mut self, index: usize) {
        self.order[self.painted] = index as u32;
        self.painted += 1;
    }

    /// Appends a copy of a record, and returns its index.
    fn duplicate(&mut self, index: usize) -> usize {
        let Triangle { corners, style } = self.list.records[index];
        self.list.push(corners, style);
        self.list.used - 1
    }

    /// Gives a record these `corners`, running counterclockwise about `normal` even once rounded.
    fn store(&mut self, index: usize, corners: [DVec3; 3], normal: DVec3) {
        let mut rounded = corners.map(|corner| corner.as_vec3());
        if exact::normal(rounded.map(|corner| corner.as_dvec3())).dot(normal) < 0.0 {
            rounded.swap(1, 2);
        }
        self.list.records[index].corners = rounded;
    }

    /// Fills the one record that is left with half of the triangle at `index`, so that the list
    /// shows as full. The order must be complete.
    fn halve(&mut self, index: usize) {
        let [a, b, c] = exact::corners(&self.list.records[index]);
        let (half, middle, normal) =
            (self.duplicate(index), b.midpoint(c), exact::normal([a, b, c]));
        self.store(index, [a, b, middle], normal);
        self.store(half, [a, middle, c], normal);
        self.paint(half);
        let order = &mut self.order[..self.painted];
        let from = order.iter().position(|&painted| painted as usize == index).unwrap_or(0);
        order[from..].rotate_right(1);
    }
}
