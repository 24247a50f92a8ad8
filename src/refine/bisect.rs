//! Halves one edge in every triangle that has it, and flips the edges round the new vertex.
//!
//! Invariant: no triangle is turned over or left without area. Where the rounded midpoint would do
//! that, `sliver` finds another point or removes the triangle.

use glam::DVec3;

use super::{Error, Refiner, Surface};
use crate::base::memory::Grow;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::flip::{Retest, flip_stacked};
use crate::mesh::{FIXED, OPEN, next, previous};

impl<'a, S: Surface> Refiner<'a, S> {
    /// Halves `edge`, which is the longest of its triangles, and flips what then needs it.
    ///
    /// An edge of one triangle, or of two that run against each other, is handled here.
    #[inline(always)]
    pub(super) fn bisect(&mut self, edge: u32) -> Result<(), Error> {
        let (ends, middle) = (self.ends(edge), self.middle(edge));
        let link = self.mesh.twins[edge as usize];
        if self.surface.shared_midpoint(ends).is_some() || !self.can_split(edge, middle) {
            return self.erased().bisect_any(edge);
        }
        if link == OPEN {
            self.make_room(1)?;
            let vertex = self.surface.add_midpoint(self.mesh, middle, ends, &[edge])?;
            let half = self.mesh.split_face(edge, vertex);
            self.scratch.flips.try_extend([previous(edge), half + 1].into_iter())?;
            return self.flip_around_midpoint(self.settings.swaps);
        }
        let (twin, flag) = (link & !FIXED, link & FIXED);
        let is_pair = flag == 0
            || self.mesh.twins[twin as usize] == edge | FIXED && self.mesh.origin(twin) == ends[1];
        if !is_pair || !self.can_split(twin, middle) {
            return self.erased().bisect_any(edge);
        }
        self.make_room(2)?;
        let vertex = self.surface.add_midpoint(self.mesh, middle, ends, &[edge, twin])?;
        let halves = [self.mesh.split_face(edge, vertex), self.mesh.split_face(twin, vertex)];
        for (one, other) in [(edge, halves[1]), (twin, halves[0])] {
            self.mesh.twins[one as usize] = other | flag;
            self.mesh.twins[other as usize] = one | flag;
        }
        self.scratch.flips.try_extend(
            [previous(edge), halves[0] + 1, previous(twin), halves[1] + 1].into_iter(),
        )?;
        self.flip_around_midpoint(self.settings.swaps)
    }

    /// Itself, for the code that is compiled once for all surfaces.
    #[inline(always)]
    pub(super) fn erased(&mut self) -> &mut Refiner<'a, dyn Surface + '_> {
        self
    }
}

impl Refiner<'_, dyn Surface + '_> {
    /// As `bisect`, for an edge of any number of triangles, which may be slivers.
    #[cold]
    pub(super) fn bisect_any(&mut self, edge: u32) -> Result<(), Error> {
        let Some((middle, swaps)) = self.place_midpoint(edge)? else { return Ok(()) };
        let edge = self.scratch.faces[0];
        let (ends, faces) = (self.ends(edge), self.scratch.faces.len());
        let is_free = self.mesh.twins[edge as usize] & FIXED == 0;
        self.make_room(faces)?;
        let vertex = self.surface.add_midpoint(self.mesh, middle, ends, &self.scratch.faces)?;
        // The half-edges on each half of the edge are linked in a circle, which grows face by face.
        // These are the first and the latest member of each circle.
        let mut circles = None;
        for rank in 0..faces {
            let face = self.scratch.faces[rank];
            let runs_with_edge = face == edge || !is_free && self.mesh.origin(face) == ends[0];
            let half = self.mesh.split_face(face, vertex);
            let pieces = if runs_with_edge { [face, half] } else { [half, face] };
            self.scratch.flips.try_extend([previous(face), half + 1].into_iter())?;
            if let Some((first, latest)) = &mut circles {
                let flag = if is_free { 0 } else { FIXED };
                for side in 0..2 {
                    let [first, latest]: [&[u32; 2]; 2] = [first, latest];
                    self.mesh.twins[latest[side] as usize] = pieces[side] | flag;
                    self.mesh.twins[pieces[side] as usize] = first[side] | flag;
                }
                *latest = pieces;
            } else {
                circles = Some((pieces, pieces));
            }
        }
        self.flip_around_midpoint(swaps)
    }
}

impl<S: Surface + ?Sized> Refiner<'_, S> {
    /// The point halfway along `edge`, rounded.
    #[inline]
    pub(super) fn middle(&self, edge: u32) -> DVec3 {
        let [a, b] = self.ends(edge);
        (self.surface.position(a) + self.surface.position(b)) / 2.0
    }

    /// Whether splitting the half-edge `face` at `point` gives two counter-clockwise triangles.
    #[inline(always)]
    pub(super) fn can_split(&self, face: u32, point: DVec3) -> bool {
        let plane = self.surface.plane(self.mesh, face / 3);
        let corner = |edge| plane.project(self.surface.position(self.mesh.origin(edge)));
        let [a, b, c] = [corner(face), corner(next(face)), corner(previous(face))];
        let point = plane.project(point);
        orient(c, a, point) > 0.0 && orient(b, c, point) > 0.0
    }

    /// Checks the limit and reserves memory for `more` triangles, so that splitting cannot fail.
    #[inline]
    fn make_room(&mut self, more: usize) -> Result<(), Error> {
        self.check_limit(self.mesh.triangle_count() + more)?;
        Ok(self.mesh.reserve(more)?)
    }

    /// Flips the waiting edges, which face the new vertex, and those that come to face it, if it `swaps`.
    #[inline(always)]
    fn flip_around_midpoint(&mut self, swaps: bool) -> Result<(), Error> {
        let Self { mesh, surface, scratch, frontier, .. } = self;
        Ok(flip_stacked(
            mesh,
            &mut scratch.flips,
            Retest::FacingApex,
            #[inline(always)]
            |mesh, edge| {
                if swaps
                    && let Some(twin) = mesh.free_twin(edge)
                    && surface.wants_flip(mesh, edge, twin)?
                {
                    return Ok(Some(twin));
                }
                if edge / 3 <= *frontier {
                    scratch.touched.try_push(edge / 3)?;
                }
                Ok(None)
            },
        )?)
    }
}
