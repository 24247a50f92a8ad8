//! Point location by the visibility walk: leave each triangle by an edge that the point is beyond.
//!
//! Such a walk ends in every Delaunay mesh of a convex region: see Devillers, Pion and Teillaud,
//! "Walking in a Triangulation" (2002).

use std::hint::select_unpredictable;

use super::site::Site;
use super::{OPEN, TriangleMesh, next, previous};

/// How many independent walks or insertions are interleaved, to overlap their cache misses.
pub const LANES: usize = 32;

/// Where a walk ended, in relation to its last triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Inside it, or on one edge that has a twin.
    Within,
    /// At this vertex.
    At(u32),
    /// On this open or fixed edge, or beyond it.
    Boundary(u32),
}

impl TriangleMesh {
    /// The vertices of `triangle`.
    #[inline]
    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        self.corners.as_chunks().0[triangle as usize]
    }

    /// The corners of `triangle`, given the site of each vertex.
    #[inline(always)]
    pub fn sites<S: Copy>(&self, sites: &[S], triangle: u32) -> [S; 3] {
        let [a, b, c] = self.vertices(triangle);
        [sites[a as usize], sites[b as usize], sites[c as usize]]
    }

    /// The edges that leave the origin of the open edge `first`, counter-clockwise from that one.
    pub fn fan(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), |&edge| self.free_twin(previous(edge)))
    }

    /// The open edge that ends where the open `edge` starts.
    pub fn open_edge_before(&self, edge: u32) -> u32 {
        previous(self.fan(edge).last().unwrap_or(edge))
    }

    /// The open edge that starts where `edge` ends, which must be on the boundary.
    pub fn open_edge_after(&self, edge: u32) -> u32 {
        let mut leaving = next(edge);
        while let Some(twin) = self.free_twin(leaving) {
            leaving = next(twin);
        }
        leaving
    }

    /// Walks from `triangle` to the one that holds `point`, or to an open or fixed edge in the way.
    #[inline]
    pub fn walk<S: Site>(&self, sites: &[S], mut triangle: u32, point: S) -> (u32, Place) {
        loop {
            let [a, b, c] = self.sites(sites, triangle);
            let sides = [point.side(a, b), point.side(b, c), point.side(c, a)];
            if let Some(corner) = sides.iter().position(|&side| side < 0.0) {
                let edge = 3 * triangle + corner as u32;
                let Some(twin) = self.free_twin(edge) else {
                    return (triangle, Place::Boundary(edge));
                };
                triangle = twin / 3;
                continue;
            }
            let [a, b, c] = self.vertices(triangle);
            let place = match sides.map(|side| side == 0.0) {
                [true, _, true] => Place::At(a),
                [true, true, _] => Place::At(b),
                [_, true, true] => Place::At(c),
                touches => (0..3)
                    .find(|&k| touches[k as usize] && self.free_twin(3 * triangle + k).is_none())
                    .map_or(Place::Within, |corner| Place::Boundary(3 * triangle + corner)),
            };
            return (triangle, place);
        }
    }

    /// Walks the first `lanes` of `triangles` towards their `points`, a step of each in turn and without
    /// branching on the geometry. The mesh must have no fixed edges.
    ///
    /// Rounding is ignored and long walks are cut short, so the results are only good places to start
    /// an exact [`walk`](Self::walk).
    #[inline(always)]
    pub fn approach<S: Site>(
        &self,
        sites: &[S],
        points: &[S; LANES],
        triangles: &mut [u32; LANES],
        lanes: usize,
    ) {
        const MOST_STEPS: usize = 16 * LANES;
        let twins = self.twins.as_chunks::<3>().0;
        let mut queue = [0; LANES + MOST_STEPS];
        queue[..LANES].iter_mut().zip(0u8..).for_each(|(entry, lane)| *entry = lane);
        let (mut head, mut tail) = (0, lanes);
        while head < tail && tail < queue.len() {
            let lane = usize::from(queue[head]) % LANES;
            head += 1;
            let triangle = triangles[lane];
            let beyond = points[lane].roughly_beyond(self.sites(sites, triangle));
            let [first, second, third] = twins[triangle as usize];
            let exit = select_unpredictable(beyond[2], third, OPEN);
            let exit = select_unpredictable(beyond[1], second, exit);
            let exit = select_unpredictable(beyond[0], first, exit);
            triangles[lane] = select_unpredictable(exit == OPEN, triangle, exit / 3);
            queue[tail] = lane as u8;
            tail += usize::from(exit != OPEN);
        }
    }
}
