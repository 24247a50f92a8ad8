//! Which triangle holds a point.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::hints::Hints;
use super::outline::Outline;
use super::partition::Partition;
use super::projection::{fill_positions, flushed, is_in_oval, to_sphere};
use super::seam::Seam;
use super::sites::mirrored;
use super::{Error, Surface, World};
use crate::base::memory::{self, OutOfMemory};
use crate::base::threads::Threads;
use crate::mesh::TriangleMesh;
use crate::mesh::site::Site;
use crate::mesh::walk::LANES;

/// What [`World::locate`] gives for a point outside the oval.
pub const NOWHERE: u32 = u32::MAX;

/// The points that a thread takes at a time.
const SHARE: usize = 256 * LANES;

/// A walk of more steps than this is among thin triangles, which the partition is quicker through.
const PATIENCE: usize = 128;

/// Hints whose walks take more steps than this for each vertex are of no use.
const STEPS_PER_VERTEX: usize = 16;

/// Stands for the answer to a point whose walk was given up.
const PENDING: u32 = NOWHERE - 1;

/// The first edge of a triangle that `point` is beyond.
#[inline(always)]
fn exit<S: Site>([a, b, c]: [S; 3], point: S) -> Option<usize> {
    [point.side(a, b), point.side(b, c), point.side(c, a)].iter().position(|&side| side < 0.0)
}

/// Walks from `triangle` to the one that holds `point`. `None` if its `steps` run out.
#[inline(always)]
fn walk_for<S: Site>(
    mesh: &TriangleMesh,
    sites: &[S],
    mut triangle: u32,
    point: S,
    steps: &mut usize,
) -> Option<u32> {
    while *steps > 0 {
        *steps -= 1;
        let Some(corner) = exit(mesh.sites(sites, triangle), point) else { return Some(triangle) };
        triangle = mesh.twins[3 * triangle as usize + corner] / 3;
    }
    None
}

/// The contents of `cell`, which `build` makes if it has none.
fn built<T>(
    cell: &OnceLock<T>,
    build: impl FnOnce() -> Result<T, OutOfMemory>,
) -> Result<&T, OutOfMemory> {
    match cell.get() {
        Some(contents) => Ok(contents),
        None => build().map(|contents| cell.get_or_init(|| contents)),
    }
}

/// How points of the oval become sites of a mesh.
trait Chart: Sync {
    type Site: Site + Sync;

    /// Sets each of `sites` to that of its point.
    fn place(sites: &mut [Self::Site], points: &[DVec2]);

    /// A ray from the origin through `site`, such that edges lie in planes through the origin.
    fn ray(site: Self::Site) -> DVec3;

    /// The answer for a point that no walk may be sent after.
    fn beside(&self, point: DVec2) -> Option<u32>;
}

struct Map<'a>(&'a Outline, &'a Seam);

impl Chart for Map<'_> {
    type Site = DVec2;

    fn place(sites: &mut [DVec2], points: &[DVec2]) {
        sites.iter_mut().zip(points).for_each(|(site, &point)| *site = mirrored(flushed(point)));
    }

    fn ray(site: DVec2) -> DVec3 {
        mirrored(site).extend(1.0)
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

    fn ray(site: DVec3) -> DVec3 {
        site
    }

    fn beside(&self, _: DVec2) -> Option<u32> {
        None
    }
}

/// What the first search of a world works out, and later ones use.
#[derive(Clone, Debug)]
pub(super) struct Locator<S> {
    sites: Vec<S>,
    /// None if most triangles are thin.
    hints: Option<Hints>,
    /// Left until the hints fail a point.
    partition: OnceLock<Partition>,
}

impl<S: Site + Sync> Locator<S> {
    fn new<C: Chart<Site = S>>(world: &World, chart: &C) -> Result<Self, OutOfMemory> {
        let mut sites = memory::filled(S::default(), world.points.len())?;
        C::place(&mut sites, &world.points);
        let mut steps = STEPS_PER_VERTEX * sites.len() + PATIENCE;
        let hints = Hints::new(&world.points, |near, point| {
            if steps == 0 {
                return near;
            }
            let mut target = [S::default()];
            C::place(&mut target, &[point]);
            let walk =
                || walk_for(&world.mesh, &sites, near, target[0], &mut steps).unwrap_or(near);
            chart.beside(point).unwrap_or_else(walk)
        })?;
        let hints = (steps > 0).then_some(hints);
        Ok(Self { sites, hints, partition: OnceLock::new() })
    }

