//! What a right triangulation is, judged without any of the library's geometry.

use std::collections::{HashMap, HashSet};

use num_bigint::{BigInt, Sign};
use robust::Coord;
use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::FillRule;

use super::shapes::{Done, Loop};

type Edge = (DVec2, DVec2);

fn coord(point: DVec2) -> Coord<f64> {
    Coord { x: point.x, y: point.y }
}

fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    robust::orient2d(coord(a), coord(b), coord(c))
}

fn key(point: DVec2) -> [u64; 2] {
    (point + 0.0).to_array().map(f64::to_bits)
}

fn edges(loops: &[Loop]) -> impl Iterator<Item = (DVec2, DVec2)> {
    loops
        .iter()
        .flat_map(|corners| corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)))
}

fn is_inside(winding: i32, rule: FillRule) -> bool {
    match rule {
        FillRule::EvenOdd => winding % 2 != 0,
        FillRule::NonZero => winding != 0,
        FillRule::Positive => winding > 0,
        FillRule::Negative => winding < 0,
        FillRule::AtLeastTwo => !(-1..=1).contains(&winding),
    }
}

fn is_within(point: DVec2, a: DVec2, b: DVec2) -> bool {
    point.cmpge(a.min(b)).all()
        && point.cmple(a.max(b)).all()
        && point != a
        && point != b
        && turn(a, b, point) == 0.0
}

fn distance(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    let part = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
    (point - a).distance((b - a) * if a == b { 0.0 } else { part })
}

/// The area of the region, from strips in which no edges cross. Cubic, so for small input.
pub fn area(loops: &[Loop], rule: FillRule) -> f64 {
    let mut stops: Vec<f64> = loops.iter().flatten().map(|point| point.x).collect();
    for ((a, b), (c, d)) in edges(loops).flat_map(|one| edges(loops).map(move |other| (one, other)))
    {
        let (from_a, from_b) = (turn(c, d, a), turn(c, d, b));
        if from_a < 0.0 && from_b > 0.0 || from_a > 0.0 && from_b < 0.0 {
            stops.push(a.x + (b.x - a.x) * from_a / (from_a - from_b));
        }
    }
    stops.sort_by(f64::total_cmp);
    stops.dedup();
    let mut area = 0.0;
    for strip in stops.windows(2) {
        let spanning =
            edges(loops).filter(|(a, b)| a.x.min(b.x) <= strip[0] && strip[1] <= a.x.max(b.x));
        let height = |a: DVec2, b: DVec2| {
            a.y + (b.y - a.y) * ((strip[0] - a.x) + (strip[1] - a.x)) / (2.0 * (b.x - a.x))
        };
        let mut levels: Vec<(f64, i32)> =
            spanning.map(|(a, b)| (height(a, b), if a.x < b.x { 1 } else { -1 })).collect();
        levels.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut winding = 0;
        for pair in levels.windows(2) {
            winding += pair[0].1;
            if is_inside(winding, rule) {
                area += (pair[1].0 - pair[0].0) * (strip[1] - strip[0]);
            }
        }
    }
    area
}

/// `value` times 2¹⁰⁷⁴, which is a whole number.
fn whole(value: f64) -> BigInt {
    let (exponent, fraction) = (value.to_bits() >> 52 & 0x7ff, value.to_bits() & ((1 << 52) - 1));
    let size = BigInt::from(fraction | u64::from(exponent > 0) << 52) << exponent.saturating_sub(1);
    if value < 0.0 { -size } else { size }
}

/// Which way the triangles of `loops` must turn: 1 for counter-clockwise and -1 for clockwise.
///
/// That is, exactly, the way of the loop of largest area, the first on a tie, or if none has area that
/// of the first turn. It is 0 if there is no turn, or if opposed areas differ but round to one double.
pub fn winding(loops: &[Loop]) -> f64 {
    let term = |(a, b): (DVec2, DVec2)| whole(a.x) * whole(b.y) - whole(a.y) * whole(b.x);
    let areas: Vec<BigInt> = loops.chunks(1).map(|own| edges(own).map(term).sum()).collect();
    let Some(largest) = areas.iter().rev().max_by_key(|area| area.magnitude()) else { return 0.0 };
    let is_rival = |area: &BigInt| {
        let margin = (area + largest).into_parts().1;
        margin.bits() > 0 && margin << 50 < *largest.magnitude()
    };
    let first_turn = |corners: &Loop| {
        let mut corners = corners.repeat(2);
        corners.dedup();
        corners.windows(3).map(|three| turn(three[0], three[1], three[2])).find(|&turn| turn != 0.0)
    };
    match largest.sign() {
        _ if areas.iter().any(is_rival) => 0.0,
        Sign::Plus => 1.0,
        Sign::Minus => -1.0,
        Sign::NoSign => loops.iter().find_map(first_turn).map_or(0.0, f64::signum),
    }
}

