//! The exact painter's order, after Newell, Newell and Sancha, "A solution to the hidden surface
//! problem" (1972): sort by depth, repair the order where it is wrong, and cut only where no order
//! is right. docs/depth-order.md describes the method.

mod cuts;
mod frame;
mod frustum;
mod grid;
mod height_field;
mod occluders;
mod outline;
mod partition;
mod pencil;
mod polygon;
mod scene;
mod screen;
mod search;
mod sweep;
mod walk;

use glam::DVec3;

use self::frame::Frame;
use self::scene::{MOST_IDS, Scene};
use self::screen::Screen;
use self::walk::{Placing, Walk};
use super::Error;
use super::camera::Camera;
use crate::base::memory;
use crate::base::threads::Threads;
use crate::triangle_list::{Triangle, TriangleList};

/// Finds the order to paint `list` in, cutting triangles that cross or hide one another in a
/// cycle. The indices of the triangles, old and new, go at the start of `order`.
///
/// One piece of a triangle takes its record and the others are appended. If the cuts do not fit,
/// the list is left exactly full, with all its area and an order that may be wrong.
///
/// # Panics
/// If `order` is shorter than the list's capacity.
pub fn exactly(
    list: &mut TriangleList,
    camera: &Camera,
    order: &mut [u32],
    threads: Threads,
) -> Result<(), Error> {
    let (given, count, capacity) = (list.triangles(), list.used, list.records.len());
    let order = &mut order[..capacity];
    if count >= MOST_IDS {
        return Err(Error::TooMany);
    }
    if camera.eye.is_finite() && height_field::order(given, camera.eye.truncate(), order) {
        return Ok(());
    }
    let Placing { scene, placed, room, refused } = walk(given, camera, capacity - count, threads)?;
    let triangles = scene.triangle_count();
    let mut is_reused: Vec<bool> = memory::zeroed(triangles)?;

    let mut output = Output { list, order, painted: 0 };
    for unseen in &scene.ranking[triangles..] {
        output.paint(unseen.index() as usize);
    }
    for &id in placed.iter().rev() {
        let triangle = scene.triangle(id) as usize;
        let index = scene.ranking[triangle].index() as usize;
        if id as usize == triangle {
            output.paint(index);
            continue;
        }
        let (corners, normal) = (scene.corners(id), scene.plane(id).normal);
        for edge in corners[1..].windows(2) {
            let is_first = !std::mem::replace(&mut is_reused[triangle], true);
            let place = if is_first { index } else { output.duplicate(index) };
            output.store(place, [corners[0], edge[0], edge[1]], normal);
            output.paint(place);
        }
    }
    if let Some(id) = refused.filter(|_| room > 0) {
        output.halve(scene.ranking[scene.triangle(id) as usize].index() as usize);
    }
    Ok(())
}

/// Places the `given` triangles, with cuts that add at most `room` more.
fn walk(
    given: &[Triangle],
    camera: &Camera,
    room: usize,
    threads: Threads,
) -> Result<Placing, Error> {
    let screen = Screen::new(camera, given);
    let through = |screen| Walk::through(Scene::new(given, screen, threads)?, room, threads);
    if let Some(frame) = Frame::fitted(&screen, given)? {
        let placing = through(screen.with(frame))?;
        // Too little room must go to the nearest cuts, and only true depth knows which those are.
        if placing.refused.is_none() {
            return Ok(placing);
        }
    }
    Ok(through(screen)?)
}

/// The caller's list and order, as they are written.
struct Output<'a, 'records> {
    list: &'a mut TriangleList<'records>,
    order: &'a mut [u32],
    painted: usize,
}

impl Output<'_, '_> {
    #[inline(always)]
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
        if polygon::normal(rounded.map(|corner| corner.as_dvec3())).dot(normal) < 0.0 {
            rounded.swap(1, 2);
        }
        self.list.records[index].corners = rounded;
    }

    /// Fills the last record, once the order is complete, with half of the triangle at `index`.
    fn halve(&mut self, index: usize) {
        let [a, b, c] = polygon::corners(&self.list.records[index]);
        let (half, middle, normal) =
            (self.duplicate(index), b.midpoint(c), polygon::normal([a, b, c]));
        self.store(index, [a, b, middle], normal);
        self.store(half, [a, middle, c], normal);
        self.paint(half);
        let order = &mut self.order[..self.painted];
        let from = order.iter().position(|&painted| painted as usize == index).unwrap_or(0);
        order[from..].rotate_right(1);
    }
}
