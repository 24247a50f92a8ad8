//! Rebuilds the large flat patches of a mesh from their vertices, where making them Delaunay by flips
//! alone would take quadratic time. A patch keeps its boundary and its number of triangles.

use glam::{DVec2, DVec3};
use hashbrown::HashMap;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::sort_compactly;
use crate::geometry::plane::Plane;
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::rebuild::rebuild;
use crate::mesh::{OPEN, TriangleMesh, next};

/// Flipping cannot take long on fewer triangles than this.
const SMALL: usize = 256;

/// A mesh whose corners and sources are being replaced, patch by patch. Its links go stale.
pub struct Patches<'a> {
    pub mesh: &'a mut TriangleMesh,
    pub positions: &'a [DVec3],
    pub sources: &'a mut [u32],
    /// How far rounding may have put a point off its plane, as a part of its largest coordinate.
    pub rounding: f64,
}

impl Patches<'_> {
    /// Makes each large flat patch nearly Delaunay. New triangles get the source that `merge` makes
    /// of the sources of those that they replace.
    #[cold]
    pub fn rebuild_all(&mut self, merge: impl Fn(u32, u32) -> u32) -> Result<(), OutOfMemory> {
        // Larger triangles have truer planes, so they start the patches.
        let mut seeds = Vec::new();
        seeds.try_extend(
            (0..self.mesh.triangle_count() as u32)
                .map(|seed| (self.normal(seed).length().to_bits(), seed)),
        )?;
        sort_compactly(&mut seeds);
        // For each triangle, the seed of its patch and its place in that.
        let (mut places, mut patch) = (memory::filled((OPEN, 0), seeds.len())?, Vec::new());
        for &(size, seed) in seeds.iter().rev() {
            if places[seed as usize].0 == OPEN && size != 0 {
                let plane = self.grow(seed, &mut places, &mut patch)?;
                if patch.len() >= SMALL {
                    self.rebuild_one(&patch, &places, plane, &merge)?;
                }
            }
        }
        Ok(())
    }

    fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.mesh.sites(self.positions, triangle)
    }

    fn normal(&self, triangle: u32) -> DVec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }

    /// Lists the triangles that are joined to `seed` in its plane, and returns that.
    fn grow(
        &self,
        seed: u32,
        places: &mut [(u32, u32)],
        patch: &mut Vec<u32>,
    ) -> Result<Plane, OutOfMemory> {
        let (origin, normal) = (self.corners(seed)[0], self.normal(seed).normalize());
        let plane = Plane::facing(normal);
        let is_in_plane = |point: DVec3| {
            normal.dot(point - origin).abs()
                <= 1e-9 * point.distance(origin) + self.rounding * point.abs().max_element()
        };
        patch.clear();
        self.mesh.flood(
            seed,
            &mut Vec::new(),
            |_| false,
            |triangle| {
                let corners = self.corners(triangle);
                let [a, b, c] = corners.map(|corner| plane.project(corner));
                let joins = places[triangle as usize].0 == OPEN
                    && corners.into_iter().all(is_in_plane)
                    && orient(a, b, c) > 0.0;
                if joins {
                    places[triangle as usize] = (seed, patch.len() as u32);
                    patch.try_push(triangle)?;
                }
                Ok(joins)
            },
        )?;
        Ok(plane)
    }

    fn rebuild_one(
        &mut self,
        patch: &[u32],
        places: &[(u32, u32)],
        plane: Plane,
        merge: impl Fn(u32, u32) -> u32,
    ) -> Result<(), OutOfMemory> {
        let (mut old, mut numbers) = (TriangleMesh::default(), HashMap::new());
        let (mut vertices, mut points): (Vec<u32>, Vec<DVec2>) = Default::default();
        old.reserve(patch.len())?;
        for edge in patch.iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3) {
            let vertex = self.mesh.origin(edge);
            numbers.try_reserve(1)?;
            let number = *numbers.entry(vertex).or_insert(vertices.len() as u32);
            if number as usize == vertices.len() {
                vertices.try_push(vertex)?;
                points.try_push(plane.project(self.positions[vertex as usize]))?;
            }
            let inner =
                self.mesh.free_twin(edge).filter(|&twin| places[twin as usize / 3].0 == patch[0]);
            old.corners.push(number);
            old.twins.push(inner.map_or(OPEN, |twin| 3 * places[twin as usize / 3].1 + twin % 3));
        }
        let Some(new) = rebuild(&old, &points, plane.slope())? else { return Ok(()) };

        // The edges that both have cut the patch into the same cells.
        let (in_old, in_new) = (edges_by_ends(&old)?, edges_by_ends(&new)?);
        let old_cells = cells(&old, |edge| in_new.contains_key(&ends(&old, edge)))?;
        let new_cells = cells(&new, |edge| in_old.contains_key(&ends(&new, edge)))?;
        let mut merged = Vec::new();
        merged.try_extend(patch.iter().map(|&triangle| self.sources[triangle as usize]))?;
        for (place, &cell) in
            old_cells.iter().enumerate().filter(|&(place, &cell)| place != cell as usize)
        {
            merged[cell as usize] = merge(merged[cell as usize], merged[place]);
        }
        let mut sources = memory::zeroed(patch.len())?;
        for (edge, &kept) in (0..new.corners.len() as u32)
            .filter_map(|edge| Some((edge, in_old.get(&ends(&new, edge))?)))
        {
            sources[new_cells[edge as usize / 3] as usize] =
                merged[old_cells[kept as usize / 3] as usize];
        }
        for ((&triangle, corners), cell) in
            patch.iter().zip(new.corners.as_chunks::<3>().0).zip(new_cells)
        {
            self.mesh.corners.as_chunks_mut().0[triangle as usize] =
                corners.map(|number| vertices[number as usize]);
            self.sources[triangle as usize] = sources[cell as usize];
        }
        Ok(())
    }
}

fn ends(mesh: &TriangleMesh, edge: u32) -> [u32; 2] {
    [mesh.origin(edge), mesh.origin(next(edge))]
}

fn edges_by_ends(mesh: &TriangleMesh) -> Result<HashMap<[u32; 2], u32>, OutOfMemory> {
    let mut edges = HashMap::new();
    edges.try_reserve(mesh.corners.len())?;
    edges.extend((0..mesh.corners.len() as u32).map(|edge| (ends(mesh, edge), edge)));
    Ok(edges)
}

/// For each triangle, the first that can be reached from it without crossing a wall.
fn cells(mesh: &TriangleMesh, is_wall: impl Fn(u32) -> bool) -> Result<Vec<u32>, OutOfMemory> {
    let (mut cells, mut stack) = (memory::filled(OPEN, mesh.triangle_count())?, Vec::new());
    for first in 0..cells.len() as u32 {
        mesh.flood(first, &mut stack, &is_wall, |triangle| {
            let is_new = cells[triangle as usize] == OPEN;
            cells[triangle as usize] = cells[triangle as usize].min(first);
            Ok(is_new)
        })?;
    }
    Ok(cells)
}
