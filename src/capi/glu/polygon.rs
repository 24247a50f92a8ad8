//! The polygon that a tessellator is being given, and what is made of it. Nothing here calls back.

use glam::DVec3;

use super::callbacks::Data;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::fit::fan_winding;
use crate::triangulate::{Error, FillRule, NO_EDGE, Tessellator};

/// libGLU sends a lone contour of up to this many vertices as a fan, without looking for crossings.
const MOST_FAN_VERTICES: usize = 100;

/// A crossing this near to one of its parents, as a share of the largest coordinate, is only a
/// vertex that rounding has pushed through an edge.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;

/// What the caller has asked to be made of its polygons.
#[derive(Clone, Copy, Default)]
pub struct TessProperties {
    pub fill_rule: FillRule,
    pub boundary_only: bool,
    /// Only a hint in GLU, and unused here.
    pub tolerance: f64,
    pub normal: DVec3,
}

/// The arguments of one call of the combine callback.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub place: [f64; 3],
    pub parents: [Data; 4],
    pub weights: [f32; 4],
    /// The parent that can stand for the crossing if the caller makes no vertex.
    pub stand_in: Option<Data>,
}

/// Which array holds the vertices to send.
#[derive(Clone, Copy, Default, PartialEq)]
enum Source {
    #[default]
    Triangles,
    Listed,
}

#[derive(Default)]
pub struct PendingPolygon {
    corners: Vec<DVec3>,
    /// The caller's data for each corner, and then for each crossing that it has combined.
    data: Vec<Data>,
    contour_sizes: Vec<u32>,
    /// Where the open contour starts in `corners`.
    contour_start: usize,
    /// Set when a vertex was NaN or could not be stored; then nothing is sent.
    pub is_discarded: bool,
    tessellator: Tessellator,
    source: Source,
    /// The vertices to send, where they are not the tessellator's triangles.
    listed: Vec<u32>,
    /// Where each outline ends in `listed`.
    outline_ends: Vec<u32>,
    /// For each vertex to send, the twin of the edge that leaves it; empty unless flags are wanted.
    twins: Vec<u32>,
}