/// Whether moving the corners of `loops` by a rounding could change their [`winding`].
pub fn areas_nearly_cancel(loops: &[Loop]) -> bool {
    let area = |own: &[Loop]| edges(own).map(|(a, b)| turn(own[0][0], a, b)).sum::<f64>();
    let (most, least) = loops
        .chunks(1)
        .map(area)
        .fold((0.0, 0.0), |(most, least), area| (area.max(most), area.min(least)));
    let noise: f64 = edges(loops).map(|(a, b)| a.distance(b) * a.abs().max(b.abs()).length()).sum();
    (most + least).abs() <= 8.0 * f64::EPSILON * noise
}

/// Whether two edges cross at a point that is inside both.
fn cross((a, b): Edge, (c, d): Edge) -> bool {
    let straddles = |a, b, c, d| {
        turn(a, b, c).min(turn(a, b, d)) < 0.0 && turn(a, b, c).max(turn(a, b, d)) > 0.0
    };
    straddles(a, b, c, d) && straddles(c, d, a, b)
}

/// Some pair of `edges` whose boxes meet, and for which `is_wanted` holds.
fn find_pair(mut edges: Vec<Edge>, is_wanted: impl Fn(Edge, Edge) -> bool) -> Option<[Edge; 2]> {
    edges.sort_by(|one, other| one.0.x.min(one.1.x).total_cmp(&other.0.x.min(other.1.x)));
    edges.iter().enumerate().find_map(|(rank, &(a, b))| {
        let near = edges[rank + 1..].iter().take_while(|(c, d)| c.x.min(d.x) <= a.x.max(b.x));
        let mut near =
            near.filter(|(c, d)| c.y.min(d.y) <= a.y.max(b.y) && a.y.min(b.y) <= c.y.max(d.y));
        near.find(|&&other| is_wanted((a, b), other)).map(|&other| [(a, b), other])
    })
}

/// Whether any two edges of `loops` cross, exactly. Only then may a triangulation round anything.
pub fn has_crossings(loops: &[Loop]) -> bool {
    find_pair(edges(loops).collect(), cross).is_some()
}

/// Whether `point` is a corner of the even-odd region, even if edges within `rounding` cancel: whether
/// one of its own edges runs along an even number of others.
fn is_on_rim(point: DVec2, loops: &[Loop], rounding: f64) -> bool {
    // Two edges that are within rounding where something crosses or touches them cancel from there on.
    let until_crossed = |end: DVec2| {
        let across = edges(loops).filter(|&(a, b)| turn(point, end, a) * turn(point, end, b) < 0.0);
        let share = |(a, b)| turn(a, b, point) / (turn(a, b, point) - turn(a, b, end));
        let touching =
            loops.iter().flatten().filter(|&&corner| distance(corner, point, end) <= rounding);
        let gaps = across.map(|edge| share(edge) * point.distance(end));
        let gaps =
            gaps.chain(touching.map(|corner| corner.distance(point))).filter(|&gap| gap > rounding);
        let length = point.distance(end);
        point + (end - point) * (gaps.fold(length, f64::min) / length)
    };
    let rays = |is_wanted: &dyn Fn(DVec2, DVec2) -> bool| -> Vec<DVec2> {
        let ends = edges(loops).filter(|&(a, b)| is_wanted(a, b)).flat_map(|(a, b)| [a, b]);
        ends.filter(|end| end.distance(point) > rounding).map(until_crossed).collect()
    };
    let own = rays(&|a, b| a == point || b == point);
    let all = rays(&|a, b| distance(point, a, b) <= rounding);
    let same =
        |one, other| distance(one, point, other).min(distance(other, point, one)) <= rounding;
    let is_odd =
        |ray, rays: &[DVec2]| rays.iter().filter(|&&other| same(ray, other)).count() % 2 == 1;
    // In a thicker bundle, rounding decides which edges cancel and so which corners are left.
    all.len() <= own.len() + 2 && own.iter().any(|&ray| is_odd(ray, &own) && is_odd(ray, &all))
}

/// Triangles in a plane, with the loops that they should fill.
pub struct Flat<'a> {
    pub loops: &'a [Loop],
    pub done: &'a Done,
    /// The corners of its triangles, in the plane.
    pub triangles: Vec<[DVec2; 3]>,
    /// How far rounding may have moved a point.
    pub rounding: f64,
}

