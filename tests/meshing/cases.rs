//! Inputs, named and random.

use trireme::geometry::{DVec2, DVec3};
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

/// The choices that make one point of an [`awkward`] case.
pub type PointChoices = [u8; 7];

fn pick<T: Copy>(choice: u8, choices: &[T]) -> T {
    choices[usize::from(choice) % choices.len()]
}

/// A point of a small grid, or an earlier one, or one within rounding of those or of a line through two.
fn awkward_point([kind, x, y, one, other, step, z]: PointChoices, case: &Case, size: u8) -> DVec3 {
    let node = DVec2::from([x, y].map(|at| f64::from(at % (2 * size + 1)) - f64::from(size)));
    let z = f64::from(z) / 128.0 - 1.0;
    let Some(last) = case.points.last().map(|last| last.truncate()) else { return node.extend(z) };
    let [one, other] = [one, other].map(|choice| pick(choice, &case.points).truncate());
    let point = match kind % 20 {
        0..9 => node,
        9..12 => one,
        12..14 => one.lerp(other, pick(step, &[0.5, 0.3, 0.9])),
        14..16 => one + node * pick(step, &[1e-16, 1e-15, 1e-13]),
        // Several of these make a row that is straight to within rounding.
        _ => last + DVec2::splat(f64::from(size) * pick(step, &[1e-13, 1e-13, -1e-13, 1e-15])),
    };
    point.extend(z)
}

/// Loops, lines and sets of points that cross, touch and overlap, in any pose and mode.
///
/// Any bytes give a case. Each of `parts` is the choice of its kind, and those of its points.
pub fn awkward(choices: [u8; 7], parts: &[(u8, Vec<PointChoices>)]) -> Case {
    use FillRule::{AtLeastTwo, EvenOdd, Negative, NonZero, Positive};
    let [size, loops, area, mode, rule, angle, offset] = choices;
    let size: u8 = pick(size, &[1, 2, 4, 20]);
    let max_area = f64::from(size).powi(2) * (0.02 + f64::from(area) / 512.0);
    let mode = modes(max_area).nth(usize::from(mode % 16)).unwrap();
    let fill_rule =
        pick(rule, &[EvenOdd, EvenOdd, NonZero, NonZero, Positive, Negative, AtLeastTwo]);
    let options = Options { fill_rule, triangle_limit: 100_000, ..mode };
    let mut case = Case { options, ..Case::default() };
    for (kind, points) in parts {
        let mut indices = Vec::new();
        for &choices in points {
            indices.push(case.points.len() as u32);
            case.points.push(awkward_point(choices, &case, size));
        }
        match kind % 5 {
            0 | 1 if loops % 4 != 0 => case.loops.get_or_insert_default().push(indices),
            0..4 => case.lines.push(indices),
            _ => {}
        }
    }
    let offsets = [DVec2::ZERO, DVec2::ZERO, DVec2::splat(0.1), MAP_OFFSET];
    case.posed(pick(angle, &[0.0, 0.3]), pick(offset, &offsets))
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
