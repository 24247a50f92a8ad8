//! Decides which of a polygon's suspects hide it, and which pass through it.

use super::cuts::Crossing;
use super::frustum::{Clipper, Sightlines};
use super::polygon::Plane;
use super::scene::{Id, Scene, State};
use crate::base::memory::{Grow, OutOfMemory};

/// Once this many crossings favour cutting the polygon itself, its pieces can test the other suspects.
const ENOUGH_CROSSINGS: usize = 2;

/// What to do with the polygons that cross the one in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crossers {
    /// They count as hiders, since they have been looked for already.
    Hide,
    /// They go into `crossings`.
    Cut,
    /// With no room to cut, no order is right for them, and obeying them would push out orders that are.
    Ignored,
}

pub struct Hiders {
    pub crossings: Vec<Crossing>,
    pub clipper: Clipper,
    /// To the polygon in hand, and to the one that it is compared with.
    sightlines: [Sightlines; 2],
    parts_to_test: Vec<Id>,
}

impl Hiders {
    pub fn new() -> Self {
        Self {
            crossings: Vec::new(),
            clipper: Clipper::new(),
            sightlines: [Sightlines::new(), Sightlines::new()],
            parts_to_test: Vec::new(),
        }
    }

    /// Appends to `pending`, last first, the uncut polygons that hide `id` and are among `suspects`
    /// or their pieces. If `id` is sure to be cut, suspects may be appended untested.
    pub fn find(
        &mut self,
        scene: &Scene,
        id: Id,
        suspects: &mut [Id],
        crossers: Crossers,
        pending: &mut Vec<Id>,
    ) -> Result<(), OutOfMemory> {
        let (corners, plane, extent) = (scene.corners(id), scene.plane(id), scene.extent(id));
        let (eye, mut is_aimed) = (scene.screen.eye, false);
        let [to_ours, to_theirs] = &mut self.sightlines;
        let face = plane.facing(eye);
        let mut kept = 0;
        for at in 0..suspects.len() {
            let other = suspects[at];
            let whole = scene.outlines[scene.triangle(other) as usize].corners();
            suspects[kept] = other;
            kept += usize::from(face.may_be_behind(whole) & scene.extent(other).may_hide(extent));
        }

        let mut favourable = 0;
        for &suspect in suspects[..kept].iter().rev() {
            if favourable >= ENOUGH_CROSSINGS {
                return Ok(());
            }
            let mut next = Some(suspect);
            while let Some(other) = next.take().or_else(|| self.parts_to_test.pop()) {
                let state = scene.state(other);
                if let State::Cut(first) = state {
                    let its_face = || Plane { slack: 0.0, ..scene.plane(other).facing(eye) };
                    if other == suspect && !its_face().sides(&corners).back {
                        continue;
                    }
                    for part in [first, first + 1] {
                        if !scene.is_placed(part) & scene.extent(part).may_hide(extent) {
                            self.parts_to_test.try_push(part)?;
                        }
                    }
                    continue;
                }
                let its_plane = scene.plane(other);
                let its_face = its_plane.facing(eye);
                let sides = its_face.sides(&corners);
                if !sides.back {
                    continue;
                }
                let its_corners = scene.corners(other);
                if !std::mem::replace(&mut is_aimed, true) {
                    to_ours.aim(&corners, &plane, &scene.screen);
                }
                if !self.clipper.blocks(&its_corners, to_ours) {
                    continue;
                }
                if crossers != Crossers::Hide
                    && sides.front
                    && state == State::Waiting
                    && let Some(theirs) = face.cut(&its_corners)
                    && self
                        .clipper
                        .blocks(&corners, to_theirs.aim(&its_corners, &its_plane, &scene.screen))
                    && let Some(ours) = its_face.cut(&corners)
                {
                    if crossers == Crossers::Cut {
                        let crossing = Crossing { other, ours, theirs };
                        favourable += usize::from(crossing.favours_ours());
                        self.crossings.try_push(crossing)?;
                    }
                } else {
                    pending.try_push(other)?;
                }
            }
        }
        Ok(())
    }
}
