//! The polygons that are timed: generated from a seed, or read from the public corpus.

use std::f64::consts::TAU;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

pub type Point = [f64; 2];
pub type Loop = Vec<Point>;
pub type Polygon = Vec<Loop>;

fn random() -> Pcg64 {
    Pcg64::seed_from_u64(std::env::var("SEED").map_or(1, |seed| seed.parse().expect("a number")))
}

fn mapped(polygons: &[Polygon], map: impl Fn(Point) -> Point + Copy) -> Vec<Polygon> {
    let of_loop = |corners: &Loop| corners.iter().copied().map(map).collect();
    polygons.iter().map(|loops| loops.iter().map(of_loop).collect()).collect()
}

/// The four quarter turns and their mirror images, all of which are exact.
pub const SYMMETRIES: usize = 8;

/// All `batches` under the first of the [`SYMMETRIES`], then all under the second, and so on.
pub fn symmetries(batches: &[Vec<Polygon>]) -> Vec<Vec<Polygon>> {
    let images = |bits: usize| {
        let signed = move |value: f64, bit: usize| if bits & bit == 0 { value } else { -value };
        let image = move |[x, y]: Point| {
            if bits & 4 == 0 { [signed(x, 1), signed(y, 2)] } else { [signed(y, 1), signed(x, 2)] }
        };
        batches.iter().map(move |polygons| mapped(polygons, image))
    };
    (0..SYMMETRIES).flat_map(images).collect()
}

/// `polygons` scaled by a power of two, which is exact, so that their loops have an area near 1.
pub fn of_unit_area(polygons: &[Polygon]) -> Vec<Polygon> {
    let fan = |corners: &Loop| -> f64 {
        corners.windows(2).map(|side| super::area(&[corners[0], side[0], side[1]]).abs()).sum()
    };
    let total: f64 = polygons.iter().flatten().map(fan).sum();
    let scale = (-total.log2() / 2.0).round().exp2();
    mapped(polygons, |point| point.map(|value| value * scale))
}

fn radial(count: usize, [x, y]: Point, mut radius: impl FnMut(f64) -> f64) -> Loop {
    let angles = (0..count).map(|k| TAU * k as f64 / count as f64);
    angles
        .map(|angle| (angle, radius(angle)))
        .map(|(angle, r)| [x + r * angle.cos(), y + r * angle.sin()])
        .collect()
}

fn turned(corners: Loop, angle: f64, [x, y]: Point) -> Loop {
    let (sin, cos) = angle.sin_cos();
    corners.into_iter().map(|[u, v]| [x + cos * u - sin * v, y + sin * u + cos * v]).collect()
}

/// Buildings of 4 to 20 corners: two in three have square corners, at any angle; the rest are irregular.
pub fn footprints(count: usize) -> Vec<Polygon> {
    let random = &mut random();
    let footprint = |_| {
        let place = [random.random_range(0.0..1e4), random.random_range(0.0..1e4)];
        if random.random_bool(1.0 / 3.0) {
            return vec![radial(random.random_range(4..=20), place, |_| {
                random.random_range(6.0..15.0)
            })];
        }
        // A front and a back, each a row of bays of different depths.
        let (bays, width) = (random.random_range(2..=10usize), random.random_range(10.0..40.0));
        let front_bays = random.random_range(1..bays);
        let mut corners = Vec::new();
        for (bays, way) in [(front_bays, 1.0), (bays - front_bays, -1.0)] {
            for bay in 0..bays {
                let depth = -way * random.random_range(3.0..12.0);
                corners.extend(
                    [bay, bay + 1]
                        .map(|end| [way * width * (end as f64 / bays as f64 - 0.5), depth]),
                );
            }
        }
        vec![turned(corners, random.random_range(0.0..TAU), place)]
    };
    (0..count).map(footprint).collect()
}

pub fn plate(holes: usize) -> Vec<Polygon> {
    let (random, side) = (&mut random(), holes.isqrt());
    let size = side as f64;
    let mut loops = vec![vec![[0.0, 0.0], [size, 0.0], [size, size], [0.0, size]]];
    for hole in 0..side * side {
        let centre =
            [hole / side, hole % side].map(|cell| cell as f64 + random.random_range(0.4..0.6));
        let radius = random.random_range(0.15..0.35);
        loops.push(radial(12, centre, |_| radius).into_iter().rev().collect());
    }
    vec![loops]
}

