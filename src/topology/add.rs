//! Adds faces to a mesh: transforms and welds their points, drops repeated corners, and reverses or
//! triangulates them as the options ask.
//!
//! Faces are added in batches. If anything in a batch fails, the mesh is rolled back to a checkpoint
//! taken before it. New faces are only counted here; `link` puts them in the rings later.

use glam::{DAffine3, Vec3};

use super::cut::Cutter;
use super::fast_add::FastAdd;
use super::records::{BoundingBox, Options, Point, Position, Style, is_finite};
use super::rings::BeforeLongRing;
use super::{Error, Mesh};
use crate::base::memory::{self, Grow};

/// Faces of one style that are added together. See [`Mesh::add_batch`].
pub struct FaceBatch<'a> {
    pub(super) mesh: &'a mut Mesh,
    style: Style,
    transform: Option<&'a DAffine3>,
    before_long_ring: Option<&'a BeforeLongRing<'a>>,
}

/// The state to go back to if an add fails.
struct Checkpoint {
    vertices: usize,
    faces: usize,
    bounds: BoundingBox,
}

impl Mesh {
    /// Adds one face, as [`FaceBatch::add_face`] does, and returns as [`Self::add_batch`] does.
    #[inline]
    pub fn add_face(&mut self, points: &[Point], style: Style) -> Result<Option<usize>, Error> {
        self.add_batch(style, None, |batch| batch.add_face(points, None))
    }

    /// Adds the faces that `fill` gives to the batch, or none if it returns an error.
    ///
    /// Points are moved by `transform` before they are welded, and then lose their `source`.
    /// Returns the index of the first new face, if there is one.
    #[inline]
    pub fn add_batch<E: From<Error>>(
        &mut self,
        style: Style,
        transform: Option<&DAffine3>,
        fill: impl FnOnce(&mut FaceBatch) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        self.add_batch_with(style, transform, None, fill)
    }

    /// [`Self::add_batch`], for an owner that writes to slots by address.
    #[inline]
    pub(crate) fn add_batch_with<E: From<Error>>(
        &mut self,
        style: Style,
        transform: Option<&DAffine3>,
        before_long_ring: Option<&BeforeLongRing>,
        fill: impl FnOnce(&mut FaceBatch) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        self.weld_queue();
        let mark = self.mark();
        let mut outcome = fill(&mut FaceBatch { mesh: self, style, transform, before_long_ring });
        self.weld_queue();
        if outcome.is_ok() && !self.rings.has_room(0) {
            let checked = self.rings.check_degrees(self.vertices.len(), &self.faces, mark.faces);
            outcome = checked.map_err(E::from);
        }
        outcome.inspect_err(|_| self.roll_back(&mark))?;
        Ok((self.faces.len() > mark.faces).then_some(mark.faces))
    }

    #[inline]
    fn mark(&self) -> Checkpoint {
        Checkpoint {
            vertices: self.vertices.len(),
            faces: self.faces.len(),
            bounds: self.vertices.bounds,
        }
    }

    #[cold]
    fn roll_back(&mut self, mark: &Checkpoint) {
        self.scratch.cutter.take_if(|cutter| cutter[0].counted_faces > mark.faces);
        self.rings.unlinked.remove(&self.faces, mark.faces);
        self.rings.truncate(mark.vertices);
        self.faces.truncate(mark.faces);
        self.vertices.truncate(mark.vertices);
        self.vertices.bounds = mark.bounds;
    }

    #[cold]
    fn prepare_to_weld(&mut self, count: usize) -> Result<(), Error> {
        self.vertices.prepare_to_weld(count, |room| self.rings.unlinked.counts.try_fill_to(0, room))
    }
}

