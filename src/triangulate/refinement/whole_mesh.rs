//! Swaps and refines all polygons together, as one surface in space.
//!
//! Invariants: splitting an edge splits it in every polygon that has it, so a closed mesh stays closed;
//! and no flip makes an edge that the mesh has already.

use glam::{DVec2, DVec3};
use hashbrown::HashSet;

use super::fold::{Flatness, may_swap_diagonal};
use super::patches::Patches;
use super::welding::Welds;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::mesh::adjacency::half_edges;
use crate::mesh::delaunay::flip::{FLIPS_A_TRIANGLE, encircles, flip_everywhere, quad};
use crate::mesh::{TriangleMesh, previous};
use crate::refine::high_valence_edges::HighValenceEdges;
use crate::refine::stitch::stitch;
use crate::refine::{Refiner, Scratch, Surface, is_kept, sorted};
use crate::triangulate::input::Input;
use crate::triangulate::{Error, Options, Parents, Points, Polygons, Swapping, Triangulation};

/// Marks the source of a triangle that a flip may have taken out of its polygon's plane.
const OFF_PLANE: u32 = 1 << 31;

/// Keeps flips from making an edge that the mesh has already, which would then have four triangles.
enum EdgeGuard {
    /// For flips anywhere. All edges will be listed at the first flip.
    NotYetListed,
    /// The ends of each edge that a flip could make again, the lower first.
    Listed(HashSet<[u32; 2]>),
    /// For flips round a new vertex, which only make edges to it: for each vertex, the latest new
    /// vertex that was joined to it.
    Stamped(Vec<u32>),
}

struct WholeMesh<'a> {
    /// The caller's points, and then the new ones.
    positions: Vec<DVec3>,
    /// See [`Input::origins`].
    origins: &'a [u32],
    /// Its sources are kept in step with the mesh's triangles, and it gets the new points.
    output: &'a mut Triangulation,
    flatness: Flatness,
    guard: EdgeGuard,
    unlinked: HighValenceEdges,
}

/// Swaps and refines the triangles of `output`, which were made from `input`, as one mesh. `filled` is
/// that input as it was triangulated, with any vertices that were put on its edges.
pub fn finish_as_one_mesh(
    input: &Input,
    filled: (Points, Polygons),
    options: &Options,
    output: &mut Triangulation,
) -> Result<(), Error> {
    let swapping = options.swapping_in_force();
    let refines = options.refines_by_length() || options.refines_to_count();
    let welds = if refines { Welds::join(filled.0, filled.1, output)? } else { Welds::default() };
    let positions = output.all_points(input.points)?;
    let rounded_to_float = swapping == Swapping::All
        && positions[..input.given].iter().all(|&point| point.as_vec3().as_dvec3() == point);
    let corners = std::mem::take(&mut output.triangles).into_flattened();
    let mut surface = WholeMesh {
        positions,
        origins: input.origins,
        output,
        flatness: Flatness::new(options.angle_tolerance, rounded_to_float),
        guard: EdgeGuard::NotYetListed,
        unlinked: HighValenceEdges::default(),
    };
    let (mut mesh, mut scratch) =
        (TriangleMesh { twins: surface.link(&corners, swapping)?, corners }, Scratch::default());
    if swapping == Swapping::All {
        surface.swap_all(&mut mesh, &mut scratch.flips, rounded_to_float)?;
    }
    let dropped = if refines { surface.refine(&mut mesh, options, &mut scratch)? } else { 0 };

    // The cast needs a capacity of whole triangles, which is how vectors grow but is not promised.
    output.triangles = bytemuck::try_cast_vec(mesh.corners)
        .or_else(|(_, corners)| memory::copied(corners.as_chunks().0))?;
    output.sources.iter_mut().for_each(|source| *source &= !OFF_PLANE);
    if dropped > 0 {
        let mut kept = output.triangles.iter().map(is_kept);
        output.sources.retain(|_| kept.next() == Some(true));
        output.triangles.retain(is_kept);
    }
    welds.undo(output);
    Ok(())
}

