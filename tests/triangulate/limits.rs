//! Requests that are refused.

use trireme::geometry::DVec3;
use trireme::triangulate::{Error, Method, Options, Swapping};

use super::shapes::{Mesh, corners, cube, rectangle};

#[test]
fn bad_points_are_blamed_on_their_polygon() {
    let mut mesh = cube();
    mesh.points.push(DVec3::NAN);
    assert_eq!(mesh.try_triangulate(&Options::DEFAULT), Err(Error::VertexNotFinite { vertex: 8 }));
    mesh.points[7].y = f64::NEG_INFINITY;
    assert_eq!(
        mesh.try_triangulate(&Options::DEFAULT),
        Err(Error::PolygonNotFinite { polygon: 1, vertex: 7 })
    );
    mesh.polygons[4][0][2] = 9;
    assert_eq!(
        mesh.try_triangulate(&Options::DEFAULT),
        Err(Error::IndexOutOfRange { polygon: 4, index: 9, vertices: 9 })
    );
}

#[test]
fn requests_past_the_triangle_limit_are_refused() {
    let mut many = Mesh::default();
    (0..1000).for_each(|z| {
        many.add([rectangle(0.0, 0.0, 1.0, 1.0).into_iter().map(|p| p.extend(z.into()))])
    });
    let by_length =
        Options { method: Method::MaxEdgeLength, max_edge_length: 1e-3, ..Options::DEFAULT };
    let requests = [
        (&many, by_length),
        (&cube(), Options { max_edge_length: 1e-5, ..by_length }),
        (&cube(), Options { max_edge_length: 1e-300, ..by_length }),
        (
            &cube(),
            Options { method: Method::Simple, pre_split: true, max_edge_length: 1e-8, ..by_length },
        ),
        (&cube(), Options { method: Method::TriangleCount, triangle_count: u32::MAX, ..by_length }),
        (&cube(), Options { triangle_limit: 11, ..Options::DEFAULT }),
        (&cube(), Options { triangle_limit: 2000, max_edge_length: 0.1, ..by_length }),
    ];
    for (mesh, options) in requests {
        assert_eq!(
            mesh.try_triangulate(&options),
            Err(Error::TriangleLimit { limit: options.triangle_limit })
        );
    }
    assert_eq!(
        cube().triangulate(&Options { triangle_limit: 12, ..Options::DEFAULT }).triangles.len(),
        12
    );
}

#[test]
fn a_thin_polygon_in_a_large_box_is_not_refused() {
    let strip = Mesh::flat(&[corners(&[[0.0, 0.0], [0.1, 0.0], [100.1, 100.0], [100.0, 100.0]])]);
    let options = Options {
        method: Method::MaxEdgeLength,
        max_edge_length: 1.0,
        swapping: Swapping::New,
        triangle_limit: 1000,
        ..Options::DEFAULT
    };
    assert!(strip.triangulate(&options).longest_edge() <= 1.0);
}

#[test]
fn a_count_that_only_slivers_could_reach_is_refused_before_the_triangle_limit() {
    let steps = [[5, 4, 1], [5, 0, 0], [4, 1, 2], [0, 3, 2], [3, 2, 2], [1, 4, 0], [4, 0, 0]];
    let point =
        |step: [u8; 3]| DVec3::from(step.map(f64::from)) * f64::EPSILON + DVec3::ONE.with_z(0.0);
    let polygons = vec![vec![vec![0, 1, 2]], vec![vec![3, 4, 5, 6, 2]]];
    let mesh = Mesh { points: steps.map(point).to_vec(), polygons };
    let options = Options {
        triangle_count: 108,
        triangle_limit: 100_000,
        swapping: Swapping::All,
        ..Options::DEFAULT
    };
    assert_eq!(mesh.try_triangulate(&options), Err(Error::LengthTooSmall));
}

#[test]
fn a_limit_below_the_spacing_of_the_coordinates_is_refused() {
    let speck = Mesh::flat(&[rectangle(1e15, 1e15, 1e15 + 1.0, 1e15 + 1.0)]);
    let by_length =
        Options { method: Method::MaxEdgeLength, max_edge_length: 0.05, ..Options::DEFAULT };
    for options in [
        by_length,
        Options { swapping: Swapping::All, ..by_length },
        Options { method: Method::Simple, pre_split: true, ..by_length },
    ] {
        assert_eq!(speck.try_triangulate(&options), Err(Error::LengthTooSmall));
    }
}

#[test]
fn a_polygon_that_is_lost_beside_the_others_is_refused() {
    let mut mesh = Mesh::flat(&[rectangle(0.0, 0.0, 1e300, 1e300)]);
    mesh.add([rectangle(0.0, 0.0, 1.0, 1.0).into_iter().map(|point| point.extend(0.0))]);
    assert_eq!(mesh.try_triangulate(&Options::DEFAULT), Err(Error::Unresolved { polygon: 1 }));
}

#[test]
fn a_count_needs_an_area() {
    let line = Mesh::flat(&[corners(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])]);
    let options = Options { method: Method::TriangleCount, triangle_count: 1, ..Options::DEFAULT };
    assert_eq!(line.try_triangulate(&options), Err(Error::NoArea));
    assert!(line.triangulate(&Options { triangle_count: 0, ..options }).triangles.is_empty());
}