pub fn star(count: usize) -> Vec<Polygon> {
    let random = &mut random();
    vec![vec![radial(count, [0.0; 2], |_| random.random_range(0.5..1.0))]]
}

pub fn circle(count: usize) -> Vec<Polygon> {
    vec![vec![radial(count, [0.0; 2], |_| 1.0)]]
}

pub fn spiral(count: usize) -> Vec<Polygon> {
    let (half, turns) = (count / 2, (count as f64).sqrt() / 6.0);
    let point = |k: usize, offset: f64| {
        let turn = turns * k as f64 / half as f64;
        [(TAU * turn).cos(), (TAU * turn).sin()].map(|part| part * (1.0 + turn + offset))
    };
    vec![vec![
        (0..half).map(|k| point(k, 0.5)).chain((0..half).rev().map(|k| point(k, 0.0))).collect(),
    ]]
}

/// A comb of random teeth, turned by `angle` from pointing up.
pub fn comb(count: usize, angle: f64) -> Vec<Polygon> {
    let (random, teeth) = (&mut random(), count / 4);
    let mut corners = vec![[0.0, -1.0], [teeth as f64, -1.0]];
    for right in (1..=teeth).rev().map(|tooth| tooth as f64) {
        let height = random.random_range(5.0..10.0);
        corners.extend([
            [right, height],
            [right - 0.5, height],
            [right - 0.5, 0.0],
            [right - 1.0, 0.0],
        ]);
    }
    vec![vec![turned(corners, angle, [0.0; 2])]]
}

/// A flower with a round hole: smooth curves, sampled densely.
pub fn flower(count: usize) -> Vec<Polygon> {
    let outer = radial(count * 3 / 4, [0.0; 2], |angle| 1.0 + 0.3 * (7.0 * angle).sin());
    vec![vec![outer, radial(count / 4, [0.1, 0.0], |_| 0.3).into_iter().rev().collect()]]
}

/// A turned square with its sides cut into many pieces, which plain flipping takes quadratic time on.
pub fn dense_square(count: usize) -> Vec<Polygon> {
    let side = count / 4;
    let corners = (0..4).flat_map(|turn| {
        turned(
            (0..side).map(|k| [2.0 * k as f64 / side as f64 - 1.0, -1.0]).collect(),
            f64::from(turn) * TAU / 4.0 + 0.5,
            [0.0; 2],
        )
    });
    vec![vec![corners.collect()]]
}

/// A long bar with a row of square holes.
pub fn row_of_holes(holes: usize) -> Vec<Polygon> {
    let square =
        |x: f64| vec![[x + 0.25, 0.25], [x + 0.25, 0.75], [x + 0.75, 0.75], [x + 0.75, 0.25]];
    let bar = vec![[0.0, 0.0], [holes as f64, 0.0], [holes as f64, 1.0], [0.0, 1.0]];
    vec![std::iter::once(bar).chain((0..holes).map(|hole| square(hole as f64))).collect()]
}

/// A triangle whose slanted base is drawn back and forth, so that its edges overlap but for rounding.
pub fn retraced_line(count: usize) -> Vec<Polygon> {
    let random = &mut random();
    let base = (1..count).map(|_| [random.random_range(0.0..100.0), 0.0]);
    vec![vec![turned(std::iter::once([30.0, 60.0]).chain(base).collect(), 0.3, [0.0; 2])]]
}

/// Turned rectangles inside one another, that all stand on one line.
pub fn nested_boxes(count: usize) -> Vec<Polygon> {
    let corners = |size: f64| vec![[-size, 0.0], [size, 0.0], [size, size], [-size, size]];
    vec![(1..=count).map(|size| turned(corners(size as f64), 0.3, [0.0; 2])).collect()]
}

/// Thin bow ties whose edges all cross at the origin, but for rounding.
pub fn starburst(count: usize) -> Vec<Polygon> {
    let bow_tie = |rank: usize| {
        let [t, u] = [0.0, 0.5].map(|part| TAU / 2.0 * (rank as f64 + part) / count as f64);
        [t, t + TAU / 2.0, u + TAU / 2.0, u].map(|angle| [angle.cos(), angle.sin()]).to_vec()
    };
    vec![(0..count).map(bow_tie).collect()]
}

