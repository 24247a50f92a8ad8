//! Joins vertices that a polygon has at one place, for as long as the polygons are one mesh.
//!
//! Such a polygon uses only the lowest of them, while a neighbour may use another. Their common edge
//! then has different indices on its two sides, and splitting one side alone would crack the mesh.

use hashbrown::HashMap;

use crate::base::memory::{Grow, OutOfMemory};
use crate::base::sort::sort_compactly;
use crate::geometry::fit::position_key;
use crate::triangulate::{Points, Polygons, Triangulation};

/// What it takes to undo the joining.
#[derive(Default)]
pub struct Welds {
    /// For a polygon and a joined vertex, the index that the polygon's triangles had for it.
    own: HashMap<(u32, u32), u32>,
}

impl Welds {
    /// Renames the corners of `output`'s triangles, which were made from `polygons`.
    pub fn join(
        points: Points,
        polygons: Polygons,
        output: &mut Triangulation,
    ) -> Result<Self, OutOfMemory> {
        let (lower, mut welds) = (lower_duplicates(points, polygons)?, Self::default());
        if lower.is_empty() {
            return Ok(welds);
        }
        for (corners, &polygon) in output.triangles.iter_mut().zip(&output.sources) {
            for corner in corners {
                let lowest = root(&lower, *corner);
                if lowest != *corner {
                    welds.own.try_reserve(1)?;
                    welds.own.insert((polygon, lowest), std::mem::replace(corner, lowest));
                }
            }
        }
        Ok(welds)
    }

    /// Gives each polygon its own indices back.
    pub fn undo(&self, output: &mut Triangulation) {
        if self.own.is_empty() {
            return;
        }
        for (corners, &polygon) in output.triangles.iter_mut().zip(&output.sources) {
            *corners =
                corners.map(|corner| self.own.get(&(polygon, corner)).copied().unwrap_or(corner));
        }
    }
}

/// A union-find forest: each vertex in it leads to a lower one at the same place.
fn lower_duplicates(points: Points, polygons: Polygons) -> Result<HashMap<u32, u32>, OutOfMemory> {
    let (mut lower, mut places) = (HashMap::new(), Vec::new());
    for polygon in polygons.iter().filter(|_| polygons.may_share_vertices()) {
        let keys = polygon.corners.iter().map(|vertex| (position_key(points.get(vertex)), vertex));
        places.clear();
        places.try_extend(keys)?;
        sort_compactly(&mut places);
        for pair in places.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let [a, b] = [pair[0].1, pair[1].1].map(|vertex| root(&lower, vertex));
            lower.try_reserve(3)?;
            // Pointing both straight at the root keeps the paths short.
            let joined =
                [a.max(b), pair[0].1, pair[1].1].into_iter().filter(|&vertex| vertex != a.min(b));
            joined.for_each(|vertex| _ = lower.insert(vertex, a.min(b)));
        }
    }
    Ok(lower)
}

fn root(lower: &HashMap<u32, u32>, mut vertex: u32) -> u32 {
    while let Some(&next) = lower.get(&vertex) {
        vertex = next;
    }
    vertex
}
