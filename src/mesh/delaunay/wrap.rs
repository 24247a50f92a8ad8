//! A quick triangulation of a few points, by wrapping: each edge tries every point for its apex.
//!
//! That is quadratic, but has no walk and few branches, and tries sixteen points at a time. It uses
//! single precision, so ties and crowds can mislead it: what it makes is checked exactly.

use crate::base::simd::vector_level;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u32x16};
use glam::DVec2;

use super::edits::is_clockwise;
use crate::base::memory::{self, OutOfMemory};
use crate::mesh::site::Site;
use crate::mesh::{OPEN, TriangleMesh, next};

/// The most sites that are wrapped: a byte can number them.
pub const FEW: usize = 256;

const WIDTH: usize = 16;

/// Room for the directed edges of that many sites, and of one ring of triangles more.
const EDGES: usize = 8 * FEW;

/// Coordinates, padded with NaN.
struct Columns {
    xs: [f32; FEW],
    ys: [f32; FEW],
    count: usize,
}

impl Columns {
    /// The site to the right of an edge that sees it at the widest angle, or else `from`.
    #[inline(always)]
    fn apex<S: Simd>(&self, simd: S, [from, to]: [u8; 2]) -> u8 {
        let (from, to) = (usize::from(from), usize::from(to));
        let none = f32x16::splat(simd, f32::from_bits(f32::MAX.to_bits() & !0xff | from as u32));
        let (mut least, mut indices) = (none, u32x16::from_fn(simd, |lane| lane as u32));
        let blocks = self.xs.as_chunks::<WIDTH>().0.iter().zip(self.ys.as_chunks::<WIDTH>().0);
        for (xs, ys) in blocks.take(self.count.div_ceil(WIDTH)) {
            let (x, y) = (f32x16::load_array_ref(simd, xs), f32x16::load_array_ref(simd, ys));
            let (ux, uy) = (x - self.xs[from], y - self.ys[from]);
            let (vx, vy) = (x - self.xs[to], y - self.ys[to]);
            let (sine, cosine) = (uy * vx - ux * vy, ux * vx + uy * vy);
            // The index rides in the last bits of the cotangent.
            let tagged = f32x16::from_bits((cosine / sine).to_bits() & !0xff | indices);
            least = least.min(sine.simd_gt(1e-20).select(tagged, none));
            indices += WIDTH as u32;
        }
        least.reduce_min().to_bits() as u8
    }
}

/// A clockwise triangulation of all `sites`, if it finds one. It is Delaunay but for `suspects`.
pub fn wrap(sites: &[DVec2], suspects: &mut Vec<u32>) -> Result<Option<TriangleMesh>, OutOfMemory> {
    if !(3..=FEW).contains(&sites.len()) {
        return Ok(None);
    }
    let mut columns = Columns { xs: [f32::NAN; FEW], ys: [f32::NAN; FEW], count: sites.len() };
    for (index, site) in sites.iter().enumerate() {
        [columns.xs[index], columns.ys[index]] = site.as_vec2().to_array();
    }
    let distance = |index: &u32| sites[0].distance_squared(sites[*index as usize]).to_bits();
    let nearest = (1..sites.len() as u32).min_by_key(distance).unwrap_or(1) as u8;

    let mut growth = Growth {
        count: sites.len(),
        between: &mut memory::zeroed(sites.len() * sites.len())?,
        corners: [0; EDGES],
        twins: [0; EDGES],
        made: 0,
    };
    let level = vector_level();
    if !dispatch!(level, simd => growth.spread(simd, &columns, nearest)) {
        return Ok(None);
    }
    let mut mesh = TriangleMesh::default();
    mesh.reserve(2 * sites.len())?;
    mesh.corners.extend(growth.corners[1..=growth.made].iter().map(|&vertex| u32::from(vertex)));
    mesh.twins
        .extend(growth.twins[1..=growth.made].iter().map(|&twin| u32::from(twin).wrapping_sub(1)));
    let is_sound = has_every_site_in_a_convex_rim(&mesh, sites)
        && dispatch!(level, simd => is_clockwise(simd, &mesh, sites, suspects))?;
    if !is_sound {
        suspects.clear();
    }
    Ok(is_sound.then_some(mesh))
}

/// The triangles so far. Edges are numbered from 1, and 0 is none.
struct Growth<'a> {
    count: usize,
    /// The edge from each of `count` vertices to each other.
    between: &'a mut [u16],
    corners: [u8; EDGES],
    twins: [u16; EDGES],
    made: usize,
}

impl Growth<'_> {
    /// Wraps outwards from the edge between site 0 and the `nearest`. False if that goes wrong.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, columns: &Columns, nearest: u8) -> bool {
        let Self { count, between, corners, twins, .. } = self;
        let (count, between) = (*count, &mut **between);
        let pair = |from: u8, to: u8| usize::from(from) * count + usize::from(to);
        // The ends of the edges that have no triangle yet, and then of the next ring of those.
        let (mut front, mut beyond, mut apexes) = ([[0; 2]; FEW], [[0; 2]; FEW], [0; FEW]);
        front[..2].copy_from_slice(&[[0, nearest], [nearest, 0]]);
        let (mut length, mut made, mut repeated) = (2, 0, 0);
        while length > 0 {
            if 2 * length >= FEW || made + 3 * length >= EDGES {
                return false;
            }
            // Neighbouring edges often share their next triangle, so every other one waits.
            let mut opened = length / 2;
            for (rank, &ends) in front[..length].iter().step_by(2).enumerate() {
                apexes[rank] = columns.apex(simd, ends);
                beyond[rank] = front[2 * rank + 1];
            }
            for (&[from, to], &apex) in front[..length].iter().step_by(2).zip(&apexes) {
                if (between[pair(from, to)] != 0) | (apex == from) {
                    continue;
                }
                for (from, to) in [(from, to), (to, apex), (apex, from)] {
                    made += 1;
                    repeated |= std::mem::replace(&mut between[pair(from, to)], made as u16);
                    let twin = between[pair(to, from)];
                    (corners[made % EDGES], twins[made % EDGES]) = (from, twin);
                    twins[usize::from(twin) % EDGES] = made as u16;
                }
                beyond[opened % FEW..][..2].copy_from_slice(&[[apex, to], [from, apex]]);
                opened += 2;
            }
            length = 0;
            for &[from, to] in &beyond[..opened] {
                front[length % FEW] = [from, to];
                length += usize::from(between[pair(from, to)] == 0);
            }
        }
        self.made = made;
        repeated == 0
    }
}

/// Whether the rim is convex and goes round once, with as many triangles in it as all sites make.
fn has_every_site_in_a_convex_rim(mesh: &TriangleMesh, sites: &[DVec2]) -> bool {
    let site = |edge: u32| sites[mesh.origin(edge) as usize];
    let (mut rim, mut lowest_points) = (0, 0);
    for edge in (0..).zip(&mesh.twins).filter(|link| *link.1 == OPEN).map(|link| link.0) {
        let [a, b, c] = [edge, next(edge), next(mesh.open_edge_after(edge))].map(site);
        if c.side(a, b) <= 0.0 {
            return false;
        }
        rim += 1;
        lowest_points += usize::from(b.y < a.y && b.y <= c.y);
    }
    lowest_points == 1 && mesh.triangle_count() + rim + 2 == 2 * sites.len()
}