impl PendingPolygon {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.data.clear();
        self.contour_sizes.clear();
        (self.contour_start, self.is_discarded) = (0, false);
    }

    #[inline]
    pub fn add_vertex(&mut self, place: DVec3, data: Data) -> Result<(), OutOfMemory> {
        if self.corners.len() == self.corners.capacity() {
            // Enough for most faces at once, as many programs make a tessellator for each.
            self.corners.try_reserve(32)?;
            self.data.try_reserve(32)?;
        }
        self.data.try_push(data)?;
        self.corners.try_push(place)
    }

    /// A contour of under three vertices is dropped.
    #[inline]
    pub fn end_contour(&mut self) -> Result<(), OutOfMemory> {
        match self.corners.len() - self.contour_start {
            0..3 => {
                self.corners.truncate(self.contour_start);
                self.data.truncate(self.contour_start);
            }
            size => self.contour_sizes.try_push(u32::try_from(size).map_err(|_| OutOfMemory)?)?,
        }
        self.contour_start = self.corners.len();
        Ok(())
    }

    /// Works out what to send, and returns how many crossings must first be combined.
    pub fn tessellate(&mut self, properties: &TessProperties, flags: bool) -> Result<usize, Error> {
        let normal = given_normal(properties);
        self.tessellator.fill(&self.corners, &self.contour_sizes, normal, properties.fill_rule)?;
        let result = self.tessellator.result();
        self.source = Source::Triangles;
        self.twins.clear();
        if properties.boundary_only {
            let (loops, corners) = (result.outline()?, result.triangles().as_flattened());
            self.listed.clear();
            self.listed.try_extend(loops.edges.iter().map(|&edge| corners[edge as usize]))?;
            self.outline_ends.clear();
            self.outline_ends.try_extend(loops.starts[1..].iter().copied())?;
            self.source = Source::Listed;
        } else if flags {
            self.twins = result.twins()?;
        }
        self.data.try_reserve(result.new_points().len())?;
        Ok(result.new_points().len())
    }

    /// The first crossing that has no data yet.
    pub fn next_crossing(&self) -> Crossing {
        let (result, rank) = (self.tessellator.result(), self.data.len() - self.corners.len());
        let (place, parents) = (result.new_points()[rank], result.parents()[rank]);
        let is_near = |corner: &DVec3| {
            let size =
                parents.vertices.iter().filter_map(|&parent| self.corners.get(parent as usize));
            let largest = size.fold(0.0, |largest, corner| corner.abs().max_element().max(largest));
            (*corner - place).abs().max_element() <= ROUNDING * largest
        };
        let vertices = parents.vertices.map(|parent| parent as usize);
        let near = vertices.iter().find(|&&parent| self.corners.get(parent).is_some_and(is_near));
        Crossing {
            place: place.to_array(),
            parents: vertices.map(|parent| self.data[parent]),
            weights: parents.weights.map(|weight| weight as f32),
            stand_in: near.map(|&parent| self.data[parent]),
        }
    }

    /// Gives the next crossing its data.
    pub fn add_crossing(&mut self, data: Data) -> Result<(), OutOfMemory> {
        self.data.try_push(data)
    }

    /// For a polygon whose crossings cannot be combined: if libGLU would have sent it as a fan, and so
    /// raised no error, prepares to send that, overlaps and all. Returns whether it has.
    pub fn fall_back_to_fan(&mut self, properties: &TessProperties) -> Result<bool, OutOfMemory> {
        let count = self.corners.len() as u32;
        let is_small = self.contour_sizes.len() == 1 && self.corners.len() <= MOST_FAN_VERTICES;
        let winding = is_small.then(|| fan_winding(&self.corners, given_normal(properties)));
        let Some(Some(winding)) = winding else { return Ok(false) };
        let rim = |rank: u32| if winding > 0 { rank } else { count - rank };
        self.source = Source::Listed;
        self.listed.clear();
        self.outline_ends.clear();
        if !properties.fill_rule.fills(winding) {
            return Ok(true);
        }
        self.listed.try_reserve(3 * count as usize)?;
        if properties.boundary_only {
            self.listed.extend(std::iter::once(0).chain((1..count).map(rim)));
            self.outline_ends.try_push(count)?;
        } else {
            self.listed.extend((2..count).flat_map(|rank| [0, rim(rank - 1), rim(rank)]));
        }
        Ok(true)
    }

    /// The vertices to send: three for each triangle, or outline after outline.
    #[inline]
    fn output(&self) -> &[u32] {
        match self.source {
            Source::Triangles => self.tessellator.result().triangles().as_flattened(),
            Source::Listed => &self.listed,
        }
    }

    /// How many vertices there are to send.
    pub fn output_count(&self) -> usize {
        self.output().len()
    }

    /// The data of the vertex to send at `rank`.
    #[inline]
    pub fn output_vertex(&self, rank: usize) -> Option<Data> {
        self.data.get(*self.output().get(rank)? as usize).copied()
    }

    /// Whether the edge that leaves the vertex at `rank` is on the boundary, if flags are wanted.
    #[inline]
    pub fn edge_flag(&self, rank: usize) -> Option<bool> {
        self.twins.get(rank).map(|&twin| twin == NO_EDGE)
    }

    /// The rank at which an outline ends.
    pub fn outline_end(&self, outline: usize) -> Option<usize> {
        self.outline_ends.get(outline).map(|&end| end as usize)
    }
}

/// Programs that normalise the zero normal of a face with no area pass NaN, which also means none.
fn given_normal(properties: &TessProperties) -> Option<DVec3> {
    Some(properties.normal).filter(|&normal| normal != DVec3::ZERO && !normal.is_nan())
}
