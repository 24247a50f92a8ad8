//! All polygons together as one surface, for what crosses their edges.

use glam::DVec3;
use hashbrown::HashSet;

use super::fold::Flatness;
use super::patches::Patches;
use super::stitch::stitch;
use super::{Refiner, Scratch, Surface, is_kept};
use crate::geometry::plane::Plane;
use crate::memory::{self, Grow, OutOfMemory};
use crate::mesh::{TriangleMesh, next};
use crate::triangulate::delaunay::{FLIPS_A_TRIANGLE, encircles, flip_everywhere, quad};
use crate::triangulate::plan::Input;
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
}

/// Swaps and refines the triangles of `output`, which were made from `input`, as one mesh.
pub fn finish_as_one_mesh(
    input: &Input,
    options: &Options,
    output: &mut Triangulation,
) -> Result<(), Error> {
    let positions = output.all_points(input.points)?;
    let rounded_to_float =
        positions[..input.given].iter().all(|&point| point.as_vec3().as_dvec3() == point);
    let corners = memory::copied(output.triangles.as_flattened())?;
    let source = |edge: u32| output.sources[edge as usize / 3];
    let swaps_all = options.swapping == Swapping::All;
    let twins =
        stitch(&corners, positions.len(), |edge, twin| swaps_all || source(edge) == source(twin))?;
    let (mut mesh, mut scratch) = (TriangleMesh { corners, twins }, Scratch::default());

    let flatness = Flatness::new(options.angle_tolerance, rounded_to_float);
    let mut shell =
        Shell { positions, origins: input.origins, output, flatness, taken: Taken::Unlisted };
    if swaps_all {
        shell.swap_all(&mut mesh, &mut scratch.flips, rounded_to_float)?;
    }
    shell.taken = Taken::Nothing;
    let mut refiner = Refiner::new(&mut mesh, shell, options, &mut scratch, 0);
    if options.refines_by_length() {
        refiner.limit_length()?;
    } else if options.method == Method::TriangleCount {
        refiner.reach_count()?;
    }

    let triangles = mesh.corners.as_chunks().0;
    let mut kept = triangles.iter().map(is_kept);
    output.sources.retain_mut(|source| {
        *source &= !STRAYED;
        kept.next() == Some(true)
    });
    output.triangles.clear();
    output.triangles.try_reserve_exact(triangles.len())?;
    output.triangles.extend(triangles.iter().copied().filter(is_kept));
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
            |one, other| {
                let plane = |source: u32| planes[(source & !STRAYED) as usize];
                let stays = (one | other) & STRAYED == 0 && plane(one) == plane(other);
                lower(self.origins, one, other) | if stays { 0 } else { STRAYED }
            },
        )?;
        mesh.twins = stitch(&mesh.corners, self.positions.len(), |_, _| true)?;
        self.taken = Taken::Unlisted;
        flip_everywhere(mesh, stack, |mesh, edge, twin| self.wants_flip(mesh, edge, twin))
    }
}

/// Of two sources, the polygon that goes by the lower number.
#[inline(always)]
fn lower(origins: &[u32], one: u32, other: u32) -> u32 {
    std::cmp::min_by_key(one & !STRAYED, other & !STRAYED, |&polygon| {
        (origins.get(polygon as usize), polygon)
    })
}

fn sorted(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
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
                edges.insert(sorted(mesh.origin(edge), mesh.origin(next(edge))));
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

    #[inline]
    fn add_midpoint(
        &mut self,
        position: DVec3,
        [a, b]: [u32; 2],
        faces: &[u32],
    ) -> Result<u32, OutOfMemory> {
        for &face in faces {
            self.output.sources.try_push(self.output.sources[face as usize / 3])?;
        }
        // Only where sheets meet can two flips reach the same vertex from the new one.
        self.taken = if faces.len() > 2 { Taken::Listed(HashSet::new()) } else { Taken::Nothing };
        self.positions.try_push(position)?;
        self.output.add_point(position, Parents::between(a, b, 0.5))
    }

    #[inline]
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory> {
        let corners = quad(mesh, edge, twin);
        let points = corners.map(|corner| self.positions[corner]);
        let [one, other] = [edge, twin].map(|edge| self.output.sources[edge as usize / 3]);
        let plane = |source: u32| self.output.planes[(source & !STRAYED) as usize];
        let (own, lower) = (plane(one), lower(self.origins, one, other));
        let is_level = || {
            let heights = points.map(|point| point.to_array()[own.dropped_axis()]);
            own.slope() == glam::DVec2::ZERO && plane(other) == own && heights == [heights[0]; 4]
        };
        let source = if (one | other) & STRAYED == 0 && (one == other || is_level()) {
            encircles(points.map(|point| own.project(point)), own.slope()).then_some(lower)
        } else {
            self.flatness
                .swap(points)
                .map(|kept| kept.map_or(lower, |side| [one, other][side]) | STRAYED)
        };
        let [a, b, c, d] = corners.map(|corner| corner as u32);
        let Some(source) = source else { return Ok(false) };
        if c == d || !self.taken.exchange(mesh, sorted(a, b), sorted(c, d))? {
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
