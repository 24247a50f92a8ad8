//! One draw: a batch of a geometry, with its material.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::{Arrays, Error, Geometry, Material};

/// How a batch's vertices make up what is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Primitive {
    /// A point for each vertex.
    Points,
    /// A line for every two vertices.
    Lines,
    /// A line from each vertex to the next.
    LineStrip,
    /// A triangle for every three vertices, counter-clockwise from the front.
    Triangles,
    /// A triangle for each vertex with the next two. The first is counter-clockwise.
    TriangleStrip,
}

impl Primitive {
    /// The list type that draws the same shapes: lines for a line strip, triangles for a triangle
    /// strip.
    #[inline]
    pub(super) fn list(self) -> Self {
        match self {
            Self::LineStrip => Self::Lines,
            Self::TriangleStrip => Self::Triangles,
            list => list,
        }
    }

    #[inline]
    pub(super) fn is_strip(self) -> bool {
        self != self.list()
    }

    /// How many corners one point, line or triangle has.
    #[inline]
    fn corners(self) -> u32 {
        match self {
            Self::Points => 1,
            Self::Lines | Self::LineStrip => 2,
            Self::Triangles | Self::TriangleStrip => 3,
        }
    }

    /// The offsets, in a batch of triangles, of the corners of triangle `number`. They are
    /// counter-clockwise from the front after a transform that is `mirrored` or not.
    #[inline(always)]
    pub(super) fn triangle(self, number: usize, mirrored: bool) -> [usize; 3] {
        let [a, b, c] = match self {
            Self::TriangleStrip if number % 2 == 1 => [number + 1, number, number + 2],
            Self::TriangleStrip => [number, number + 1, number + 2],
            _ => [3 * number, 3 * number + 1, 3 * number + 2],
        };
        if mirrored { [a, c, b] } else { [a, b, c] }
    }
}

/// A run of a geometry's vertices or indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Batch {
    /// What it draws.
    pub primitive: Primitive,
    /// For a run of indices, what is added to each. `None` for a run of vertices.
    pub zero: Option<u32>,
    /// Where the run starts.
    pub first: u32,
    /// How many vertices or indices it has.
    pub count: u32,
}

impl Batch {
    /// `count` vertices from `first` on.
    pub fn vertices(primitive: Primitive, first: u32, count: u32) -> Self {
        Self { primitive, zero: None, first, count }
    }

    /// `count` indices from `first` on, with nothing added to them.
    pub fn indices(primitive: Primitive, first: u32, count: u32) -> Self {
        Self { primitive, zero: Some(0), first, count }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }

    /// The position of the vertex at `offset` in the run.
    #[inline]
    pub(super) fn position(self, arrays: &Arrays, offset: usize) -> DVec3 {
        let at = self.first as usize + offset;
        let vertex = self.zero.map_or(at, |zero| (arrays.indices[at] + zero) as usize);
        Vec3::from(arrays.positions[vertex]).as_dvec3()
    }

    /// How many corners it has once strips are unrolled into lists.
    #[inline]
    pub(super) fn corners(self) -> u64 {
        let each = self.primitive.corners();
        if self.primitive.is_strip() {
            u64::from(self.count.saturating_sub(each - 1)) * u64::from(each)
        } else {
            self.count.into()
        }
    }
}

bitflags::bitflags! {
    /// How a part is drawn. Other bits are the caller's: they are kept and compared.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PartFlags: u32 {
        /// Triangles are drawn when seen from the front.
        const FRONT_FACES = 1;
        /// Triangles are drawn when seen from behind.
        const BACK_FACES = 2;
        /// It is blended.
        const TRANSPARENT = 4;
        /// All alpha is ignored, and so is `TRANSPARENT`.
        const OPAQUE = 8;
        const _ = !0;
    }
}

/// One draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The arrays that `batch` reads. With none, nothing is drawn.
    pub geometry: Option<Geometry>,
    /// How it looks.
    pub material: Material,
    /// What is drawn.
    pub batch: Batch,
    /// How it is drawn.
    pub flags: PartFlags,
    /// A depth offset, which a model clamps to -500..=500.
    pub layer: i32,
}

impl Part {
    /// A part with the default material, no flags and layer 0.
    pub fn new(geometry: &Geometry, batch: Batch) -> Self {
        let (material, flags) = Default::default();
        Self { geometry: Some(geometry.clone()), material, batch, flags, layer: 0 }
    }

    /// Its geometry, unless the part is empty.
    #[inline]
    pub(super) fn drawn_geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref().filter(|geometry| {
            let sizes = geometry.sizes();
            self.batch.count > 0
                && sizes.vertices > 0
                && (self.batch.zero.is_none() || sizes.indices > 0)
        })
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.drawn_geometry().is_none()
    }

    /// Checks that the part is empty, or that its batch is whole and within its geometry.
    pub(super) fn check(&self) -> Result<(), Error> {
        let Some(geometry) = self.drawn_geometry() else { return Ok(()) };
        let (batch, sizes) = (self.batch, geometry.sizes());
        if !batch.primitive.is_strip() && !batch.count.is_multiple_of(batch.primitive.corners()) {
            return Err(Error::PartialPrimitive(batch.count));
        }
        let end = u64::from(batch.first) + u64::from(batch.count);
        let (length, items) = match batch.zero {
            Some(_) => (sizes.indices, "indices"),
            None => (sizes.vertices, "vertices"),
        };
        if end > length.into() {
            return Err(Error::BatchRange { end, length: length as usize, items });
        }
        let Some(zero) = batch.zero.map(u64::from) else { return Ok(()) };
        let is_beyond = |index: u32| zero + u64::from(index) >= sizes.vertices.into();
        // The batch's own indices are read only if those of the whole geometry do not settle it.
        if is_beyond(geometry.highest_index()) {
            let indices = &geometry.arrays().indices[batch.range()];
            let highest = indices.iter().fold(0, |highest, &index| highest.max(index));
            if is_beyond(highest) {
                let vertex = zero + u64::from(highest);
                return Err(Error::IndexRange { vertex, length: sizes.vertices as usize });
            }
        }
        Ok(())
    }
}
