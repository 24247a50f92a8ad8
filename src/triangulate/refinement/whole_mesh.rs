//! All polygons together as one surface, for what crosses their edges.

use glam::{DVec2, DVec3};
use hashbrown::HashSet;

use super::fold::Flatness;
use super::patches::Patches;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::mesh::delaunay::flip::{FLIPS_A_TRIANGLE, encircles, flip_everywhere, quad};
use crate::mesh::{TriangleMesh, next};
use crate::refine::high_valence_edges::HighValenceEdges;
use crate::refine::stitch::stitch;
use crate::refine::{Refiner, Scratch, Surface, is_kept, sorted};
use crate::triangulate::pipeline::Input;
use crate::triangulate::{Error, Method, Options, Parents, Swapping, Triangulation};

/// Marks the source of a triangle that a flip may have taken out of its polygon's plane.
const STRAYED: u32 = 1 << 31;

/// The edges that a flip must not make again.
enum Taken {
    /// None can be made again.
    Nothing,
    /// Any may be; they are listed at the first flip.
    Unlisted,
    /// The ends of each, the lower first.
    Listed(HashSet<[u32; 2]>),
}

struct Shell<'a> {
    positions: Vec<DVec3>,
    origins: &'a [u32],
    output: &'a mut Triangulation,
    flatness: Flatness,
    taken: Taken,
    unlinked: HighValenceEdges,
}

/// Swaps and refines the triangles of `output`, which were made from `input`, as one mesh.
pub fn finish_as_one_mesh(
    input: &Input,
    options: &Options,
    output: &mut Triangulation,
) -> Result<(), Error> {
    let positions = output.all_points(input.points)?;
    let swaps_all = options.swapping == Swapping::All;
    let rounded_to_float = swaps_all
        && positions[..input.given].iter().all(|&point| point.as_vec3().as_dvec3() == point);
    let (corners, mut unlinked) =
        (std::mem::take(&mut output.triangles).into_flattened(), HighValenceEdges::default());
    let source = |edge: u32| output.sources[edge as usize / 3];
    let twins = stitch(&corners, &positions, &mut unlinked, |edge, twin| {
        swaps_all || source(edge) == source(twin)
    })?;
    let (mut mesh, mut scratch) = (TriangleMesh { corners, twins }, Scratch::default());

    let flatness = Flatness::new(options.angle_tolerance, rounded_to_float);
    let (origins, taken) = (input.origins, Taken::Unlisted);
    let mut shell = Shell { positions, origins, output, flatness, taken, unlinked };
    if swaps_all {
        shell.swap_all(&mut mesh, &mut scratch.flips, rounded_to_float)?;
    }
    let has_unlinked = !shell.unlinked.is_empty();
    shell.taken = if has_unlinked { Taken::Listed(HashSet::new()) } else { Taken::Nothing };
    let mut refiner = Refiner::new(&mut mesh, shell, options.refinement(0), &mut scratch);
    loop {
        if options.refines_by_length() {
            refiner.limit_length(options.too_long())?;
        } else if options.method == Method::TriangleCount {
            refiner.reach_count(options.triangle_count as usize)?;
        }
        if !(has_unlinked && refiner.split_lagging_faces()?) {
            break;
        }
    }

    let has_dropped = refiner.dropped > 0;
    drop(refiner);
    // The cast needs a capacity of whole triangles, which is how vectors grow but is not promised.
    output.triangles = bytemuck::try_cast_vec(mesh.corners)
        .or_else(|(_, corners)| memory::copied(corners.as_chunks().0))?;
    output.sources.iter_mut().for_each(|source| *source &= !STRAYED);
    if has_dropped {
        let mut kept = output.triangles.iter().map(is_kept);
        output.sources.retain(|_| kept.next() == Some(true));
        output.triangles.retain(is_kept);
    }
    Ok(())
}

impl Shell<'_> {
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
        mesh.twins = stitch(&mesh.corners, &self.positions, &mut self.unlinked, |_, _| true)?;
        self.taken = Taken::Unlisted;
        flip_everywhere(mesh, stack, |mesh, edge, twin| self.wants_flip(mesh, edge, twin))
    }
}

/// Whether triangles with these sources are known to be in parallel planes.
#[inline(always)]
fn share_plane(planes: &[Plane], one: u32, other: u32) -> bool {
    (one | other) & STRAYED == 0 && (one == other || planes[one as usize] == planes[other as usize])
}

