//! Chooses the cut that parts two polygons that cross, or that breaks a cycle of occlusion.
//!
//! Any choice here gives a right order. These heuristics keep the number of pieces low.

use glam::DVec3;

use super::frustum::{Clipper, Depths, Frustum, edge_planes};
use super::lines::{LineAndFace, Spans};
use super::polygon::{PlaneSides, Split};
use super::progress::Id;
use super::scene::Scene;

/// A polygon that passes through the one in hand.
#[derive(Clone, Copy)]
pub struct CrossingFace {
    /// Which polygon it is.
    pub other: Id,
    /// The split of the polygon in hand by the other's plane.
    pub ours: Split,
    /// The split of the other by ours.
    pub theirs: Split,
}

impl CrossingFace {
    /// Whether to cut the polygon in hand. Fewer triangles are better, and so is a shorter chord,
    /// which later cuts are less likely to meet.
    pub fn favours_ours(&self) -> bool {
        let price = |cut: &Split| cut.length() * (1 + cut.cost) as f64;
        price(&self.ours) < price(&self.theirs)
    }
}

/// The cut to make in the polygon that has all these `crossings`, unless the others should be cut.
pub fn for_crossings(scene: &Scene, crossings: &[CrossingFace]) -> Option<Split> {
    // One cut parts it from all that share a plane, such as the many triangles of a wall.
    let middle = crossings.get(crossings.len() / 2)?;
    let plane = scene.plane(middle.other);
    let wall = crossings
        .iter()
        .filter(|crossing| plane.sides(&scene.corners(crossing.other)) == PlaneSides::default());
    if wall.map(|crossing| crossing.theirs.cost).sum::<usize>()
        > middle.ours.cost.max(middle.theirs.cost)
    {
        return Some(middle.ours);
    }
    let ours = crossings.iter().filter(|crossing| crossing.favours_ours());
    ours.map(|crossing| crossing.ours).max_by(|a, b| a.length().total_cmp(&b.length()))
}

/// The position in `cycle` of a face to cut, and the cut. Each member is occluded by the next. If
/// no cut breaks the cycle outright, this is the cheapest that takes something away from it.
pub fn for_cycle(scene: &Scene, cycle: &[Id], clipper: &mut Clipper) -> Option<(usize, Split)> {
    let best = along_an_edge(scene, cycle, Depths::Nearer, clipper);
    best.map(|(_, at, split)| (at, split)).or_else(|| for_shallow_crossing(scene, cycle))
}

/// As `for_cycle`, where some member only lies on the one before. Only a cut that breaks the cycle
/// will do: in a stack of close sheets, no amount of cutting would.
pub fn for_cycle_with_contact(
    scene: &Scene,
    cycle: &[Id],
    clipper: &mut Clipper,
) -> Option<(usize, Split)> {
    let (fails, at, split) = along_an_edge(scene, cycle, Depths::All, clipper)?;
    (!fails).then_some((at, split))
}

/// Where to cut a line that is over the face `behind` and under the face `ahead`, so that a
/// part is no longer both. The two faces are the same one if the line passes through it.
pub fn for_line(scene: &Scene, [behind, line, ahead]: [Id; 3], kind: Spans) -> Option<DVec3> {
    let spans = |ends| {
        let [behind, ahead] = [behind, ahead].map(|face| LineAndFace::new(scene, ends, face));
        Some(match kind {
            Spans::Generous => [behind.over()?, ahead.under()?],
            Spans::Promised => {
                [behind.surely_over().or_else(|| behind.on())?, ahead.surely_under()?]
            }
        })
    };
    let [start, end] = scene.ends(line);
    let [over, under] = spans([start, end])?;
    let (first, second) =
        if over.from + over.to < under.from + under.to { (over, under) } else { (under, over) };
    let at = |share: f64| start + (end - start) * share;
    let is_clear = |ends| spans(ends).is_none();
    let between = first.to.midpoint(second.from);
    let margin = scene.screen.contact_distance / start.distance(end);
    // A short part can run along an edge that the whole line does not, and so be in both spans again.
    // If the spans are well apart, later cuts see to that.
    if 0.0 < between
        && between < 1.0
        && (first.to + margin < second.from
            || is_clear([start, at(between)]) && is_clear([at(between), end]))
    {
        return Some(at(between));
    }
    // The spans overlap, as the tolerance lets them at shallow angles. Save the part that is seen.
    let (before, after) = (at(under.from - margin / 4.0), at(under.to + margin / 4.0));
    if over.from < under.from - margin && is_clear([start, before]) {
        Some(before)
    } else {
        (over.to > under.to + margin && is_clear([after, end])).then_some(after)
    }
}

