//! Inputs, named and random.

use rand::Rng;
use trireme::geometry::DVec2;
use trireme::meshing::Options;
use trireme::triangulate::FillRule;

use super::check::Case;

pub const ANGLES: [f64; 4] = [0.0, 20.0, 28.0, 33.0];

/// Each angle, with and without an area limit of `max_area` and a kept boundary.
pub fn modes(max_area: f64) -> impl Iterator<Item = Options> {
    (0..16).map(move |mode| Options {
        min_angle: ANGLES[mode % 4],
        max_area: if mode & 4 == 0 { f64::INFINITY } else { max_area },
        keep_boundary: mode & 8 != 0,
        triangle_limit: 5_000_000,
        ..Options::default()
    })
}

impl Case {
    /// Appends `points` at height 0, and returns their indices.
    pub fn add_points<P: Into<DVec2>>(&mut self, points: impl IntoIterator<Item = P>) -> Vec<u32> {
        let first = self.points.len() as u32;
        self.points.extend(points.into_iter().map(|point| point.into().extend(0.0)));
        (first..self.points.len() as u32).collect()
    }

    pub fn with_points<P: Into<DVec2>>(mut self, points: impl IntoIterator<Item = P>) -> Self {
        self.add_points(points);
        self
    }

    pub fn with_loop<P: Into<DVec2>>(mut self, points: impl IntoIterator<Item = P>) -> Self {
        let corners = self.add_points(points);
        self.loops.get_or_insert_default().push(corners);
        self
    }

    pub fn with_line<P: Into<DVec2>>(mut self, points: impl IntoIterator<Item = P>) -> Self {
        let places = self.add_points(points);
        self.lines.push(places);
        self
    }

    pub fn with(&self, options: Options) -> Self {
        Self { options, ..self.clone() }
    }

    /// Turned by `angle` about the origin, and then moved by `offset`.
    pub fn posed(mut self, angle: f64, offset: DVec2) -> Self {
        for point in &mut self.points {
            *point = (DVec2::from_angle(angle).rotate(point.truncate()) + offset).extend(point.z);
        }
        self
    }
}

pub fn square(size: f64) -> [[f64; 2]; 4] {
    [[0.0, 0.0], [size, 0.0], [size, size], [0.0, size]]
}

/// Where a survey in metres might be.
pub const MAP_OFFSET: DVec2 = DVec2::new(512_345.678, 5_412_345.678);

fn pick<T: Copy>(random: &mut impl Rng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// A point of a small grid, or an earlier one, or one within rounding of those or of a line through two.
fn awkward_point(random: &mut impl Rng, case: &Case, size: i32) -> DVec2 {
    let [x, y] = [(); 2].map(|()| f64::from(random.random_range(-size..=size)));
    if case.points.is_empty() {
        return DVec2::new(x, y);
    }
    let [one, other] = [(); 2].map(|()| pick(random, &case.points).truncate());
    match random.random_range(0..16) {
        0..10 => DVec2::new(x, y),
        10..13 => one,
        13..15 => one.lerp(other, pick(random, &[0.5, 0.3, 0.9])),
        _ => one + DVec2::new(x, y) * pick(random, &[1e-16, 1e-15, 1e-13]),
    }
}

/// Up to `parts` loops, lines and sets of points that cross, touch and overlap, in any pose and mode.
pub fn awkward(random: &mut impl Rng, parts: usize) -> Case {
    use FillRule::{AtLeastTwo, EvenOdd, Negative, NonZero, Positive};
    let (size, has_loops) = (pick(random, &[1, 2, 4, 20]), random.random_bool(0.7));
    let max_area = f64::from(size * size) * random.random_range(0.02..0.5);
    let mode = modes(max_area).nth(random.random_range(0..16)).unwrap();
    let fill_rule =
        pick(random, &[EvenOdd, EvenOdd, NonZero, NonZero, Positive, Negative, AtLeastTwo]);
    let options = Options { fill_rule, triangle_limit: 100_000, ..mode };
    let (angle, offset) = (pick(random, &[0.0, 0.0, 0.3]), pick(random, &[0.0, 0.0, 0.1, 1.0]));
    let mut case = Case { options, ..Case::default() };
    for _ in 0..parts {
        let mut indices = Vec::new();
        for _ in 0..random.random_range(0..8) {
            indices.push(case.points.len() as u32);
            let point = awkward_point(random, &case, size);
            case.points.push(point.extend(random.random_range(-1.0..1.0)));
        }
        match random.random_range(0..5) {
            0 | 1 if has_loops => case.loops.get_or_insert_default().push(indices),
            0..4 => case.lines.push(indices),
            _ => {}
        }
    }
    case.posed(angle, if offset == 1.0 { MAP_OFFSET } else { DVec2::splat(offset) })
}

/// Checks an [`awkward`] case. Edges that nearly touch can need any number of triangles, so it may
/// be refused for that if it asks for an angle. Returns whether it was meshed.
pub fn check_awkward(case: &Case) -> Result<bool, String> {
    use trireme::{meshing, triangulate};
    match case.mesh() {
        Ok(mesh) => super::check::check(case, &mesh).map(|()| true),
        Err(meshing::Error::Triangulation(triangulate::Error::TriangleLimit { .. }))
            if case.options.min_angle > 0.0 =>
        {
            Ok(false)
        }
        Err(error) => Err(error.to_string()),
    }
}
