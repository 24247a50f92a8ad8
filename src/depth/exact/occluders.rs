//! The exact tests: which of the search's candidates must be painted after a polygon, and which
//! cross it.
//!
//! A candidate that has been cut stands for its unplaced pieces. Where contacts are ordered, a later
//! record that lies on the polygon counts as an occluder too.
//!
//! The tests run from cheap to dear, as Newell's do: extents, each polygon against the other's plane,
//! and last the overlap itself, which `frustum` decides.

use glam::DVec3;
use hashbrown::HashMap;

use super::cuts::CrossingFace;
use super::frustum::{Clipper, Depths, Frustum};
use super::lines::{LineAndFace, needle_axis};
use super::polygon::ThickPlane;
use super::progress::{Id, Progress};
use super::scene::Scene;
use crate::base::memory::{Grow, OutOfMemory};

/// Once this many crossings favour cutting the polygon itself, the other candidates are left untested.
const ENOUGH_CROSSINGS: usize = 2;
/// A polygon that has had this many occluders waived is in a stack of close sheets. It then ignores
/// all faces that lie on it, which bounds the waivers.
const MOST_WAIVERS: usize = 8;

/// What to do with the polygons that cross the one in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crossers {
    /// Count them as occluders. This is for pieces of a polygon whose crossings have been handled.
    Occlude,
    /// List them in `OcclusionTests::crossings`.
    Listed,
    /// Leave them out. With no room to cut, no order is right for them, and obeying one would spoil
    /// the order of others.
    Ignored,
}

/// The tests, with their scratch space.
pub struct OcclusionTests {
    /// What `find` has listed. The caller clears it.
    pub crossings: Vec<CrossingFace>,
    /// Scratch space, which the choice of cuts borrows too.
    pub clipper: Clipper,
    /// That of the polygon in hand, and a spare.
    frustums: [Frustum; 2],
    pieces_to_test: Vec<Id>,
    /// For each polygon, the occluders that it no longer waits for.
    waivers: HashMap<Id, Vec<Id>>,
}

impl OcclusionTests {
    pub fn new() -> Self {
        Self {
            crossings: Vec::new(),
            clipper: Clipper::new(),
            frustums: [Frustum::new(), Frustum::new()],
            pieces_to_test: Vec::new(),
            waivers: HashMap::new(),
        }
    }

    /// Stops `front` from counting as an occluder of `back`, to break a cycle that no cut can.
    pub fn waive(&mut self, back: Id, front: Id) -> Result<(), OutOfMemory> {
        self.waivers.try_reserve(1)?;
        let waived = self.waivers.entry(back).or_default();
        debug_assert!(!waived.contains(&front), "a waived occluder closed a cycle");
        waived.try_push(front)
    }

    /// Whether the face `front` occludes the face `back` by more than the tolerance.
    pub fn occludes(&mut self, scene: &Scene, front: Id, back: Id) -> bool {
        let (corners, screen) = (scene.corners(back), &scene.screen);
        scene.plane(front).facing(screen.eye).sides(&corners).back
            && self.clipper.reaches_into(
                &scene.corners(front),
                self.frustums[1].aim(&corners, &scene.plane(back), Depths::Nearer, screen),
            )
    }

    /// Whether `face` is so thin on the screen that no point is surely inside it.
    pub fn covers_nothing(&mut self, scene: &Scene, face: Id) -> bool {
        let (corners, plane) = (scene.corners(face), scene.plane(face));
        !self.clipper.reaches_into(
            &corners,
            self.frustums[1].aim(&corners, &plane, Depths::All, &scene.screen),
        )
    }

    /// Appends to `pending`, last first, the uncut polygons that occlude `id` and are among `candidates`
    /// or their pieces. The list is incomplete if the crossings are sure to get `id` cut.
    pub fn find(
        &mut self,
        scene: &Scene,
        id: Id,
        candidates: &mut [Id],
        crossers: Crossers,
        pending: &mut Vec<Id>,
    ) -> Result<(), OutOfMemory> {
        let (corners, plane, extent) =
            (scene.corners(id), scene.plane_inlined(id), scene.extent(id));
        let mut subject = Subject {
            id,
            corners: &corners,
            plane,
            face: plane.facing(scene.screen.eye),
            is_aimed: false,
        };
        let (has_contacts, is_line) = (scene.screen.has_contacts(), scene.is_line(id));
        let (first_found, waived) = (pending.len(), self.waivers.get(&id).map_or(0, Vec::len));
        let mut favourable = 0;
        for &candidate in keep_plausible(scene, &subject, candidates).iter().rev() {
            if favourable >= ENOUGH_CROSSINGS {
                break;
            }
            let mut next = Some(candidate);
            while let Some(other) = next.take().or_else(|| self.pieces_to_test.pop()) {
                if let Progress::Cut(first) = scene.state(other) {
                    // If `id` is nowhere behind a triangle's plane, none of its pieces occludes it.
                    let its_face =
                        || ThickPlane { slack: 0.0, ..scene.plane(other).facing(scene.screen.eye) };
                    if other == candidate && !has_contacts && !its_face().sides(&corners).back {
                        continue;
                    }
                    for piece in [first, first + 1] {
                        if !scene.is_placed(piece) & scene.extent(piece).may_occlude(extent) {
                            self.pieces_to_test.try_push(piece)?;
                        }
                    }
                    continue;
                }
                let occludes = match (is_line, scene.is_line(other)) {
                    (true, true) => false,
                    (true, false) => {
                        LineAndFace::new(scene, scene.ends(id), other).under().is_some()
                    }
                    (false, true) => {
                        LineAndFace::new(scene, scene.ends(other), id).over().is_some()
                    }
                    (false, false) => {
                        match self.compare_faces(scene, &mut subject, other, crossers) {
                            Relation::Occludes => true,
                            Relation::Clear => {
                                has_contacts
                                    && waived < MOST_WAIVERS
                                    && self.lies_on(scene, other, &subject)
                            }
                            Relation::Crosses(crossing) => {
                                if crossers == Crossers::Listed {
                                    favourable += usize::from(crossing.favours_ours());
                                    self.crossings.try_push(crossing)?;
                                }
                                false
                            }
                        }
                    }
                };
                if occludes && (waived == 0 || !self.waivers[&id].contains(&other)) {
                    pending.try_push(other)?;
                }
            }
        }
        debug_assert!(!pending[first_found..].contains(&id));
        Ok(())
    }

