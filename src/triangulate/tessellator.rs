//! Triangulates one polygon as seen along a coordinate axis, as OpenGL programs expect.
//!
//! Depth along that axis plays no part, so a bent polygon is filled by the fill rule like a flat one.
//! Winding numbers count about a normal, and every triangle is counter-clockwise about it.

use glam::{DVec2, DVec3};

use super::pipeline::SAFE_MAGNITUDES;
use super::small::single_ring;
use super::{Error, FillRule, Options, Points, Polygons, Triangulation, Triangulator};
use crate::base::memory::Grow;
use crate::geometry::fit::{is_clockwise_in_sum, scale_for, spanning_normal};
use crate::geometry::plane::Plane;
use crate::geometry::predicates::orient;

/// Triangulates polygons one at a time in an axis view, and keeps its memory from one to the next.
#[derive(Debug, Default)]
pub struct Tessellator {
    triangulator: Triangulator,
    /// The corners as seen in the view.
    projected: Vec<DVec2>,
    result: Triangulation,
}

impl Tessellator {
    /// The triangles of the last polygon; none if that failed.
    #[inline]
    pub fn result(&self) -> &Triangulation {
        &self.result
    }

    /// Triangulates the polygon whose loops, of these `loop_sizes`, follow one another in `corners`.
    ///
    /// The view is along the axis nearest to `normal`, the first on a tie. Without one, a plane is
    /// fitted, which faces so that the loops' signed areas do not add up to less than 0.
    #[inline]
    pub fn fill(
        &mut self,
        corners: &[DVec3],
        loop_sizes: &[u32],
        normal: Option<DVec3>,
        fill_rule: FillRule,
    ) -> Result<(), Error> {
        self.result.reset(corners.len() as u32, true);
        if loop_sizes == [corners.len() as u32]
            && self.fill_single_ring(corners, normal, fill_rule)?
        {
            return Ok(());
        }
        let loop_count = [u32::try_from(loop_sizes.len()).map_err(|_| Error::TooLarge)?];
        let polygon = Polygons::new(None, loop_sizes, Some(&loop_count))?;
        if polygon.corner_count() != corners.len() {
            return Err(Error::Mismatched);
        }
        let view = self.project(corners, loop_sizes, normal)?;
        let options = Options { fill_rule, ..Options::DEFAULT };
        let points = bytemuck::cast_slice::<_, [f64; 2]>(&self.projected);
        self.triangulator.triangulate(points.into(), polygon, &options, &mut self.result)?;
        self.face_the_viewer();
        self.lift_new_points(corners, view);
        Ok(())
    }

    /// Fills the result if `corners` are a loop that needs no sweep, which also needs no copy and no
    /// fitted plane. Benchmark row: "GLU, 50k convex quads".
    #[inline]
    fn fill_single_ring(
        &mut self,
        corners: &[DVec3],
        normal: Option<DVec3>,
        fill_rule: FillRule,
    ) -> Result<bool, Error> {
        if !Points::from(corners)
            .survey()
            .is_some_and(|survey| SAFE_MAGNITUDES.contains(&survey.magnitude))
        {
            return Ok(false);
        }
        let view = normal.map(|normal| {
            let axis = normal.abs().max_position();
            if normal[axis] < 0.0 { Plane::across(axis).mirrored() } else { Plane::across(axis) }
        });
        let point = |corner: u32| {
            let corner = corners[corner as usize];
            view.map_or(corner, |view| view.project(corner).extend(0.0))
        };
        let (ears, triangles) = (self.triangulator.worker.ears(), &mut self.result.triangles);
        if !single_ring::triangulate(corners.len(), point, |corner| corner, 0.0, ears, triangles)? {
            return Ok(false);
        }
        // The triangles wind as the loop does, which is the front unless a normal says otherwise.
        let is_clockwise = view.is_some() && {
            let [a, b, c] = triangles[0].map(|corner| point(corner).truncate());
            orient(a, b, c) < 0.0
        };
        if !fill_rule.fills(if is_clockwise { -1 } else { 1 }) {
            triangles.clear();
        } else if is_clockwise {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self.result.sources.try_pad(0, self.result.triangles.len())?;
        Ok(true)
    }

    /// Fills `projected`, and returns the view, in which the front is counter-clockwise.
    fn project(
        &mut self,
        corners: &[DVec3],
        loop_sizes: &[u32],
        normal: Option<DVec3>,
    ) -> Result<Plane, Error> {
        let is_level = || corners.iter().all(|corner| corner.z == corners[0].z);
        let facing = normal.unwrap_or_else(|| {
            if is_level() { DVec3::Z } else { spanning_normal(corners.iter().copied()) }
        });
        let axis = facing.abs().max_position();
        let view = Plane::across(axis);
        self.projected.clear();
        self.projected.try_extend(corners.iter().map(|&corner| view.project(corner)))?;
        let is_from_behind = match normal {
            Some(normal) => normal[axis] < 0.0,
            None => is_clockwise_in_sum(&self.projected, loop_sizes),
        };
        if !is_from_behind {
            return Ok(view);
        }
        self.projected.iter_mut().for_each(|point| *point = DVec2::new(point.y, point.x));
        Ok(view.mirrored())
    }

    /// A polygon's triangles all wind one way, as its largest loop does, so the first speaks for all.
    fn face_the_viewer(&mut self) {
        let Some(first) = self.result.triangles.first() else { return };
        let [a, b, c] = first.map(|vertex| match self.projected.get(vertex as usize) {
            Some(&corner) => corner,
            None => self.result.points[vertex as usize - self.projected.len()].truncate(),
        });
        // Products of very small coordinates would vanish.
        let scale = scale_for(a.abs().max(b.abs()).max(c.abs()).max_element());
        if orient(a * scale, b * scale, c * scale) < 0.0 {
            self.result.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Takes the crossings from the view into space, each at the weighted depth of its parents.
    fn lift_new_points(&mut self, corners: &[DVec3], view: Plane) {
        let Triangulation { points, parents, .. } = &mut self.result;
        for (rank, parents) in parents.iter().enumerate() {
            let [first, depths @ ..] = parents.vertices.map(|parent| {
                let corner = corners.get(parent as usize);
                corner.unwrap_or_else(|| &points[parent as usize - corners.len()])
                    [view.dropped_axis()]
            });
            // Summed as offsets, so that parents of one depth give exactly that depth.
            let offsets = depths.iter().zip(&parents.weights[1..]);
            let offset: f64 = offsets.map(|(depth, weight)| (depth - first) * weight).sum();
            points[rank] = view.lift(points[rank].truncate(), first + offset);
        }
    }
}
