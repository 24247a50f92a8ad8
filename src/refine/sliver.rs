//! Edges whose rounded midpoint lands on or past the opposite corner of a triangle.

use glam::{DVec2, DVec3};

use super::{Refiner, Surface};
use crate::base::memory::Grow;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::flip::{flip_all, quad};
use crate::mesh::{FIXED, OPEN, next, previous};
use crate::triangulate::Error;

impl<S: Surface> Refiner<'_, S> {
    /// Lists the faces of `edge`, and returns a point at or next to its middle that can go into all.
    fn place_on(&mut self, edge: u32) -> Result<Option<DVec3>, Error> {
        self.scratch.faces.clear();
        for face in std::iter::once(edge).chain(self.mesh.other_faces(edge)) {
            self.scratch.faces.try_push(face)?;
        }
        if let Some(vertex) = self.surface.shared_midpoint(self.ends(edge)) {
            let point = self.surface.position(vertex);
            return Ok(self.sliver_for(point).is_none().then_some(point));
        }
        let middle = self.middle(edge);
        let Some(sliver) = self.sliver_for(middle) else { return Ok(Some(middle)) };
        let plane = self.surface.plane(self.mesh, sliver / 3);
        let [a, b] = self.ends(edge).map(|end| plane.project(self.surface.position(end)));
        let spacing = a.abs().max(b.abs()) * f64::EPSILON;
        if (a - b).abs().cmple(4.0 * spacing).all() {
            return Err(Error::LengthTooSmall);
        }
        let steps = (0..9).map(|way| DVec2::new(f64::from(way % 3 - 1), f64::from(way / 3 - 1)));
        Ok(steps
            .map(|step| middle + plane.lift(step * spacing, 0.0))
            .find(|&point| self.sliver_for(point).is_none()))
    }

    fn sliver_for(&self, point: DVec3) -> Option<u32> {
        self.scratch.faces.iter().copied().find(|&face| !self.can_split(face, point))
    }

    /// The point at which to split `edge`, or an edge that all but coincides with it, whose faces are
    /// then listed. If there is none, does away with the edge or with a sliver on it instead.
    pub(super) fn place_midpoint(&mut self, edge: u32) -> Result<Option<DVec3>, Error> {
        if let Some(point) = self.place_on(edge)? {
            return Ok(Some(point));
        }
        for &face in &self.scratch.faces {
            self.scratch.touched.try_push(face / 3)?;
        }
        let sliver = self.sliver_for(self.middle(edge)).unwrap_or(edge);
        let partner = match self.scratch.faces[..] {
            [one, other] if self.ends(one)[0] != self.ends(other)[0] => Some(one + other - sliver),
            _ => None,
        };
        if self.swaps()
            && let Some(point) = self.place_beside_needles(sliver)?
        {
            return Ok(Some(point));
        }
        self.remove(sliver, partner).map(|()| None)
    }

    /// Needles fan out from a cluster of vertices. A midpoint on the outermost flips them all away.
    fn place_beside_needles(&mut self, mut needle: u32) -> Result<Option<DVec3>, Error> {
        const MOST_NEEDLES: usize = 100;
        let length = |refiner: &Self, edge| refiner.candidate(edge).squared_length();
        let nearly_as_long = 0.99 * length(self, needle);
        for _ in 0..MOST_NEEDLES {
            let sides = [next(needle), previous(needle)];
            let Some(side) = sides.into_iter().find(|&side| length(self, side) > nearly_as_long)
            else {
                break;
            };
            if let Some(point) = self.place_on(side)? {
                return Ok(Some(point));
            }
            let Some(beyond) = self.mesh.free_twin(side) else { break };
            needle = beyond;
        }
        Ok(None)
    }

    fn remove(&mut self, sliver: u32, partner: Option<u32>) -> Result<(), Error> {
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
        Ok(())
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