impl FaceBatch<'_> {
    /// Adds the polygon through `points`, and with `TEST_ORIENTATION` turns it to face `normal`.
    ///
    /// Consecutive points that weld together count once. If fewer than three are left, nothing is
    /// added, and that is no error.
    #[inline]
    pub fn add_face(&mut self, points: &[Point], normal: Option<Position>) -> Result<(), Error> {
        let options = self.mesh.options;
        let is_backward = options.contains(Options::TEST_ORIENTATION)
            && normal.is_some_and(|normal| opposes(points, normal));
        let reverse = options.contains(Options::REVERSE) != is_backward;
        if let Ok(triangle) = points.try_into() {
            self.add_small::<3>(triangle, reverse)
        } else if let Ok(quad) = points.try_into() {
            self.add_small::<4>(quad, reverse)
        } else {
            self.add_large(points, reverse)
        }
    }

    #[inline]
    fn add_small<const N: usize>(
        &mut self,
        points: &[Point; N],
        reverse: bool,
    ) -> Result<(), Error> {
        let mut moved = *points;
        if let Some(transform) = self.transform {
            moved
                .iter_mut()
                .for_each(|point| *point = Point::at(transformed(transform, point.position)));
        }
        match if reverse { FastAdd::Declined } else { self.mesh.try_fast_add(&moved, self.style) } {
            FastAdd::Added(_) => self.store_textures(N, |corner| points[corner].texture),
            FastAdd::Degenerate => Ok(()),
            FastAdd::Declined => self.add_welding(points, &mut [0; N], reverse),
        }
    }

    #[inline(never)]
    fn add_large(&mut self, points: &[Point], reverse: bool) -> Result<(), Error> {
        let mut welded = std::mem::take(&mut self.mesh.scratch.welded);
        welded.try_refill(0, points.len())?;
        self.add_welding(points, &mut welded, reverse)?;
        self.mesh.scratch.welded = welded;
        Ok(())
    }

    #[inline]
    fn add_welding(
        &mut self,
        points: &[Point],
        welded: &mut [i32],
        reverse: bool,
    ) -> Result<(), Error> {
        self.mesh.weld_queue();
        if !self.mesh.vertices.can_weld(points.len()) {
            self.mesh.prepare_to_weld(points.len())?;
        }
        let mark = self.mesh.mark();
        for (point, vertex) in points.iter().zip(&mut *welded) {
            let (position, source) = match self.transform {
                None => (point.position, point.source),
                Some(transform) => (transformed(transform, point.position), 0),
            };
            if !is_finite(position) {
                return Err(Error::NotFinite);
            }
            *vertex = self.mesh.vertices.weld(position, source);
        }
        let count = welded.len();
        let repeats = (0..count).any(|place| welded[place] == welded[(place + 1) % count]);
        let to_cut = count > 3 && self.mesh.options.contains(Options::TRIANGULATE);
        if repeats || reverse || to_cut || count < 3 {
            return self.add_reshaped(points, welded, reverse, &mark);
        }
        self.push(welded, |corner| points[corner].texture)
    }

    /// Adds a face that has repeated corners, or must be reversed or triangulated.
    #[inline(never)]
    fn add_reshaped(
        &mut self,
        points: &[Point],
        welded: &[i32],
        reverse: bool,
        mark: &Checkpoint,
    ) -> Result<(), Error> {
        let mut kept = std::mem::take(&mut self.mesh.scratch.kept);
        let mut corners = std::mem::take(&mut self.mesh.scratch.corners);
        kept.clear();
        kept.try_reserve(points.len())?;
        kept.extend(0..points.len() as u32);
        kept.dedup_by_key(|point| welded[*point as usize]);
        kept.pop_if(|last| welded[*last as usize] == welded[0]);
        if reverse {
            kept.reverse();
        }
        corners.clear();
        corners.try_reserve(kept.len())?;
        corners.extend(kept.iter().map(|&point| welded[point as usize]));
        let texture = |corner: usize| points[kept[corner] as usize].texture;
        if corners.len() > 3 && self.mesh.options.contains(Options::TRIANGULATE) {
            self.push_triangles(&corners, texture)?;
        } else if corners.len() >= 3 {
            self.push(&corners, texture)?;
        }
        if self.mesh.faces.len() == mark.faces {
            self.mesh.roll_back(mark);
        }
        (self.mesh.scratch.kept, self.mesh.scratch.corners) = (kept, corners);
        Ok(())
    }

    fn push_triangles(
        &mut self,
        corners: &[i32],
        texture: impl Fn(usize) -> [f32; 2],
    ) -> Result<(), Error> {
        let kept = self.mesh.scratch.cutter.take();
        let mut cutter = kept.map_or_else(|| memory::boxed(Cutter::default()), Ok)?;
        let position = |vertex: u32| self.mesh.vertices.records[vertex as usize].position;
        for triangle in cutter[0].cut(corners, position, &self.mesh.faces)? {
            let vertices = triangle.map(|corner| corners[corner as usize]);
            self.push(&vertices, |corner| texture(triangle[corner] as usize))?;
        }
        self.mesh.scratch.cutter = Some(cutter);
        Ok(())
    }

    #[inline]
    fn push(&mut self, corners: &[i32], texture: impl Fn(usize) -> [f32; 2]) -> Result<(), Error> {
        let Mesh { faces, rings, .. } = &mut *self.mesh;
        rings.check_before_add(corners, self.before_long_ring)?;
        faces.push(corners, self.style)?;
        rings.unlinked.add(corners);
        self.store_textures(corners.len(), texture)
    }

    /// Gives the last face, which has `count` corners, its texture coordinates.
    #[inline]
    fn store_textures(
        &mut self,
        count: usize,
        texture: impl Fn(usize) -> [f32; 2],
    ) -> Result<(), Error> {
        let bits = |corner| texture(corner)[0].to_bits() | texture(corner)[1].to_bits();
        if (0..count).fold(0, |all, corner| all | bits(corner)) != 0 {
            let faces = &mut self.mesh.faces;
            for (corner, stored) in faces.textures_mut(faces.len() - 1)?.iter_mut().enumerate() {
                *stored = texture(corner);
            }
        }
        Ok(())
    }
}

#[inline]
fn transformed(transform: &DAffine3, position: Position) -> Position {
    transform.transform_point3(Vec3::from(position).as_dvec3()).as_vec3().into()
}

/// Whether the polygon through `points` runs clockwise around `normal`.
fn opposes(points: &[Point], normal: Position) -> bool {
    let widened = |position: Position| Vec3::from(position).as_dvec3();
    let spoke = |point: &Point| widened(point.position) - widened(points[0].position);
    let area: glam::DVec3 =
        points.windows(2).map(|ends| spoke(&ends[0]).cross(spoke(&ends[1]))).sum();
    area.dot(widened(normal)) < 0.0
}
