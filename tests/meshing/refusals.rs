//! Bad input gets the error that names its cause.

use trireme::geometry::DVec3;
use trireme::meshing::{Breaklines, Error, Options, mesh};
use trireme::triangulate::{self, Polygons};

use super::cases::square;
use super::check::Case;

fn refusal(spoil: impl FnOnce(&mut Case)) -> Error {
    let mut case = Case::default().with_loop(square(1.0)).with_points([[0.5, 0.5]]);
    spoil(&mut case);
    case.mesh().unwrap_err()
}

#[test]
fn bad_numbers_are_refused() {
    assert_eq!(refusal(|case| case.points[4].z = f64::INFINITY), Error::NotFinite { point: 4 });
    assert_eq!(refusal(|case| case.points[2].x = f64::NAN), Error::NotFinite { point: 2 });
    assert_eq!(
        refusal(|case| case.lines = vec![vec![0, 1], vec![5]]),
        Error::LineIndexOutOfRange { line: 1, index: 5, points: 5 }
    );
    assert_eq!(
        refusal(|case| case.loops = Some(vec![vec![0, 1, 7]])),
        triangulate::Error::IndexOutOfRange { polygon: 0, index: 7, vertices: 5 }.into()
    );
    for angle in [-1.0, 33.001, f64::NAN] {
        assert_eq!(refusal(|case| case.options.min_angle = angle), Error::BadAngle);
    }
    for area in [-1.0, 0.0, f64::NAN] {
        assert_eq!(refusal(|case| case.options.max_area = area), Error::BadArea);
    }
    let bad_normal = triangulate::Error::BadNormal.into();
    assert_eq!(refusal(|case| case.options.normal = DVec3::NAN), bad_normal);
}

#[test]
fn two_polygons_are_refused() {
    let (points, region) = ([[0.0; 2]; 6], Polygons::new(None, &[3, 3], None).ok());
    let result = mesh(
        Into::into(&points[..] as &[[f64; 2]]),
        region,
        Breaklines::default(),
        &Options::default(),
    );
    assert_eq!(result.unwrap_err(), Error::TooManyPolygons { count: 2 });
}

#[test]
fn the_triangle_limit_holds() {
    let past = |limit| Error::from(triangulate::Error::TriangleLimit { limit });
    assert_eq!(refusal(|case| case.options.max_area = 1e-9), past(200_000_000));
    assert_eq!(refusal(|case| case.options.triangle_limit = 3), past(3));
    assert_eq!(refusal(|case| (case.loops, case.options.triangle_limit) = (None, 3)), past(3));
    let nearly_touching = |case: &mut Case| {
        *case = case.clone().with_line([[0.1, 1e-7], [0.9, 1e-7]]);
        (case.options.min_angle, case.options.triangle_limit) = (20.0, 10_000);
    };
    assert_eq!(refusal(nearly_touching), past(10_000));
}