    /// Gives the answers that are [`PENDING`], by walks of up to `patience` steps.
    ///
    /// `start` sets the triangles to walk from, given some points and their sites.
    fn locate<C: Chart<Site = S>>(
        &self,
        (mesh, chart): (&TriangleMesh, &C),
        (points, answers): (&[DVec2], &mut [u32]),
        start: impl Fn(&[DVec2], &[S; LANES], &mut [u32]),
        patience: usize,
    ) {
        let (mut targets, mut triangles) = ([S::default(); LANES], [0; LANES]);
        for (points, answers) in points.chunks(LANES).zip(answers.chunks_mut(LANES)) {
            let (mut lanes, mut askers, mut sought) = (0, [0; LANES], [DVec2::ZERO; LANES]);
            for (asker, &point) in points.iter().enumerate() {
                if answers[asker] != PENDING {
                    continue;
                }
                match if is_in_oval(point) { chart.beside(point) } else { Some(NOWHERE) } {
                    Some(answer) => answers[asker] = answer,
                    None => (askers[lanes], sought[lanes], lanes) = (asker, point, lanes + 1),
                }
            }
            C::place(&mut targets, &sought[..lanes]);
            start(&sought[..lanes], &targets, &mut triangles[..lanes]);
            for lane in 0..lanes {
                let found =
                    walk_for(mesh, &self.sites, triangles[lane], targets[lane], &mut { patience });
                answers[askers[lane]] = found.unwrap_or(PENDING);
            }
        }
    }
}

impl World {
    /// Writes the triangle that holds each of `points`, or [`NOWHERE`] if it is outside the oval.
    ///
    /// A point between a map's outline and the ellipse gets the triangle beside it. The first call
    /// builds an index, after which a point takes about constant time, or logarithmic time among very
    /// thin triangles.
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
        let (mesh, locator) = (&self.mesh, built(locator, || Locator::new(self, chart))?);
        triangles.fill(PENDING);
        if let Some(hints) = &locator.hints {
            let near = |points: &[DVec2], _: &_, triangles: &mut [u32]| {
                triangles
                    .iter_mut()
                    .zip(points)
                    .for_each(|(near, &point)| *near = hints.near(point));
            };
            let shares = points.chunks(SHARE).zip(triangles.chunks_mut(SHARE));
            threads.map(shares, |share| locator.locate((mesh, chart), share, near, PATIENCE));
        }
        if triangles.contains(&PENDING) {
            let ray = |vertex: u32| C::ray(locator.sites[vertex as usize]);
            // With no memory for it, long walks give answers as right, and none is left half written.
            let partition = built(&locator.partition, || Partition::new(mesh, ray)).ok();
            let near = |_: &[_], sites: &[C::Site; LANES], triangles: &mut [u32]| {
                if let Some(partition) = partition {
                    partition.near(mesh, ray, &sites.map(C::ray), triangles);
                }
            };
            let shares = points.chunks(SHARE).zip(triangles.chunks_mut(SHARE));
            threads.map(shares, |share| locator.locate((mesh, chart), share, near, usize::MAX));
        }
        Ok(())
    }

    /// Whether `point` is in `triangle` or on its border.
    pub fn contains(&self, triangle: u32, point: DVec2) -> Result<bool, Error> {
        self.check_triangle(triangle)?;
        let corners = self.mesh.sites(&self.points, triangle);
        Ok(is_in_oval(point)
            && match &self.surface {
                Surface::Map { outline, seam } => {
                    exit(corners.map(flushed).map(mirrored), mirrored(flushed(point))).is_none()
                        || Map(outline, seam).beside(point) == Some(triangle)
                }
                Surface::Globe => exit(corners.map(to_sphere), to_sphere(point)).is_none(),
            })
    }
}
