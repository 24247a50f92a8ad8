//! A small solid at a point, clipped to a box.
//!
//! A marker that is clear of the box's walls is written two records at a time, which makes a trail of
//! them 1.5 times as fast (benchmark row "octahedra on a path").

use glam::{Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::cut::crossing;
use super::{Error, Solid};
use crate::triangle_list::TriangleList;

/// A box with faces square to the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least coordinates.
    pub min: Vec3,
    /// Its greatest coordinates.
    pub max: Vec3,
}

/// What to put at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    /// The shape.
    pub solid: Solid,
    /// The distance from the centre to each vertex.
    pub radius: f32,
    /// The style of its triangles.
    pub style: f32,
    /// If given, only what is inside this box is kept, and the openings are not capped.
    pub clip: Option<Bounds>,
}

/// Appends `marker`, centred on `centre`.
///
/// # Errors
/// If the centre or the radius is not finite, or the box has a NaN.
#[inline]
pub fn marker(list: &mut TriangleList, marker: &Marker, centre: Vec3) -> Result<(), Error> {
    if !Vec3A::from(centre).abs().cmplt(Vec3A::INFINITY).all() {
        return Err(Error::NotFinite("the centre"));
    }
    marker.check()?;
    marker.place(list, centre);
    Ok(())
}

impl Marker {
    /// Refuses a radius that is not finite, or a NaN in the box.
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        if !self.radius.is_finite() {
            Err(Error::NotFinite("the radius"))
        } else if self.clip.is_some_and(|bounds| bounds.min.is_nan() || bounds.max.is_nan()) {
            Err(Error::NotFinite("the box"))
        } else {
            Ok(())
        }
    }

    /// Appends the marker, which has passed `check`.
    #[inline(always)]
    pub(super) fn place(&self, list: &mut TriangleList, centre: Vec3) {
        let (faces, radius, style) = (self.solid.faces(), self.radius, self.style);
        let reached = |bounds: &Bounds| {
            bounds.walls_reached(centre - radius.abs())
                | bounds.walls_reached(centre + radius.abs())
                != 0
        };
        let clip = self.clip.filter(reached);
        if clip.is_some() || list.records.len() - list.used < faces.len() {
            let placed =
                faces.iter().map(move |face| face.corners.map(|unit| centre + radius * unit));
            list.used = clip_all(TriangleList::new(list.records, list.used), clip, placed, style);
            return;
        }
        // Two records are five vectors of four floats. The unit faces have the style 0.
        let at = centre.extend(style);
        let centres = [at.xyzx(), at.yzxy(), at.zwxy(), at.zxyz(), at];
        let pairs = list.claim(faces.len()).as_chunks_mut::<2>().0;
        for (pair, &faces) in pairs.iter_mut().zip(faces.as_chunks::<2>().0) {
            let units: [Vec4; 5] = bytemuck::cast(faces);
            *pair = bytemuck::cast([0, 1, 2, 3, 4].map(|at| centres[at] + radius * units[at]));
        }
    }
}

/// Appends what is inside `clip` of the `faces`, and returns how long the list then is.
#[inline(never)]
fn clip_all(
    mut list: TriangleList,
    clip: Option<Bounds>,
    faces: impl Iterator<Item = [Vec3; 3]>,
    style: f32,
) -> usize {
    let Some(bounds) = clip else {
        faces.for_each(|corners| list.push(corners, style));
        return list.used;
    };
    for corners in faces {
        let [a, b, c] = corners.map(|corner| bounds.walls_reached(corner));
        if a | b | c == 0 {
            list.push(corners, style);
        } else if a & b & c == 0 {
            bounds.clip_to_walls(&mut list, corners, a | b | c, style);
        }
    }
    list.used
}

/// A convex polygon gains at most a corner at each of six walls. This leaves room for one that
/// rounding has made slightly concave.
const MOST_CORNERS: usize = 16;

impl Bounds {
    /// The walls that `point` is on or beyond: bits 0 to 2 for `min`, and 3 to 5 for `max`.
    #[inline]
    fn walls_reached(&self, point: Vec3) -> u32 {
        point.cmple(self.min).bitmask() | point.cmpge(self.max).bitmask() << 3
    }

    /// Appends the part of a triangle that is inside these `walls`, as a fan.
    ///
    /// After Sutherland and Hodgman, "Reentrant polygon clipping" (1974).
    fn clip_to_walls(
        &self,
        list: &mut TriangleList,
        corners: [Vec3; 3],
        mut walls: u32,
        style: f32,
    ) {
        let mut buffers = [[Vec3::ZERO; MOST_CORNERS]; 2];
        let [mut polygon, mut clipped] = buffers.each_mut();
        let mut count = 3;
        polygon[..3].copy_from_slice(&corners);
        while walls != 0 {
            let wall = walls.trailing_zeros() as usize;
            walls &= walls - 1;
            let axis = wall % 3;
            let (level, inward) =
                if wall < 3 { (self.min[axis], 1.0) } else { (self.max[axis], -1.0) };
            let depth = |point: Vec3| inward * (point[axis] - level);
            let (mut kept, mut has_inside) = (0, false);
            let mut keep = |point| {
                clipped[kept] = point;
                kept = (kept + 1).min(MOST_CORNERS - 1);
            };
            let mut from = polygon[count - 1];
            for &to in &polygon[..count] {
                // Always from the inner end, so that both triangles on an edge get the same point.
                if depth(from) > 0.0 && depth(to) < 0.0 {
                    keep(crossing(from, to, axis, level));
                } else if depth(from) < 0.0 && depth(to) > 0.0 {
                    keep(crossing(to, from, axis, level));
                }
                if depth(to) >= 0.0 {
                    keep(to);
                }
                has_inside |= depth(to) > 0.0;
                from = to;
            }
            if !has_inside {
                return;
            }
            (polygon, clipped, count) = (clipped, polygon, kept);
        }
        for last in 2..count {
            list.push([polygon[0], polygon[last - 1], polygon[last]], style);
        }
    }
}