impl WholeMesh<'_> {
    /// The twins for triangles with these `corners`, with the edges that must not be flipped fixed.
    fn link(&mut self, corners: &[u32], swapping: Swapping) -> Result<Vec<u32>, OutOfMemory> {
        let Self { positions, output, unlinked, .. } = self;
        let polygon = |edge: u32| output.sources[edge as usize / 3] & !OFF_PLANE;
        let position = |edge: u32| positions[corners[edge as usize] as usize];
        stitch(corners, positions, unlinked, |edge, twin| {
            if polygon(edge) != polygon(twin) {
                return swapping == Swapping::All;
            }
            output.planes[polygon(edge) as usize].is_some()
                || may_swap_diagonal([edge, twin, previous(edge), previous(twin)].map(position))
        })
    }

    /// Refines `mesh` to the length or the count of `options`, and returns how many slivers were dropped.
    fn refine(
        mut self,
        mesh: &mut TriangleMesh,
        options: &Options,
        scratch: &mut Scratch,
    ) -> Result<usize, Error> {
        // The faces of an unlinked edge get its midpoint at different times, so stamps would go stale.
        let has_unlinked = !self.unlinked.is_empty();
        self.guard = match has_unlinked {
            true => EdgeGuard::Listed(HashSet::new()),
            false => EdgeGuard::Stamped(memory::zeroed(self.positions.len())?),
        };
        let mut refiner = Refiner::new(mesh, self, options.refinement(0), scratch);
        loop {
            match options.refines_by_length() {
                true => refiner.limit_length(options.too_long())?,
                false => refiner.reach_count(options.triangle_count as usize)?,
            }
            if !(has_unlinked && refiner.split_lagging_faces()?) {
                return Ok(refiner.dropped);
            }
        }
    }

    /// Flips every edge that should be. If that takes too many flips, rebuilds the flat patches first.
    fn swap_all(
        &mut self,
        mesh: &mut TriangleMesh,
        stack: &mut Vec<u32>,
        rounded_to_float: bool,
    ) -> Result<(), OutOfMemory> {
        let mut allowance = FLIPS_A_TRIANGLE * mesh.triangle_count();
        flip_everywhere(mesh, stack, |mesh, edge, twin| {
            let flips = allowance > 0 && self.wants_flip(mesh, edge, twin)?;
            allowance -= usize::from(flips);
            Ok(flips)
        })?;
        if allowance > 0 {
            return Ok(());
        }
        let Triangulation { sources, planes, .. } = self.output;
        let rounding = 4.0 * if rounded_to_float { f32::EPSILON.into() } else { f64::EPSILON };
        Patches { mesh, positions: &self.positions, sources, rounding }.rebuild_all(
            |one, other| merged(self.origins, one, other, share_plane(planes, one, other)),
        )?;
        mesh.twins = self.link(&mesh.corners, Swapping::All)?;
        self.guard = EdgeGuard::NotYetListed;
        flip_everywhere(mesh, stack, |mesh, edge, twin| self.wants_flip(mesh, edge, twin))
    }

    /// The circle test for a quad with these `corners`, which lies in `plane`.
    #[inline(always)]
    fn encircles(&self, [a, b, c, d]: [usize; 4], plane: &Plane) -> bool {
        let flat = |corner: usize| plane.project(self.positions[corner]);
        encircles([flat(a), flat(b), flat(c), flat(d)], plane.slope())
    }

    /// The source of the new triangles, if a quad with these `corners` should be flipped. Its triangles,
    /// of sources `one` and `other`, are not simply parts of one flat polygon.
    #[inline(never)]
    fn source_after_flip(&self, corners: [usize; 4], one: u32, other: u32) -> Option<u32> {
        let (points, planes) = (corners.map(|corner| self.positions[corner]), &self.output.planes);
        let plane = planes[(one & !OFF_PLANE) as usize];
        let own = plane.unwrap_or_default();
        let is_level = || {
            let heights = points.map(|point| point.to_array()[own.dropped_axis()]);
            own.slope() == DVec2::ZERO && heights == [heights[0]; 4]
        };
        if share_plane(planes, one, other) && is_level() {
            return self.encircles(corners, &own).then(|| merged(self.origins, one, other, true));
        }
        let is_one_bent_face = plane.is_none() && one | OFF_PLANE == other | OFF_PLANE;
        let flatness = if is_one_bent_face { Flatness::WITHIN_A_FACE } else { self.flatness };
        flatness.swap(points).map(|kept| match kept {
            Some(side) => [one, other][side] | OFF_PLANE,
            None => merged(self.origins, one, other, false),
        })
    }
}

/// Whether triangles with these sources are known to be in parallel planes.
#[inline(always)]
fn share_plane(planes: &[Option<Plane>], one: u32, other: u32) -> bool {
    (one | other) & OFF_PLANE == 0
        && planes[one as usize].is_some()
        && (one == other || planes[one as usize] == planes[other as usize])
}