impl Flat<'_> {
    /// Checks that the triangles all turn one way, exactly, and returns which.
    pub fn winding(&self) -> f64 {
        let way = self.triangles.first().map_or(0.0, |&[a, b, c]| turn(a, b, c).signum());
        for &[a, b, c] in &self.triangles {
            assert!(turn(a, b, c) * way > 0.0, "flat or turned over: {a} {b} {c}");
        }
        way
    }

    /// Each directed edge, with the corner opposite.
    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> {
        self.triangles.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)])
    }

    /// Each inner edge, with the corners opposite on both sides.
    fn quads(&self) -> Vec<[DVec2; 4]> {
        let sides = || self.done.edges().zip(self.sides());
        let apexes: HashMap<_, _> = sides().map(|(ends, (_, _, apex))| (ends, apex)).collect();
        sides()
            .filter_map(|([from, to], (a, b, c))| Some([a, b, c, *apexes.get(&[to, from])?]))
            .collect()
    }

    /// The edges that have a triangle on only one side. Checks that none has two on one side, but for
    /// triangles that are less than `thickness` thick.
    fn rim(&self, thickness: f64) -> Vec<Edge> {
        let (mut walked, mut covered) = (HashSet::new(), HashSet::new());
        for (a, b, c) in self.sides() {
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let is_thin = turn(a, b, c).abs() < thickness * longest;
            walked.insert([key(a), key(b)]);
            assert!(
                is_thin || covered.insert([key(a), key(b)]),
                "two triangles on one side of {a} {b}"
            );
        }
        let sides = self.sides().map(|(a, b, _)| (a, b));
        sides.filter(|&(a, b)| !walked.contains(&[key(b), key(a)])).collect()
    }

    /// Checks, exactly, that no vertex is inside an edge with only one triangle, and no two such cross.
    pub fn has_no_t_junction(&self) {
        let touches = |(a, b): Edge, (c, d): Edge| is_within(c, a, b) || is_within(d, a, b);
        let clash = find_pair(self.rim(0.0), |one, other| {
            touches(one, other) || touches(other, one) || cross(one, other)
        });
        assert!(clash.is_none(), "T-junction or crossing of {clash:?}");
    }

    /// Checks that the edges with only one triangle are at most `length` long in all, to rounding. A
    /// T-junction would add an edge twice over. They may be shorter, as a gap or spike of no width may close.
    ///
    /// This is for refined triangles, whose new points may be rounded across a gap of no width.
    pub fn has_no_crack(&self, length: f64) {
        let (rim, own) = (self.rim(self.rounding).len() as f64, self.rim_length());
        assert!(
            own - length <= self.rounding * rim + 1e-12 * length,
            "a crack: the rim is {own} long, not {length}"
        );
    }

    pub fn rim_length(&self) -> f64 {
        self.rim(self.rounding).iter().map(|&(a, b)| a.distance(b)).sum()
    }

    /// Checks, exactly, that the rim is what is left of `loops` when overlapping edges cancel in pairs,
    /// as it must be under the even-odd rule, and that every corner of `loops` on it is a vertex.
    ///
    /// Edges cancel if and only if an even number end at each point along each line through it.
    pub fn is_bounded_by(&self, loops: &[Loop]) {
        let (rim, mut unpaired) = (self.rim(0.0), HashMap::<_, (DVec2, Vec<DVec2>)>::new());
        let all = edges(loops).chain(rim.iter().copied()).filter(|(a, b)| a != b);
        for (point, toward) in all.flat_map(|(a, b)| [(a, b), (b, a)]) {
            let (_, others) = unpaired.entry(key(point)).or_insert((point, Vec::new()));
            match others.iter().position(|&other| turn(point, toward, other) == 0.0) {
                Some(partner) => _ = others.swap_remove(partner),
                None => others.push(toward),
            }
        }
        let stray = unpaired.values().find(|(_, others)| !others.is_empty());
        assert!(stray.is_none(), "the rim leaves the loops at {stray:?}");
        let corners = loops.iter().flatten().map(|&corner| (corner, corner));
        let skipped = find_pair(corners.chain(rim).collect(), |(a, b), (c, d)| {
            a == b && is_within(a, c, d) || c == d && is_within(c, a, b)
        });
        assert!(skipped.is_none(), "a corner on the rim is not used: {skipped:?}");
    }

    /// Checks, exactly, that no triangle's circle holds the apex of a neighbour.
    pub fn is_delaunay(&self) {
        let way = self.winding();
        for [a, b, c, d] in self.quads() {
            assert!(
                robust::incircle(coord(a), coord(b), coord(c), coord(d)) * way <= 0.0,
                "{a} {b} {c} encircle {d}"
            );
        }
    }

    /// Checks that the angles that face each edge add up to no more than π, or that its quad is no
    /// thicker than rounding.
    pub fn is_delaunay_to_rounding(&self) {
        for [a, b, c, d] in self.quads() {
            let shortest = [c - a, c - b, d - a, d - b]
                .map(DVec2::length)
                .into_iter()
                .fold(f64::MAX, f64::min);
            let sum = (a - c).angle_to(b - c).abs() + (a - d).angle_to(b - d).abs();
            let is_sliver = distance(c, a, b).max(distance(d, a, b)).min(shortest) <= self.rounding;
            assert!(
                is_sliver || sum <= std::f64::consts::PI + 1e-7 + self.rounding / shortest,
                "{a} {b} {c} encircle {d}"
            );
        }
    }

    pub fn has_area(&self, expected: f64) {
        let area: f64 = self.triangles.iter().map(|&[a, b, c]| turn(a, b, c).abs() / 2.0).sum();
        let perimeter: f64 = edges(self.loops).map(|(a, b)| a.distance(b)).sum();
        assert!(
            (area - expected).abs() <= 1e-12 * expected + self.rounding * perimeter,
            "area {area}, not {expected}"
        );
    }

    /// Checks that some points, of the triangles and of the whole box, are covered once or not at all.
    pub fn covers_once(&self, rule: FillRule) {
        let (low, high) = self
            .loops
            .iter()
            .flatten()
            .fold((DVec2::MAX, DVec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let scattered = (1..=12).map(|k| {
            low + (high - low) * (DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(k)).fract()
        });
        let centres = self
            .triangles
            .iter()
            .step_by(self.triangles.len() / 12 + 1)
            .filter(|&&[a, b, c]| {
                turn(a, b, c).abs() > 10.0 * self.rounding * (a.distance(b) + a.distance(c))
            })
            .map(|&[a, b, c]| a + (b - a) * 0.31 + (c - a) * 0.37);
        for point in scattered.chain(centres) {
            if edges(self.loops).any(|(a, b)| distance(point, a, b) <= self.rounding) {
                continue;
            }
            let crossing = |(a, b): (DVec2, DVec2)| match (a.y <= point.y, b.y <= point.y) {
                (true, false) => i32::from(turn(a, b, point) > 0.0),
                (false, true) => -i32::from(turn(a, b, point) < 0.0),
                _ => 0,
            };
            let cover: i32 = self
                .triangles
                .iter()
                .map(|&[a, b, c]| (crossing((a, b)) + crossing((b, c)) + crossing((c, a))).abs())
                .sum();
            assert_eq!(
                cover,
                i32::from(is_inside(edges(self.loops).map(crossing).sum(), rule)),
                "cover of {point}"
            );
        }
    }

    /// Checks that each corner on the rim of the even-odd region is a vertex, or within rounding of one.
    /// This allows for what crossings may round away; without them, [`Self::is_bounded_by`] is exact.
    pub fn uses_the_rim(&self) {
        let used: HashSet<_> = self.triangles.iter().flatten().map(|&point| key(point)).collect();
        let mut by_x: Vec<DVec2> = self.triangles.iter().flatten().copied().collect();
        by_x.sort_by(|one, other| one.x.total_cmp(&other.x));
        for &point in self.loops.iter().flatten().filter(|&&point| !used.contains(&key(point))) {
            let from = by_x.partition_point(|other| other.x < point.x - self.rounding);
            let mut near =
                by_x[from..].iter().take_while(|other| other.x <= point.x + self.rounding);
            assert!(
                near.any(|other| other.distance(point) <= self.rounding)
                    || !is_on_rim(point, self.loops, self.rounding),
                "{point} is not used"
            );
        }
    }
}

/// Checks that of the `given` points at one place, only the first is used.
pub fn uses_the_lowest_indices(done: &Done, given: &[DVec3]) {
    let place = |point: DVec3| (point + DVec3::ZERO).to_array().map(f64::to_bits);
    let firsts: HashMap<_, _> =
        given.iter().enumerate().rev().map(|(index, &point)| (place(point), index)).collect();
    for index in done
        .triangles
        .iter()
        .flatten()
        .map(|&index| index as usize)
        .filter(|&index| index < given.len())
    {
        assert_eq!(index, firsts[&place(given[index])]);
    }
}

/// Checks that each edge is walked as often one way as the other, going by position.
pub fn is_closed(done: &Done) {
    let mut walks = HashMap::new();
    for ends in done.edges() {
        let [a, b] =
            ends.map(|end| (done.points[end as usize] + DVec3::ZERO).to_array().map(f64::to_bits));
        *walks.entry([a.min(b), a.max(b)]).or_insert(0) += if a < b { 1 } else { -1 };
    }
    let open = walks.iter().find(|&(_, &balance)| balance != 0);
    assert!(
        open.is_none(),
        "open edge {:?}",
        open.map(|(ends, _)| ends.map(|end| end.map(f64::from_bits)))
    );
}
