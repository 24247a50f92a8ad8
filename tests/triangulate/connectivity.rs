//! The twins and the outline of a result, against a plain search of its edges.

use trireme::triangulate::{NO_EDGE, Options, Polygons, Triangulation, Triangulator};

fn triangulate(
    points: &[[f64; 2]],
    indices: &[u32],
    sizes: &[u32],
    loops: &[u32],
) -> Triangulation {
    let polygons = Polygons::new(Some(indices), sizes, Some(loops)).unwrap();
    let mut result = Triangulation::default();
    Triangulator::default()
        .triangulate(points.into(), polygons, &Options::DEFAULT, &mut result)
        .unwrap();
    result
}

fn ends(result: &Triangulation, edge: u32) -> [u32; 2] {
    let corners = result.triangles()[edge as usize / 3];
    [corners[edge as usize % 3], corners[(edge as usize + 1) % 3]]
}

/// Checks the twins and the outline, and returns each loop's vertices from its lowest on.
fn outlines(result: &Triangulation) -> Vec<Vec<u32>> {
    let edges = 0..3 * result.triangles().len() as u32;
    let find =
        |wanted| edges.clone().filter(|&edge| ends(result, edge) == wanted).collect::<Vec<_>>();
    let twins = result.twins().unwrap();
    for edge in edges.clone() {
        let [a, b] = ends(result, edge);
        let expected = match (&find([a, b])[..], &find([b, a])[..]) {
            ([_], &[twin]) => twin,
            _ => NO_EDGE,
        };
        assert_eq!(twins[edge as usize], expected);
    }
    let outline = result.outline().unwrap();
    let mut listed = outline.edges.clone();
    listed.sort();
    assert_eq!(listed, edges.filter(|&edge| twins[edge as usize] == NO_EDGE).collect::<Vec<_>>());
    let vertices = |edges: &[u32]| {
        let mut vertices: Vec<_> = edges.iter().map(|&edge| ends(result, edge)[0]).collect();
        for (rank, &edge) in edges.iter().enumerate() {
            assert_eq!(ends(result, edge)[1], vertices[(rank + 1) % edges.len()]);
        }
        let lowest = (0..vertices.len()).min_by_key(|&rank| vertices[rank]).unwrap();
        vertices.rotate_left(lowest);
        vertices
    };
    let mut loops: Vec<_> = outline.iter().map(vertices).collect();
    loops.sort();
    loops
}

const POINTS: [[f64; 2]; 10] = [
    [0., 0.],
    [4., 0.],
    [4., 4.],
    [0., 4.],
    [1., 1.],
    [3., 1.],
    [2., 3.],
    [8., 4.],
    [8., 8.],
    [4., 8.],
];

#[test]
fn the_region_is_on_the_left_of_its_outline() {
    let holed = triangulate(&POINTS, &[0, 1, 2, 3, 4, 5, 6], &[4, 3], &[2]);
    assert_eq!(outlines(&holed), [vec![0, 1, 2, 3], vec![4, 6, 5]]);
}

#[test]
fn loops_keep_to_their_own_wedge() {
    let corner_to_corner = triangulate(&POINTS, &[0, 1, 2, 3, 2, 7, 8, 9], &[4, 4], &[2]);
    assert_eq!(outlines(&corner_to_corner), [[0, 1, 2, 3], [2, 7, 8, 9]]);
    let touching_hole = triangulate(&POINTS, &[0, 1, 2, 3, 2, 6, 5], &[4, 3], &[2]);
    assert_eq!(outlines(&touching_hole), [[0, 1, 2, 5, 6, 2, 3]]);
}

#[test]
fn polygons_that_share_indices_are_neighbours() {
    let joined = triangulate(&POINTS, &[0, 1, 2, 3, 1, 7, 2], &[4, 3], &[1, 1]);
    assert_eq!(outlines(&joined), [[0, 1, 7, 2, 3]]);
    let both_sides = triangulate(&POINTS, &[0, 1, 2, 2, 1, 0], &[3, 3], &[1, 1]);
    assert!(outlines(&both_sides).is_empty());
    assert!(outlines(&Triangulation::default()).is_empty());
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    })]

    /// Many have edges of three faces, or of two that run the same way.
    #[test]
    fn any_soup_has_closed_outlines(soup in proptest::collection::vec([0..7u32, 0..7, 0..7], 0..16)) {
        outlines(&triangulate(&POINTS, soup.as_flattened(), &vec![3; soup.len()], &vec![1; soup.len()]));
    }
}