/// The source of a triangle that is made of two: the polygon that goes by the lower number.
#[inline(always)]
fn merged(origins: &[u32], one: u32, other: u32, stays_in_plane: bool) -> u32 {
    let lower = std::cmp::min_by_key(one & !OFF_PLANE, other & !OFF_PLANE, |&polygon| {
        (origins.get(polygon as usize), polygon)
    });
    if stays_in_plane { lower } else { lower | OFF_PLANE }
}

impl EdgeGuard {
    /// Notes a flip from the edge `old` to the edge from `apex` to `far`. Returns false, having noted
    /// nothing, if that edge is there already.
    #[inline]
    fn allows(
        &mut self,
        mesh: &TriangleMesh,
        old: [u32; 2],
        [apex, far]: [u32; 2],
    ) -> Result<bool, OutOfMemory> {
        match self {
            Self::Stamped(stamps) => {
                let is_newest = apex as usize + 1 == stamps.len();
                Ok(!is_newest || std::mem::replace(&mut stamps[far as usize], apex) != apex)
            }
            Self::Listed(edges) => {
                edges.try_reserve(1)?;
                let is_new = edges.insert(sorted([apex, far]));
                if is_new {
                    edges.remove(&sorted(old));
                }
                Ok(is_new)
            }
            Self::NotYetListed => {
                let mut edges = HashSet::new();
                edges.try_reserve(mesh.corners.len() / 2)?;
                for (ends, _) in
                    half_edges(&mesh.corners).filter(|&(_, edge)| mesh.twins[edge as usize] > edge)
                {
                    edges.try_reserve(1)?;
                    edges.insert(sorted(ends));
                }
                *self = Self::Listed(edges);
                self.allows(mesh, old, [apex, far])
            }
        }
    }
}

impl Surface for WholeMesh<'_> {
    #[inline(always)]
    fn position(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize]
    }

    #[inline(always)]
    fn plane(&self, mesh: &TriangleMesh, triangle: u32) -> Plane {
        let source = self.output.sources[triangle as usize];
        let own = self.output.planes[(source & !OFF_PLANE) as usize];
        if let (0, Some(own)) = (source & OFF_PLANE, own) {
            return own;
        }
        let [a, b, c] = mesh.sites(&self.positions, triangle);
        Some((b - a).cross(c - a))
            .filter(|&normal| normal != DVec3::ZERO)
            .map_or(own.unwrap_or_default(), Plane::facing)
    }

    #[inline(always)]
    fn shared_midpoint(&self, ends: [u32; 2]) -> Option<u32> {
        self.unlinked.midpoint(ends)
    }

    #[inline(always)]
    fn add_midpoint(
        &mut self,
        mesh: &TriangleMesh,
        position: DVec3,
        ends: [u32; 2],
        faces: &[u32],
    ) -> Result<u32, OutOfMemory> {
        for &face in faces {
            self.output.sources.try_push(self.output.sources[face as usize / 3])?;
        }
        if let Some(vertex) = self.shared_midpoint(ends) {
            return Ok(vertex);
        }
        let vertex = self.output.next_point();
        match &mut self.guard {
            EdgeGuard::Stamped(stamps) => {
                faces
                    .iter()
                    .for_each(|&face| stamps[mesh.origin(previous(face)) as usize] = vertex);
                stamps.try_push(0)?;
            }
            EdgeGuard::Listed(edges) => {
                edges.remove(&sorted(ends));
                self.unlinked.split(ends, vertex)?;
            }
            EdgeGuard::NotYetListed => {}
        }
        self.positions.try_push(position)?;
        self.output.add_point(position, Parents::between(ends[0], ends[1], 0.5))
    }

    #[inline(always)]
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory> {
        let corners = quad(mesh, edge, twin);
        let Triangulation { sources, planes, .. } = &*self.output;
        let [one, other] = [sources[edge as usize / 3], sources[twin as usize / 3]];
        let source = match planes.get(one as usize) {
            Some(Some(plane)) if one == other => self.encircles(corners, plane).then_some(one),
            _ => self.source_after_flip(corners, one, other),
        };
        let Some(source) = source else { return Ok(false) };
        let [a, b, c, d] = corners.map(|corner| corner as u32);
        if c == d || !self.guard.allows(mesh, [a, b], [c, d])? {
            return Ok(false);
        }
        for edge in [edge, twin] {
            self.output.sources[edge as usize / 3] = source;
        }
        Ok(true)
    }

    fn reassign(&mut self, triangle: u32, owner: u32) {
        self.output.sources[triangle as usize] = self.output.sources[owner as usize];
    }
}
