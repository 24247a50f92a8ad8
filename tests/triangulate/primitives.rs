//! A primitive gives back the points that it was given, however it stores them.

use bytemuck::cast_slice;
use trireme::geometry::DVec3;
use trireme::primitive::Primitive;
use trireme::threads::Threads;
use trireme::triangulate::{
    Error, Format, Method, Options, Points, Polygons, Triangulation, Triangulator,
};

use super::shapes::{Done, radial};

/// A star whose coordinates are floats, with `last_z` at its last corner and 0 at the others.
fn star(count: usize, last_z: f64) -> Vec<DVec3> {
    let corners = radial(count, |rank| [900.0, 1000.0][rank % 2]);
    let mut points: Vec<_> = corners.iter().map(|at| at.as_vec2().as_dvec2().extend(0.0)).collect();
    points[count - 1].z = last_z;
    points
}

/// A primitive of one loop, made from `points` in `format`.
fn primitive(points: &[DVec3], format: Format, threads: usize) -> Result<Primitive, Error> {
    let floats: Vec<_> = points.iter().map(|point| point.as_vec3()).collect();
    let (bytes, stride): (&[u8], _) = match format {
        Format::Float2 | Format::Float3 => (cast_slice(&floats), 12),
        _ => (cast_slice(points), 24),
    };
    let (mut primitive, sizes) = (Primitive::default(), [points.len() as u32]);
    let points = Points::strided(bytes, format, stride, points.len()).unwrap();
    let polygons = Polygons::new(None, &sizes, None).unwrap();
    primitive.assign(points, polygons, Threads::at_most(threads)).map(|()| primitive)
}

fn bits(points: &[DVec3]) -> &[u64] {
    cast_slice(points)
}

#[test]
fn positions_come_back_bit_for_bit() {
    for (count, threads) in [(10, 1), (384, 1), (385, 1), (1001, 1), (140_001, 2)] {
        for last_z in [0.0, -0.0, 0.25] {
            let points = star(count, last_z);
            for format in [Format::Float3, Format::Double3] {
                let mut primitive = primitive(&points, format, threads).unwrap();
                assert!(primitive.points().iter().eq(points.iter().copied()));
                assert!(bits(primitive.positions().unwrap()) == bits(&points), "{count} {last_z}");
            }
            for format in [Format::Float2, Format::Double2] {
                let mut primitive = primitive(&points, format, threads).unwrap();
                assert!(bits(primitive.positions().unwrap()) == bits(&star(count, 0.0)));
            }
        }
    }
}

#[test]
fn a_last_point_that_is_not_finite_is_refused() {
    for (count, threads) in [(10, 1), (1001, 1), (140_001, 2)] {
        for format in [Format::Float3, Format::Double3] {
            let error = primitive(&star(count, f64::NAN), format, threads).unwrap_err();
            assert!(error.to_string().contains("finite"), "{error}");
        }
    }
}

#[test]
fn reading_positions_first_changes_no_result() {
    let points = star(1000, 0.0);
    let area: f64 = (0..1000).map(|k| points[k].cross(points[(k + 1) % 1000]).z / 2.0).sum();
    let refined =
        Options { method: Method::MaxEdgeLength, max_edge_length: 80.0, ..Options::DEFAULT };
    for options in [Options::DEFAULT, refined] {
        let [unread, read] = [false, true].map(|reads_first| {
            let mut primitive = primitive(&points, Format::Float3, 1).unwrap();
            if reads_first {
                primitive.positions().unwrap();
            }
            let (triangulator, scratch) =
                (&mut Triangulator::default(), &mut Triangulation::default());
            primitive.triangulate(&options, triangulator, scratch).unwrap();
            Done {
                points: primitive.positions().unwrap().to_vec(),
                triangles: primitive.indices().unwrap().as_chunks().0.to_vec(),
                sources: primitive.sources().unwrap().to_vec(),
            }
        });
        assert!(unread == read && unread.points.starts_with(&points));
        assert!((unread.area() / area - 1.0).abs() < 1e-12);
    }
}
