//! Edges whose rounded midpoint lands on or past the opposite corner of a triangle.

use glam::DVec3;

use super::{Refiner, Surface};
use crate::geometry::predicates::orient;
use crate::memory::Grow;
use crate::mesh::{FIXED, OPEN, next, previous};
use crate::triangulate::Error;
use crate::triangulate::delaunay::{flip_all, quad};

impl<S: Surface> Refiner<'_, S> {
    /// A point at or next to `middle` that can go into all of the faces. If there is none, does away
    /// with the edge or with a sliver on it instead.
    #[inline]
    pub(super) fn place_midpoint(&mut self, middle: DVec3) -> Result<Option<DVec3>, Error> {
        match self.sliver_for(middle) {
            None => Ok(Some(middle)),
            Some(sliver) => self.mend(sliver, middle),
        }
    }

    fn sliver_for(&self, point: DVec3) -> Option<u32> {
        self.scratch.faces.iter().copied().find(|&face| !self.can_split(face, point))
    }

    #[cold]
    fn mend(&mut self, sliver: u32, middle: DVec3) -> Result<Option<DVec3>, Error> {
        let plane = self.surface.plane(self.mesh, sliver / 3);
        let [a, b] = self.ends(sliver).map(|end| plane.project(self.surface.position(end)));
        let spacing = a.abs().max(b.abs()) * f64::EPSILON;
        if (a - b).abs().cmple(4.0 * spacing).all() {
            return Err(Error::LengthTooSmall);
        }
        let partner = match self.scratch.faces[..] {
            [one, other] if self.ends(one)[0] != self.ends(other)[0] => Some(one + other - sliver),
            _ => None,
        };
        let nudged = (0..9).map(|way| {
            let step = glam::DVec2::new(f64::from(way % 3 - 1), f64::from(way / 3 - 1));
            middle + plane.lift(step * spacing, 0.0)
        });
        if let Some(point) = { nudged }.find(|&point| self.sliver_for(point).is_none()) {
            return Ok(Some(point));
        }
        for &face in &self.scratch.faces {
            self.scratch.touched.try_push(face / 3)?;
        }
        // Swapping would undo a flip of a free edge, so where the rim is at hand the rim moves.
        let undoes = self.swaps() && self.mesh.free_twin(sliver).is_some();
        let is_at_rim = [next(sliver), previous(sliver)]
            .iter()
            .any(|&side| self.mesh.twins[side as usize] == OPEN);
        match partner {
            Some(partner) if !(undoes && is_at_rim) && self.can_reuse_apex(sliver, partner) => {
                self.reuse_apex(sliver, partner, undoes)?;
            }
            _ => self.drop_triangle(sliver / 3),
        }
        Ok(None)
    }

    fn can_reuse_apex(&self, sliver: u32, partner: u32) -> bool {
        let plane = self.surface.plane(self.mesh, partner / 3);
        let [a, b, c, d] =
            quad(self.mesh, sliver, partner).map(|vertex| self.surface.position(vertex as u32));
        let is_shorter = c.distance_squared(d) < a.distance_squared(b);
        let [a, b, c, d] = [a, b, c, d].map(|point| plane.project(point));
        is_shorter && orient(a, d, c) > 0.0 && orient(d, b, c) > 0.0
    }

    /// Splits the triangle across from `sliver` at the sliver's apex, which does away with the sliver.
    fn reuse_apex(&mut self, sliver: u32, partner: u32, pin: bool) -> Result<(), Error> {
        if self.mesh.free_twin(sliver).is_none() {
            self.mesh.fix(next(sliver));
            self.mesh.fix(previous(sliver));
        }
        self.surface.reassign(sliver / 3, partner / 3);
        self.mesh.flip(sliver, partner);
        if pin {
            self.mesh.fix(previous(sliver));
        }
        if self.swaps() {
            let Self { mesh, surface, scratch, .. } = self;
            scratch.flips.try_extend(
                [sliver, next(sliver), partner, next(partner), previous(sliver)].into_iter(),
            )?;
            flip_all(mesh, &mut scratch.flips, |mesh, edge, twin| {
                scratch.touched.try_extend([edge / 3, twin / 3].into_iter())?;
                surface.wants_flip(mesh, edge, twin)
            })?;
        }
        Ok(())
    }

    fn drop_triangle(&mut self, triangle: u32) {
        for edge in 3 * triangle..3 * triangle + 3 {
            let link = self.mesh.twins[edge as usize];
            if let Some(last) = self.mesh.other_faces(edge).last() {
                self.mesh.twins[last as usize] = if link & !FIXED == last { OPEN } else { link };
            }
            self.mesh.twins[edge as usize] = OPEN;
            self.mesh.corners[edge as usize] = self.mesh.origin(3 * triangle);
        }
        self.dropped += 1;
    }
}
