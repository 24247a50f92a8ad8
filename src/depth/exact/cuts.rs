//! Chooses the cut that parts two polygons that cross, or breaks a cycle.

use super::frustum::{Clipper, Sightlines, edge_planes};
use super::polygon::{Cut, Sides};
use super::scene::{Id, Scene};

/// Two polygons that pass through one another, and the cut of each by the other's plane.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub other: Id,
    pub ours: Cut,
    pub theirs: Cut,
}

impl Crossing {
    /// Fewer triangles are better. So is a shorter chord, which meets fewer of the cuts to come.
    pub fn favours_ours(&self) -> bool {
        let price = |cut: &Cut| cut.length() * (1 + cut.cost) as f64;
        price(&self.ours) < price(&self.theirs)
    }
}

/// The cut to make in the polygon that has all these `crossings`, unless the others should be cut.
pub fn for_crossings(scene: &Scene, crossings: &[Crossing]) -> Option<Cut> {
    // One cut parts it from all that share a plane, such as the many triangles of a wall.
    let middle = crossings.get(crossings.len() / 2)?;
    let plane = scene.plane(middle.other);
    let wall = crossings
        .iter()
        .filter(|crossing| plane.sides(&scene.corners(crossing.other)) == Sides::default());
    if wall.map(|crossing| crossing.theirs.cost).sum::<usize>()
        > middle.ours.cost.max(middle.theirs.cost)
    {
        return Some(middle.ours);
    }
    let ours = crossings.iter().filter(|crossing| crossing.favours_ours());
    ours.map(|crossing| crossing.ours).max_by(|a, b| a.length().total_cmp(&b.length()))
}

/// The position in `cycle` of a polygon to cut, and the cut. Each member is hidden by the next.
///
/// Unless a member's neighbours hide one another, they overlap it in two convex regions that do not
/// meet. An edge of one of the neighbours runs between those, and a cut there breaks the cycle.
pub fn for_cycle(scene: &Scene, cycle: &[Id], clipper: &mut Clipper) -> Option<(usize, Cut)> {
    /// How many members are compared once there is a cut that works.
    const ENOUGH: usize = 8;
    // The polygon that spans the most depth is likely to be in the most cycles.
    let flatness = |at: usize| scene.extent(cycle[at]).near - scene.extent(cycle[at]).far;
    let mut latest: [usize; ENOUGH] =
        std::array::from_fn(|back| cycle.len().wrapping_sub(back + 1));
    let latest = &mut latest[..ENOUGH.min(cycle.len())];
    latest.sort_by(|&a, &b| flatness(a).total_cmp(&flatness(b)));
    let earlier = (0..cycle.len() - latest.len()).rev();

    let (mut best, mut lines): (Option<(bool, usize, Cut)>, _) = (None, Sightlines::new());
    for (tried, at) in latest.iter().copied().chain(earlier).enumerate() {
        let (behind, ahead) =
            (cycle[(at + cycle.len() - 1) % cycle.len()], cycle[(at + 1) % cycle.len()]);
        let (corners, plane) = (scene.corners(cycle[at]), scene.plane(cycle[at]));
        for neighbour in [behind, ahead] {
            let (outline, its_plane) = (scene.corners(neighbour), scene.plane(neighbour));
            for edge in edge_planes(&outline, &its_plane, scene.screen.eye) {
                let most = match best {
                    Some((false, at, cut)) if tried >= ENOUGH || cut.cost == 0 => {
                        return Some((at, cut));
                    }
                    Some((false, _, cut)) => cut.cost - 1,
                    _ => 2,
                };
                let Some(cut) = edge.cut_for(&corners, most) else { continue };
                // The other part is clear of this neighbour.
                let part = cut.part(&corners, 0);
                let fails = if neighbour == behind {
                    clipper.blocks(&scene.corners(ahead), lines.aim(&part, &plane, &scene.screen))
                } else {
                    let (outline, its_plane) = (scene.corners(behind), scene.plane(behind));
                    clipper.blocks(&part, lines.aim(&outline, &its_plane, &scene.screen))
                };
                if !fails || best.is_none_or(|(failed, _, least)| failed && cut.cost < least.cost) {
                    best = Some((fails, at, cut));
                }
            }
        }
    }
    best.map(|(_, at, cut)| (at, cut)).or_else(|| for_shallow_crossing(scene, cycle))
}

/// As `for_cycle`, where a member crosses the next. A piece of a long spike is surer of its plane
/// than the spike was, so it can be found to cross what the spike only touched.
#[cold]
fn for_shallow_crossing(scene: &Scene, cycle: &[Id]) -> Option<(usize, Cut)> {
    let cut =
        |at: usize, by: usize| Some((at, scene.plane(cycle[by]).cut(&scene.corners(cycle[at]))?));
    (0..cycle.len()).find_map(|at| {
        let next = (at + 1) % cycle.len();
        cut(at, next).or_else(|| cut(next, at))
    })
}