    #[inline]
    fn compare_faces(
        &mut self,
        scene: &Scene,
        subject: &mut Subject,
        other: Id,
        crossers: Crossers,
    ) -> Relation {
        let (screen, [ours, theirs]) = (&scene.screen, &mut self.frustums);
        let its_plane = scene.plane_inlined(other);
        let its_face = its_plane.facing(screen.eye);
        let sides = its_face.sides(subject.corners);
        if !sides.back {
            return Relation::Clear;
        }
        if !std::mem::replace(&mut subject.is_aimed, true) {
            ours.aim(subject.corners, &subject.plane, Depths::Nearer, screen);
        }
        let its_corners = scene.corners(other);
        if !self.clipper.reaches_into(&its_corners, ours) {
            return Relation::Clear;
        }
        if crossers != Crossers::Occlude
            && sides.front
            && scene.state(other) == Progress::Waiting
            && let Some(their_split) = subject.face.cut(&its_corners)
            && self.clipper.reaches_into(
                subject.corners,
                theirs.aim(&its_corners, &its_plane, Depths::Nearer, screen),
            )
            && let Some(our_split) = its_face.cut(subject.corners)
        {
            return Relation::Crosses(CrossingFace { other, ours: our_split, theirs: their_split });
        }
        Relation::Occludes
    }

    /// Whether `other`, which does not occlude the subject, is a later record that lies on it.
    fn lies_on(&mut self, scene: &Scene, other: Id, subject: &Subject) -> bool {
        // At a steep angle, two faces are close only along a strip too narrow to see.
        let ours = subject.plane.normal;
        let is_shallow =
            |theirs: DVec3| ours.cross(theirs).length_squared() < ours.dot(theirs).powi(2) / 16.0;
        scene.record(other) > scene.record(subject.id)
            && is_shallow(scene.plane(other).normal)
            && self.clipper.reaches_into(
                &scene.corners(other),
                self.frustums[1].aim(subject.corners, &subject.plane, Depths::Level, &scene.screen),
            )
            && !self.occludes(scene, subject.id, other)
    }
}

/// The polygon whose occluders are wanted.
struct Subject<'a> {
    id: Id,
    corners: &'a [DVec3],
    plane: ThickPlane,
    /// Its plane, with the eye in front.
    face: ThickPlane,
    /// Whether the first of the frustums is its own yet.
    is_aimed: bool,
}

/// How another face stands to the subject.
enum Relation {
    Clear,
    Occludes,
    Crosses(CrossingFace),
}

/// Those `candidates` whose extents may hide the subject, and which reach in front of its plane or may
/// lie on it. The loop has no branch on the outcome, which is hard to predict.
///
/// This filter makes the benchmark row "overlapping in one plane" over twice as fast.
fn keep_plausible<'a>(scene: &Scene, subject: &Subject, candidates: &'a mut [Id]) -> &'a [Id] {
    let (extent, face, has_contacts) =
        (scene.extent(subject.id), &subject.face, scene.screen.has_contacts());
    let (is_line, record) =
        (scene.is_line(subject.id), if has_contacts { scene.record(subject.id) } else { 0 });
    // What lies on a needle can be anywhere about its plane.
    let is_needle = has_contacts && needle_axis(subject.corners, subject.plane.normal).is_some();
    let band = if is_needle { f64::INFINITY } else { face.half_thickness() };
    let mut kept = 0;
    for at in 0..candidates.len() {
        let other = candidates[at];
        let height = face.greatest_height(scene.triangle_corners(scene.triangle(other)));
        // The height is 0 if the subject is a line, or is seen exactly edge-on.
        let may_touch =
            has_contacts && (is_line | (scene.record(other) > record)) & (height >= -band);
        candidates[kept] = other;
        kept += usize::from(
            ((height > face.slack) | may_touch) & scene.extent(other).may_occlude(extent),
        );
    }
    &candidates[..kept]
}
