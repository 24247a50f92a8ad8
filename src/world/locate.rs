//! Which triangle holds a point.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::hints::Hints;
use super::outline::Outline;
use super::projection::{fill_positions, flushed, is_in_oval, to_sphere};
use super::seam::Seam;
use super::{Error, Surface, World};
use crate::memory::{self, OutOfMemory};
use crate::mesh::TriangleMesh;
use crate::mesh::site::Site;
use crate::mesh::walk::LANES;
use crate::threads::Threads;

/// What [`World::locate`] gives for a point outside the oval.
pub const NOWHERE: u32 = u32::MAX;

/// The points that a thread takes at a time.
const SHARE: usize = 256 * LANES;

/// How points of the oval become sites of a mesh.
trait Chart: Sync {
    type Site: Site + Sync;

    /// Sets each of `sites` to that of its point.
    fn place(sites: &mut [Self::Site], points: &[DVec2]);

    /// The answer for a point that no walk may be sent after.
    fn beside(&self, point: DVec2) -> Option<u32>;
}

struct Map<'a>(&'a Outline, &'a Seam);

impl Chart for Map<'_> {
    type Site = DVec2;

    fn place(sites: &mut [DVec2], points: &[DVec2]) {
        sites.iter_mut().zip(points).for_each(|(site, &point)| *site = flushed(point));
    }

    /// A walk to a point inside the outline never crosses the seam.
    #[inline]
    fn beside(&self, point: DVec2) -> Option<u32> {
        let Self(outline, seam) = self;
        (!outline.surrounds(flushed(point)))
            .then(|| seam[outline.level_below(flushed(point).y)][usize::from(point.x < 0.0)] / 3)
    }
}

struct Globe;

impl Chart for Globe {
    type Site = DVec3;

    fn place(sites: &mut [DVec3], points: &[DVec2]) {
        fill_positions(sites, points);
    }

    fn beside(&self, _: DVec2) -> Option<u32> {
        None
    }
}

/// What the first search of a world works out, and later ones use.
#[derive(Clone, Debug)]
pub(super) struct Locator<S> {
    sites: Vec<S>,
    hints: Hints,
}

impl<S: Site + Sync> Locator<S> {
    fn new<C: Chart<Site = S>>(world: &World, chart: &C) -> Result<Self, OutOfMemory> {
        let mut sites = memory::filled(S::default(), world.points.len())?;
        C::place(&mut sites, &world.points);
        let hints = Hints::new(&world.points, |near, point| {
            let mut target = [S::default()];
            C::place(&mut target, &[point]);
            chart.beside(point).unwrap_or_else(|| world.mesh.walk(&sites, near, target[0]).0)
        })?;
        Ok(Self { sites, hints })
    }

    fn locate<C: Chart<Site = S>>(
        &self,
        mesh: &TriangleMesh,
        chart: &C,
        points: &[DVec2],
        answers: &mut [u32],
    ) {
        let (mut targets, mut triangles) = ([S::default(); LANES], [0; LANES]);
        for (points, answers) in points.chunks(LANES).zip(answers.chunks_mut(LANES)) {
            let (mut lanes, mut askers, mut sought) = (0, [0; LANES], [DVec2::ZERO; LANES]);
            for (asker, &point) in points.iter().enumerate() {
                match if is_in_oval(point) { chart.beside(point) } else { Some(NOWHERE) } {
                    Some(answer) => answers[asker] = answer,
                    None => (askers[lanes], sought[lanes], lanes) = (asker, point, lanes + 1),
                }
            }
            C::place(&mut targets, &sought[..lanes]);
            for (triangle, &point) in triangles.iter_mut().zip(&sought[..lanes]) {
                *triangle = self.hints.near(point);
            }
            mesh.approach(&self.sites, &targets, &mut triangles, lanes);
            for lane in 0..lanes {
                answers[askers[lane]] = mesh.walk(&self.sites, triangles[lane], targets[lane]).0;
            }
        }
    }
}

impl World {
    /// Writes the triangle that holds each of `points`, or [`NOWHERE`] if it is outside the oval.
    ///
    /// A point between a map's outline and the ellipse gets the triangle beside it. The first call
    /// builds an index, after which a point takes about constant time.
    ///
    /// # Panics
    /// If the two slices differ in length.
    pub fn locate(
        &self,
        points: &[DVec2],
        triangles: &mut [u32],
        threads: Threads,
    ) -> Result<(), OutOfMemory> {
        assert_eq!(points.len(), triangles.len());
        match &self.surface {
            Surface::Map { outline, seam } => {
                self.search(&Map(outline, seam), &self.map_locator, points, triangles, threads)
            }
            Surface::Globe => self.search(&Globe, &self.globe_locator, points, triangles, threads),
        }
    }

    fn search<C: Chart>(
        &self,
        chart: &C,
        locator: &OnceLock<Locator<C::Site>>,
        points: &[DVec2],
        triangles: &mut [u32],
        threads: Threads,
    ) -> Result<(), OutOfMemory> {
        let locator = match locator.get() {
            Some(locator) => locator,
            None => {
                let built = Locator::new(self, chart)?;
                locator.get_or_init(|| built)
            }
        };
        let shares = points.chunks(SHARE).zip(triangles.chunks_mut(SHARE));
        threads.map(shares, |(points, answers)| locator.locate(&self.mesh, chart, points, answers));
        Ok(())
    }

    /// Whether `point` is in `triangle` or on its border.
    pub fn contains(&self, triangle: u32, point: DVec2) -> Result<bool, Error> {
        fn holds<S: Site>([a, b, c]: [S; 3], point: S) -> bool {
            [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| point.side(from, to) >= 0.0)
        }
        self.check_triangle(triangle)?;
        let corners = self.mesh.sites(&self.points, triangle);
        Ok(is_in_oval(point)
            && match &self.surface {
                Surface::Map { outline, seam } => {
                    holds(corners.map(flushed), flushed(point))
                        || Map(outline, seam).beside(point) == Some(triangle)
                }
                Surface::Globe => holds(corners.map(to_sphere), to_sphere(point)),
            })
    }
}