/// The best cut of a member of `cycle` along a neighbour's edge: whether a part would still meet
/// both neighbours, within these `depths` of their frustums; the member's position; and the cut.
///
/// Unless a member's neighbours overlap one another, they overlap it in two convex regions that do
/// not meet. An edge of one of the neighbours runs between those, and a cut there breaks the cycle.
fn along_an_edge(
    scene: &Scene,
    cycle: &[Id],
    depths: Depths,
    clipper: &mut Clipper,
) -> Option<(bool, usize, Split)> {
    /// How many members are compared once there is a cut that works.
    const ENOUGH: usize = 8;
    // The polygon that spans the most depth is likely to be in the most cycles.
    let flatness = |at: usize| scene.extent(cycle[at]).near - scene.extent(cycle[at]).far;
    let mut latest: [usize; ENOUGH] =
        std::array::from_fn(|back| cycle.len().wrapping_sub(back + 1));
    let latest = &mut latest[..ENOUGH.min(cycle.len())];
    latest.sort_by(|&a, &b| flatness(a).total_cmp(&flatness(b)));
    let earlier = (0..cycle.len() - latest.len()).rev();

    let (mut best, mut frustum): (Option<(bool, usize, Split)>, _) = (None, Frustum::new());
    for (tried, at) in latest.iter().copied().chain(earlier).enumerate() {
        let (behind, ahead) =
            (cycle[(at + cycle.len() - 1) % cycle.len()], cycle[(at + 1) % cycle.len()]);
        let (corners, plane) = (scene.corners(cycle[at]), scene.plane(cycle[at]));
        for neighbour in [behind, ahead] {
            let (outline, its_plane) = (scene.corners(neighbour), scene.plane(neighbour));
            for edge in edge_planes(&outline, &its_plane, scene.screen.eye) {
                let most = match best {
                    Some((false, _, cut)) if tried >= ENOUGH || cut.cost == 0 => return best,
                    Some((false, _, cut)) => cut.cost - 1,
                    _ => 2,
                };
                let Some(cut) = edge.cut_for(&corners, most) else { continue };
                // The back part is clear of this neighbour, so the front part must be clear of the other.
                let part = cut.part(&corners, 0);
                let fails = if neighbour == behind {
                    clipper.reaches_into(
                        &scene.corners(ahead),
                        frustum.aim(&part, &plane, depths, &scene.screen),
                    )
                } else {
                    let (outline, its_plane) = (scene.corners(behind), scene.plane(behind));
                    clipper.reaches_into(
                        &part,
                        frustum.aim(&outline, &its_plane, depths, &scene.screen),
                    )
                };
                if !fails || best.is_none_or(|(failed, _, least)| failed && cut.cost < least.cost) {
                    best = Some((fails, at, cut));
                }
            }
        }
    }
    best
}

/// As `for_cycle`, where a member crosses the next. That is found this late only for a piece of a
/// long spike: its tolerance is less than the spike's, so it can cross what the spike only touched.
#[cold]
fn for_shallow_crossing(scene: &Scene, cycle: &[Id]) -> Option<(usize, Split)> {
    let cut =
        |at: usize, by: usize| Some((at, scene.plane(cycle[by]).cut(&scene.corners(cycle[at]))?));
    (0..cycle.len()).find_map(|at| {
        let next = (at + 1) % cycle.len();
        cut(at, next).or_else(|| cut(next, at))
    })
}
