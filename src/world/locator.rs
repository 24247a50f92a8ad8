//! Point location: which triangle of a world holds a point.
//!
//! The answer always comes from a visibility walk with exact predicates, which ends on any Delaunay
//! mesh (Devillers, Pion and Teillaud, "Walking in a triangulation", 2002). It starts from a
//! triangle that `hints` names. A walk that runs out of steps is among thin triangles, and starts
//! again from one that `partition` names. Both indexes are built on first use; nothing else in the
//! world changes.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::hints::Hints;
use super::outline::MapOutline;
use super::partition::Partition;
use super::projection::{fill_positions, flushed, is_in_oval};
use super::seam::Seam;
use super::sites::mirrored;
use crate::base::memory::{self, OutOfMemory};
use crate::base::threads::Threads;
use crate::mesh::TriangleMesh;
use crate::mesh::site::Site;
use crate::mesh::walk::LANES;

/// What [`World::locate`](super::World::locate) gives for a point outside the oval.
pub const NOWHERE: u32 = u32::MAX;

/// The points that a thread takes at a time.
const SHARE: usize = 256 * LANES;

/// A walk from a hint is given up after this many steps, and the partition is used instead.
const STEP_BUDGET: usize = 128;

/// Building the hints is given up after this many steps of walking for each vertex.
const STEPS_PER_VERTEX: usize = 16;

/// Stands for the answer to a point whose walk was given up.
const PENDING: u32 = NOWHERE - 1;

/// The first edge of a triangle that `point` is beyond.
#[inline]
pub(super) fn exit_edge<S: Site>([a, b, c]: [S; 3], point: S) -> Option<usize> {
    [point.side(a, b), point.side(b, c), point.side(c, a)].iter().position(|&side| side < 0.0)
}

/// Walks from `triangle` to the one that holds `point`. `None` if its `steps` run out.
#[inline]
fn walk_for<S: Site>(
    mesh: &TriangleMesh,
    sites: &[S],
    mut triangle: u32,
    point: S,
    steps: &mut usize,
) -> Option<u32> {
    while *steps > 0 {
        *steps -= 1;
        let Some(corner) = exit_edge(mesh.sites(sites, triangle), point) else {
            return Some(triangle);
        };
        triangle = mesh.twins[3 * triangle as usize + corner] / 3;
    }
    None
}

/// The contents of `cell`, which `build` makes if it has none.
fn get_or_try_init<T>(
    cell: &OnceLock<T>,
    build: impl FnOnce() -> Result<T, OutOfMemory>,
) -> Result<&T, OutOfMemory> {
    match cell.get() {
        Some(contents) => Ok(contents),
        None => build().map(|contents| cell.get_or_init(|| contents)),
    }
}

/// What differs between searching the map and searching the globe.
pub(super) trait Chart: Sync {
    type Site: Site + Sync;

    /// Sets each of `sites` to that of its point.
    fn place(sites: &mut [Self::Site], points: &[DVec2]);

    /// A ray from the origin through `site`, such that edges lie in planes through the origin.
    fn ray(site: Self::Site) -> DVec3;

    /// For a point that is not strictly inside the mesh, the triangle beside it.
    fn beside(&self, point: DVec2) -> Option<u32>;
}

/// The flat map, inside an outline that is closed along a seam.
pub(super) struct Map<'a>(pub &'a MapOutline, pub &'a Seam);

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

/// The unit sphere.
pub(super) struct Globe;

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

/// The indexes of one world.
#[derive(Clone, Debug)]
pub(super) struct Locator<S> {
    sites: Vec<S>,
    /// `None` if building them was given up, because most triangles are thin.
    hints: Option<Hints>,
    /// Built only when a walk from a hint is first given up.
    partition: OnceLock<Partition>,
}

impl<S: Site + Sync> Locator<S> {
    fn new<C: Chart<Site = S>>(
        mesh: &TriangleMesh,
        vertices: &[DVec2],
        chart: &C,
    ) -> Result<Self, OutOfMemory> {
        let mut sites = memory::filled(S::default(), vertices.len())?;
        C::place(&mut sites, vertices);
        let mut steps = STEPS_PER_VERTEX * sites.len() + STEP_BUDGET;
        let hints = Hints::new(vertices, |near, point| {
            if steps == 0 {
                return near;
            }
            let mut target = [S::default()];
            C::place(&mut target, &[point]);
            let walk = || walk_for(mesh, &sites, near, target[0], &mut steps).unwrap_or(near);
            chart.beside(point).unwrap_or_else(walk)
        })?;
        let hints = (steps > 0).then_some(hints);
        Ok(Self { sites, hints, partition: OnceLock::new() })
    }

    /// Fills in the answers that are [`PENDING`], by walks of up to `step_budget` steps.
    ///
    /// Points go in groups of [`LANES`]. For each group, `start` sets the triangles to walk from.
    fn locate<C: Chart<Site = S>>(
        &self,
        (mesh, chart): (&TriangleMesh, &C),
        (points, answers): (&[DVec2], &mut [u32]),
        start: impl Fn(&[DVec2], &[S; LANES], &mut [u32]),
        step_budget: usize,
    ) {
        let (mut targets, mut triangles) = ([S::default(); LANES], [0; LANES]);
        for (points, answers) in points.chunks(LANES).zip(answers.chunks_mut(LANES)) {
            let (mut lanes, mut indices, mut sought) = (0, [0; LANES], [DVec2::ZERO; LANES]);
            for (index, &point) in points.iter().enumerate() {
                if answers[index] != PENDING {
                    continue;
                }
                match if is_in_oval(point) { chart.beside(point) } else { Some(NOWHERE) } {
                    Some(answer) => answers[index] = answer,
                    None => (indices[lanes], sought[lanes], lanes) = (index, point, lanes + 1),
                }
            }
            C::place(&mut targets, &sought[..lanes]);
            start(&sought[..lanes], &targets, &mut triangles[..lanes]);
            for lane in 0..lanes {
                let found = walk_for(mesh, &self.sites, triangles[lane], targets[lane], &mut {
                    step_budget
                });
                answers[indices[lane]] = found.unwrap_or(PENDING);
            }
        }
    }
}

/// Writes the triangle of `mesh` that holds each of `points`. Builds the `locator` if need be.
pub(super) fn search<C: Chart>(
    (mesh, vertices): (&TriangleMesh, &[DVec2]),
    chart: &C,
    locator: &OnceLock<Locator<C::Site>>,
    points: &[DVec2],
    triangles: &mut [u32],
    threads: Threads,
) -> Result<(), OutOfMemory> {
    let locator = get_or_try_init(locator, || Locator::new(mesh, vertices, chart))?;
    triangles.fill(PENDING);
    if let Some(hints) = &locator.hints {
        let near = |points: &[DVec2], _: &_, triangles: &mut [u32]| {
            triangles.iter_mut().zip(points).for_each(|(near, &point)| *near = hints.near(point));
        };
        let shares = points.chunks(SHARE).zip(triangles.chunks_mut(SHARE));
        threads.map(shares, |share| locator.locate((mesh, chart), share, near, STEP_BUDGET));
    }
    if triangles.contains(&PENDING) {
        let ray = |vertex: u32| C::ray(locator.sites[vertex as usize]);
        // If there is no memory for the partition, longer walks give the same answers.
        let partition = get_or_try_init(&locator.partition, || Partition::new(mesh, ray)).ok();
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
