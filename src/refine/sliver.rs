//! Splits edges that have a sliver: a triangle so thin that the edge's rounded midpoint lands on or
//! past its opposite corner.
//!
//! In turn: try the representable points next to the midpoint; try an edge that nearly coincides;
//! flip the sliver into its neighbour; drop it. A dropped triangle is no wider than one rounding.

use glam::{DVec2, DVec3};

use super::{Error, Refiner, Surface};
use crate::base::memory::Grow;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::flip::{flip_all, quad};
use crate::mesh::{FIXED, OPEN, next, previous};

impl Refiner<'_, dyn Surface + '_> {
    /// Lists the half-edges of `edge` in `scratch.faces`, and returns a point at or next to its
    /// middle at which all of them can be split.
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

    /// The first of `scratch.faces` that cannot be split at `point`.
    fn sliver_for(&self, point: DVec3) -> Option<u32> {
        self.scratch.faces.iter().copied().find(|&face| !self.can_split(face, point))
    }

    /// Returns the point at which to split the half-edges left in `scratch.faces`, and whether to swap
    /// round it. They are those of `edge`, or of an edge that nearly coincides with it. If there is no
    /// such point, removes a sliver instead.
    #[cold]
    pub(super) fn place_midpoint(&mut self, edge: u32) -> Result<Option<(DVec3, bool)>, Error> {
        if let Some(point) = self.place_on(edge)? {
            return Ok(Some((point, self.settings.swaps)));
        }
        for &face in &self.scratch.faces {
            self.scratch.touched.try_push(face / 3)?;
        }
        let sliver = self.sliver_for(self.middle(edge)).unwrap_or(edge);
        let partner = match self.scratch.faces[..] {
            [one, other] if self.ends(one)[0] != self.ends(other)[0] => Some(one + other - sliver),
            _ => None,
        };
        // Dropping a needle from between two others would leave a slit, which is worse than a swap.
        let would_slit = |partner| {
            self.mesh.free_twin(sliver).is_some() && !self.can_reuse_apex(sliver, partner)
        };
        if (self.settings.swaps || partner.is_some_and(would_slit))
            && let Some(point) = self.place_beside_needles(sliver)?
        {
            return Ok(Some((point, true)));
        }
        self.remove(sliver, partner).map(|()| None)
    }

    /// Looks for a splittable edge across a fan of long thin triangles, whose tips are vertices a few
    /// roundings apart. Once the outermost edge is split, flips replace the whole fan.
    fn place_beside_needles(&mut self, mut needle: u32) -> Result<Option<DVec3>, Error> {
        const MOST_NEEDLES: usize = 100;
        let length = |refiner: &Self, edge| {
            let [a, b] = refiner.ends(edge);
            refiner.surface.squared_distance(a, b)
        };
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

    /// Gets rid of the triangle of `sliver`. `partner` is the one opposed half-edge, if there is one.
    fn remove(&mut self, sliver: u32, partner: Option<u32>) -> Result<(), Error> {
        // A Delaunay flip would bring the sliver back. So one on the boundary is dropped, and any
        // other has its new edge fixed.
        let could_flip_back = self.settings.swaps && self.mesh.free_twin(sliver).is_some();
        let is_on_boundary = [next(sliver), previous(sliver)]
            .iter()
            .any(|&side| self.mesh.twins[side as usize] == OPEN);
        match partner {
            Some(partner)
                if !(could_flip_back && is_on_boundary) && self.can_reuse_apex(sliver, partner) =>
            {
                self.reuse_apex(sliver, partner, could_flip_back)?;
            }
            _ => self.drop_triangle(sliver / 3),
        }
        Ok(())
    }

    /// Whether flipping `sliver` gives a shorter edge and two counter-clockwise triangles.
    fn can_reuse_apex(&self, sliver: u32, partner: u32) -> bool {
        let plane = self.surface.plane(self.mesh, partner / 3);
        let [a, b, c, d] =
            quad(self.mesh, sliver, partner).map(|vertex| self.surface.position(vertex as u32));
        let is_shorter = c.distance_squared(d) < a.distance_squared(b);
        let [a, b, c, d] = [a, b, c, d].map(|point| plane.project(point));
        is_shorter && orient(a, d, c) > 0.0 && orient(d, b, c) > 0.0
    }

    /// Splits the triangle across from `sliver` at the sliver's apex, by flipping the edge between
    /// them. With `pin`, the new edge is fixed.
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
        if self.settings.swaps {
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

    /// Unlinks `triangle` from its neighbours, and gives it three equal corners.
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