/// The source of a triangle that is made of two: the polygon that goes by the lower number.
#[inline(always)]
fn merged(origins: &[u32], one: u32, other: u32, stays_in_plane: bool) -> u32 {
    let lower = std::cmp::min_by_key(one & !STRAYED, other & !STRAYED, |&polygon| {
        (origins.get(polygon as usize), polygon)
    });
    if stays_in_plane { lower } else { lower | STRAYED }
}

impl Taken {
    /// Swaps the edge `old` for `new`, unless that is there already.
    #[inline]
    fn exchange(
        &mut self,
        mesh: &TriangleMesh,
        old: [u32; 2],
        new: [u32; 2],
    ) -> Result<bool, OutOfMemory> {
        if let Self::Unlisted = self {
            let mut edges = HashSet::new();
            edges.try_reserve(mesh.corners.len() / 2)?;
            for edge in
                (0..mesh.corners.len() as u32).filter(|&edge| mesh.twins[edge as usize] > edge)
            {
                edges.try_reserve(1)?;
                edges.insert(sorted([mesh.origin(edge), mesh.origin(next(edge))]));
            }
            *self = Self::Listed(edges);
        }
        let Self::Listed(edges) = self else { return Ok(true) };
        edges.try_reserve(1)?;
        let is_new = edges.insert(new);
        if is_new {
            edges.remove(&old);
        }
        Ok(is_new)
    }
}

impl Surface for Shell<'_> {
    #[inline(always)]
    fn position(&self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize]
    }

    #[inline(always)]
    fn plane(&self, mesh: &TriangleMesh, triangle: u32) -> Plane {
        let source = self.output.sources[triangle as usize];
        let own = self.output.planes[(source & !STRAYED) as usize];
        if source & STRAYED == 0 {
            return own;
        }
        let [a, b, c] = mesh.sites(&self.positions, triangle);
        Some((b - a).cross(c - a))
            .filter(|&normal| normal != DVec3::ZERO)
            .map_or(own, Plane::facing)
    }

    #[inline(always)]
    fn shared_midpoint(&self, ends: [u32; 2]) -> Option<u32> {
        self.unlinked.midpoint(ends)
    }

    #[inline(always)]
    fn add_midpoint(
        &mut self,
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
        // Only where sheets meet can two flips reach the same vertex from the new one. Those of a
        // high-valence edge get that at different times, so then the list is kept.
        match &mut self.taken {
            Taken::Listed(edges) if !self.unlinked.is_empty() => {
                edges.remove(&sorted(ends));
                self.unlinked.split(ends, self.output.next_point())?;
            }
            taken if faces.len() > 2 => *taken = Taken::Listed(HashSet::new()),
            Taken::Nothing => {}
            taken => *taken = Taken::Nothing,
        }
        self.positions.try_push(position)?;
        self.output.add_point(position, Parents::between(ends[0], ends[1], 0.5))
    }

    #[inline]
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory> {
        let [a, b, c, d] = quad(mesh, edge, twin);
        let points =
            || [self.positions[a], self.positions[b], self.positions[c], self.positions[d]];
        let Triangulation { sources, planes, .. } = &*self.output;
        let [one, other] = [sources[edge as usize / 3], sources[twin as usize / 3]];
        let own = planes[(one & !STRAYED) as usize];
        let is_level = || {
            let heights = points().map(|point| point.to_array()[own.dropped_axis()]);
            own.slope() == DVec2::ZERO && heights == [heights[0]; 4]
        };
        let source = if share_plane(planes, one, other) && (one == other || is_level()) {
            let flat = |corner: usize| own.project(self.positions[corner]);
            encircles([flat(a), flat(b), flat(c), flat(d)], own.slope())
                .then(|| merged(self.origins, one, other, true))
        } else {
            self.flatness.swap(points()).map(|kept| match kept {
                Some(side) => [one, other][side] | STRAYED,
                None => merged(self.origins, one, other, false),
            })
        };
        let Some(source) = source else { return Ok(false) };
        let [a, b, c, d] = [a, b, c, d].map(|corner| corner as u32);
        if c == d || !self.taken.exchange(mesh, sorted([a, b]), sorted([c, d]))? {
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
