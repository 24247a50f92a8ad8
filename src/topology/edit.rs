//! Setters, which store what they are given and derive nothing, so that a saved mesh can be rebuilt.
//!
//! A setter that affects rings first links any unlinked faces. The result is then the same as if each
//! face had been linked when it was added.

use super::records::{BoundingBox, Position, Slot, Style, is_finite};
use super::{Error, MAX_COUNT, Mesh, out_of_range};

impl Mesh {
    /// Sets how far apart on each axis later points may be from a vertex and still join it.
    pub fn set_epsilon(&mut self, epsilon: f32) -> Result<(), Error> {
        if !(0.0..f32::INFINITY).contains(&epsilon) {
            return Err(Error::BadEpsilon);
        }
        self.vertices.set_epsilon(epsilon)
    }

    /// Sets the box that later vertices will grow.
    pub fn set_bounds(&mut self, bounds: BoundingBox) -> Result<(), Error> {
        if !(is_finite(bounds.min) && is_finite(bounds.max)) {
            return Err(Error::NotFinite);
        }
        self.vertices.bounds = bounds;
        Ok(())
    }

    /// Drops vertices, or appends vertices at the origin with no neighbours, until there are `count`.
    pub fn set_vertex_count(&mut self, count: usize) -> Result<(), Error> {
        self.link()?;
        self.vertices.reserve(count)?;
        self.rings.resize(count)?;
        if count < self.vertices.len() {
            self.vertices.truncate(count);
            self.rings.require_checks();
        }
        for _ in self.vertices.len()..count {
            self.vertices.push_unwelded(None);
        }
        Ok(())
    }

    /// Moves `vertex`, without welding it to any other.
    pub fn set_position(&mut self, vertex: usize, position: Position) -> Result<(), Error> {
        if !is_finite(position) {
            return Err(Error::NotFinite);
        }
        self.vertices.set_position(vertex, position)
    }

    /// Sets the `source` of `vertex`.
    pub fn set_source(&mut self, vertex: usize, source: usize) -> Result<(), Error> {
        self.vertices.checked(vertex).map(|vertex| self.vertices.records[vertex].source = source)
    }

    /// Sets the `next_copy` of `vertex`.
    pub fn set_next_copy(&mut self, vertex: usize, next_copy: i32) -> Result<(), Error> {
        *self.vertices.next_copies.get_mut(self.vertices.checked(vertex)?)? = next_copy;
        Ok(())
    }

    /// The `flags` of `vertex`.
    pub fn vertex_flags_mut(&mut self, vertex: usize) -> Result<&mut i32, Error> {
        Ok(self.vertices.flags.get_mut(self.vertices.checked(vertex)?)?)
    }

    /// Drops slots of `vertex`, or appends slots of zeros, until it has `degree`.
    pub fn set_degree(&mut self, vertex: usize, degree: usize) -> Result<(), Error> {
        self.link()?;
        self.rings.set_degree(vertex, degree)
    }

    /// Sets the slot at `place` in the ring of `vertex`.
    pub fn set_slot(&mut self, vertex: usize, place: usize, slot: Slot) -> Result<(), Error> {
        self.link()?;
        self.rings.set_slot(vertex, place, slot)
    }

    /// Drops faces, or appends faces with no corners, until there are `count`.
    pub fn set_face_count(&mut self, count: usize) -> Result<(), Error> {
        self.link()?;
        if count < self.faces.len() {
            self.rings.require_checks();
        }
        self.faces.resize(count)?;
        self.rings.unlinked.first_face = count;
        Ok(())
    }

    /// Sets the style of `face`. Edges that already have two faces keep their kind.
    pub fn set_style(&mut self, face: usize, style: Style) -> Result<(), Error> {
        self.link()?;
        *self.faces.styles.get_mut(self.faces.checked(face)?)? = style;
        Ok(())
    }

    /// The `flags` of `face`.
    pub fn face_flags_mut(&mut self, face: usize) -> Result<&mut i32, Error> {
        Ok(self.faces.flags.get_mut(self.faces.checked(face)?)?)
    }

    /// Drops corners of `face`, or appends corners at vertex 0, until it has `count`. Returns them.
    pub fn set_corner_count(&mut self, face: usize, count: usize) -> Result<&mut [i32], Error> {
        self.link()?;
        self.faces.resize_corners(face, count)?;
        self.faces.corners_mut(face)
    }

    /// Sets the vertex at one `corner` of `face`. The face grows if it has no such corner.
    pub fn set_corner(&mut self, face: usize, corner: usize, vertex: i32) -> Result<(), Error> {
        self.link()?;
        self.grow_to_corner(face, corner)?;
        self.faces.corners_mut(face)?[corner] = vertex;
        Ok(())
    }

    /// Sets the texture coordinates at one `corner` of `face`. The face grows if it has no such corner.
    pub fn set_texture(
        &mut self,
        face: usize,
        corner: usize,
        [s, t]: [f32; 2],
    ) -> Result<(), Error> {
        if !is_finite([s, t, 0.0]) {
            return Err(Error::NotFinite);
        }
        let old_count = self.grow_to_corner(face, corner)?;
        let stored = self.faces.textures_mut(face).map(|textures| textures[corner] = [s, t]);
        stored.or_else(|error| self.faces.resize_corners(face, old_count).and(Err(error)))
    }

    /// Appends corners to `face` until it has one numbered `corner`. Returns how many it had.
    fn grow_to_corner(&mut self, face: usize, corner: usize) -> Result<usize, Error> {
        let count = self.faces.corners(face)?.len();
        if corner >= MAX_COUNT {
            return Err(out_of_range("corner", corner, count));
        } else if corner >= count {
            self.set_corner_count(face, corner + 1)?;
        }
        Ok(count)
    }
}