/// The quads of a bumpy grid, each as a polygon of its own.
pub fn quads(count: usize) -> Vec<Polygon> {
    let (random, side) = (&mut random(), count.isqrt());
    let nodes: Loop = (0..(side + 1) * (side + 1))
        .map(|k| [k % (side + 1), k / (side + 1)].map(|n| n as f64 + random.random_range(0.0..0.4)))
        .collect();
    let firsts = (0..side * side).map(|k| k / side * (side + 1) + k % side);
    firsts
        .map(|k| vec![[k, k + 1, k + side + 2, k + side + 1].map(|node| nodes[node]).to_vec()])
        .collect()
}

fn many(count: usize, mut make: impl FnMut(&mut Pcg64) -> Polygon) -> Vec<Polygon> {
    let random = &mut random();
    (0..count).map(|_| make(random)).collect()
}

/// Rectangles with one to five windows.
pub fn walls(count: usize) -> Vec<Polygon> {
    many(count, |random| {
        let (windows, height) = (random.random_range(1..=5), random.random_range(7.0..9.0));
        let width = 4.0 * f64::from(windows) + 1.0;
        let mut loops = vec![vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]];
        for x in (0..windows).map(|window| 4.0 * f64::from(window)) {
            let [left, right, sill, top] =
                [x + 1.0, x + 3.0, 1.0, 4.0].map(|least| least + random.random::<f64>());
            loops.push(vec![[left, sill], [left, top], [right, top], [right, sill]]);
        }
        loops
    })
}

/// Small faces with one hole each, to which the outline runs along a bridge.
pub fn keyholes(count: usize) -> Vec<Polygon> {
    many(count, |random| {
        let [outer, hole] = [(14, 10.0), (8, 3.0)].map(|(most, size)| {
            radial(random.random_range(4..=most), [0.0; 2], |_| {
                size * random.random_range(0.8..1.2)
            })
        });
        let back = [outer[0], hole[0]].into_iter().chain(hole.iter().rev().copied());
        vec![turned(
            outer.iter().copied().chain(back).collect(),
            random.random_range(0.0..TAU),
            [0.0; 2],
        )]
    })
}

/// The ends of cylinders of 5 to 64 sides.
pub fn discs(count: usize) -> Vec<Polygon> {
    many(count, |random| {
        let corners = radial(random.random_range(5..=64), [0.0; 2], |_| 10.0);
        vec![turned(corners, random.random_range(0.0..TAU), [0.0; 2])]
    })
}

/// Smooth outlines with up to two holes, as letters have.
pub fn glyphs(count: usize) -> Vec<Polygon> {
    many(count, |random| {
        let (lobes, phase) = (f64::from(random.random_range(2..=5)), random.random_range(0.0..TAU));
        let mut loops = vec![radial(random.random_range(32..=90), [0.0; 2], |angle| {
            10.0 + 2.0 * (lobes * angle + phase).sin()
        })];
        for x in [-3.0, 3.0].into_iter().take(random.random_range(0..=2)) {
            loops.push(radial(random.random_range(12..=30), [x, 0.0], |_| 2.0));
        }
        loops
    })
}

/// A file of the corpus.
pub struct Public {
    pub name: String,
    pub is_simple: bool,
    pub polygons: Vec<Polygon>,
}

/// The files that the corpus lists, but for those with no area.
pub fn public(folder: &Path) -> Vec<Public> {
    let index =
        std::fs::read_to_string(folder.join("SOURCES.md")).expect("the corpus has its index");
    let rows = index.lines().filter(|line| {
        line.starts_with("| `") && !line.contains("/` |") && !line.contains("| empty |")
    });
    let file = |row: &str| {
        let name = row.split('`').nth(1).expect("a name").to_owned();
        let text =
            std::fs::read_to_string(folder.join(format!("{name}.json"))).expect("a listed file");
        let is_simple = !row.contains("touches") && !row.contains("crosses");
        Public { name, is_simple, polygons: serde_json::from_str(&text).expect("polygons") }
    };
    rows.map(file).collect()
}

/// Rectangles of different widths that all have one side in common.
pub fn pages(count: usize) -> Vec<Polygon> {
    let page = |width| vec![vec![[0.0, 0.0], [width, 0.0], [width, 1.0], [0.0, 1.0]]];
    (0..count).map(|rank| page(1.0 + rank as f64 / count as f64)).collect()
}
