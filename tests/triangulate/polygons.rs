//! Single polygons: what each option means, untidy input, and large shapes.

use std::f64::consts::TAU;

use trireme::geometry::{DVec2, DVec3};
use trireme::primitive::Primitive;
use trireme::triangulate::{FillRule, Options, Swapping};

use super::oracle;
use super::poses::{POSES, Pose, check, modes};
use super::shapes::{Done, Loop, Mesh, corners, radial, rectangle, subdivided, tilt};

fn shoelace(corners: &[DVec2]) -> f64 {
    corners
        .windows(2)
        .map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0]))
        .sum::<f64>()
        .abs()
        / 2.0
}

#[test]
fn repeated_corners_act_as_the_lowest() {
    let untidy = corners(&[[0.0, 0.0], [2.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0], [0.0, 0.0]]);
    let mut used =
        Mesh::flat(&[untidy]).reversed().triangulate(&Options::DEFAULT).triangles.concat();
    used.sort_unstable();
    used.dedup();
    assert_eq!(used, [0, 1, 3, 4]);
}

#[test]
fn loops_of_one_or_two_points_are_vertices_where_they_are_inside() {
    let loops = [
        rectangle(0.0, 0.0, 4.0, 4.0),
        corners(&[[1.0, 1.0]]),
        corners(&[[3.0, 2.0], [9.0, 2.0]]),
        vec![],
    ];
    let done = Mesh::flat(&loops).triangulate(&Options::DEFAULT);
    assert_eq!((done.triangles.len(), done.points.len(), done.area()), (6, 7, 16.0));
}

#[test]
fn a_slit_does_not_stop_a_swap() {
    let kite = corners(&[[0.0, 0.0], [5.0, -1.0], [10.0, 0.0], [5.0, 1.0]]);
    let loops = [kite, corners(&[[1.0, 0.0], [9.0, 0.0]])];
    let done =
        Mesh::flat(&loops).triangulate(&Options { swapping: Swapping::New, ..Options::DEFAULT });
    assert!(done.has_edge(1, 3) && !done.has_edge(4, 5));
}

#[test]
fn a_polygon_with_no_area_has_no_triangles() {
    let line = corners(&[[0.0, 0.0], [3.0, 3.0], [1.0, 1.0], [2.0, 2.0]]);
    for loops in [
        vec![],
        vec![vec![]],
        vec![line[..1].to_vec()],
        vec![line[..3].to_vec()],
        vec![line],
        vec![vec![DVec2::ONE; 5]],
    ] {
        for options in &modes(1.0)[..4] {
            assert!(Mesh::flat(&loops).triangulate(options).triangles.is_empty());
        }
    }
}

#[test]
fn a_bow_tie_winds_as_its_first_turn() {
    let bow_tie = Mesh::flat(&[corners(&[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [2.0, 2.0]])]);
    for (mesh, front) in [
        (bow_tie.moved(|p| DVec3::new(p.x, 1.0, p.y)), -DVec3::Y),
        (bow_tie.moved(|p| p.with_x(-p.x)), -DVec3::Z),
        (bow_tie, DVec3::Z),
    ] {
        let done = mesh.triangulate(&Options::DEFAULT);
        assert_eq!(
            done.corners().map(|[a, b, c]| (b - a).cross(c - a)).collect::<Vec<_>>(),
            [2.0 * front; 2]
        );
    }
}

#[test]
fn a_bow_tie_on_a_wall_is_not_seen_edge_on() {
    let bow_tie = corners(&[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [2.0, 2.0]]);
    for (pieces, angle) in
        (1..3).flat_map(|pieces| (0..300).map(move |angle| (pieces, f64::from(angle))))
    {
        let (along, turn) = (DVec2::from_angle(angle), DVec2::from_angle(angle * 0.37));
        let on_wall = |point: DVec2| (along * point.x + 1e3).extend(point.y);
        let mesh = Mesh::flat(&[subdivided(&bow_tie, pieces)])
            .moved(|point| on_wall(turn.rotate(point.truncate())));
        assert!(
            (mesh.triangulate(&Options::DEFAULT).area() - 2.0).abs() < 1e-9,
            "{pieces} {angle}"
        );
    }
}

#[test]
fn a_normal_fixes_the_plane_and_the_winding() {
    for count in [3, 4, 9, 100] {
        // Steep enough that its own plane is not the ground's.
        let hillside = Mesh::flat(&[radial(count, |k| 2.0 + (k % 2) as f64)])
            .moved(|p| p.with_z(5.0 * p.x + p.y * p.y));
        for up in [1.0, -1.0] {
            let done = hillside.triangulate(&Options {
                normal: Some(DVec3::Z * up),
                swapping: Swapping::New,
                ..Options::DEFAULT
            });
            assert_eq!(done.triangles.len(), count - 2);
            assert!(done.corners().all(|[a, b, c]| (b - a).cross(c - a).z * up > 0.0));
        }
    }
}

#[test]
fn the_non_zero_rule_fills_overlaps() {
    let mesh = Mesh::flat(&[
        rectangle(0.0, 0.0, 2.0, 2.0),
        rectangle(1.0, 1.0, 3.0, 3.0),
        rectangle(0.25, 0.25, 0.75, 0.75),
    ]);
    assert_eq!(mesh.triangulate(&Options::DEFAULT).area(), 5.75);
    assert_eq!(
        mesh.triangulate(&Options { fill_rule: FillRule::NonZero, ..Options::DEFAULT }).area(),
        7.0
    );
}

#[test]
fn pre_splitting_makes_the_fewest_pieces_and_spares_bridges() {
    let options =
        |max_edge_length| Options { pre_split: true, max_edge_length, ..Options::DEFAULT };
    let box_3_by_1 = Mesh::flat(&[rectangle(0.0, 0.0, 0.3, 0.1)]);
    assert_eq!(box_3_by_1.triangulate(&options(0.1)).points.len(), 8);
    assert_eq!(box_3_by_1.moved(tilt).triangulate(&options(0.1)).points.len(), 8);
    assert_eq!(box_3_by_1.triangulate(&options(0.0999)).points.len(), 12);

    let mut keyhole = rectangle(0.0, 0.0, 10.0, 10.0);
    keyhole.extend(corners(&[[0.0, 0.0], [6.0, 6.0], [6.0, 7.0], [7.0, 7.0], [6.0, 6.0]]));
    let done = Mesh::flat(&[keyhole]).triangulate(&options(5.0));
    assert_eq!((done.points.len(), done.area()), (13, 99.5));
}

#[test]
fn slivers_that_are_put_off_are_not_lost() {
    // Far from the origin, rounding dents these curves, and a dent may hide some of a chain.
    let curve = |count: usize, radius: f64| {
        radial(count, |rank| radius * (1.0 + 0.1 * (5.0 * TAU * rank as f64 / count as f64).sin()))
    };
    for count in (20_000..60_000).step_by(9001) {
        let loops = [curve(count, 1e-2), curve(count / 2, 5e-3)];
        let area = shoelace(&loops[0]) - shoelace(&loops[1]);
        for options in [modes(1e-2)[0], modes(1e-2)[3]] {
            check(&loops, area, Pose::Moved, &options);
        }
    }
}

#[test]
fn straight_sides_that_rounding_has_bent_make_no_slivers() {
    let windows = (0..12).map(|k| DVec2::new(f64::from(k % 4), f64::from(k / 4)) * 2.0 + 1.0);
    let mut wall = vec![subdivided(&rectangle(0.0, 0.0, 9.0, 7.0), 5)];
    wall.extend(windows.map(|at| rectangle(at.x, at.y, at.x + 1.0, at.y + 1.0)));
    let triangle = corners(&[[0.0, 0.0], [10.0, 0.0], [1.0, 7.0]]);
    let mut one_more = triangle.clone();
    one_more.insert(1, DVec2::new(3.0, 0.0));
    let pre_split = Options { pre_split: true, max_edge_length: 0.3, ..Options::DEFAULT };
    let cases = [
        (wall, Options::DEFAULT),
        (vec![one_more], Options::DEFAULT),
        (vec![subdivided(&triangle, 7)], Options::DEFAULT),
        (vec![subdivided(&triangle, 40)], Options::DEFAULT),
        (vec![triangle], pre_split),
    ];
    for (loops, options) in cases {
        for angle in 0..40 {
            let turn = glam::DQuat::from_rotation_z(f64::from(angle));
            let mesh = Mesh::flat(&loops).moved(|point| tilt(turn * point));
            let floats: Vec<_> = mesh.points.iter().map(|point| point.as_vec3()).collect();
            let mut rounded =
                mesh.with_polygons(|polygons| Primitive::new(floats[..].into(), polygons)).unwrap();
            rounded
                .triangulate(&options, &mut Default::default(), &mut Default::default())
                .unwrap();
            let triangles = rounded.indices().unwrap().as_chunks().0.to_vec();
            let from_floats =
                Done { points: rounded.points().iter().collect(), triangles, sources: Vec::new() };
            for done in [mesh.triangulate(&options), from_floats] {
                assert!(
                    done.corners().all(|[a, b, c]| (b - a).cross(c - a).length() > 1e-3),
                    "{angle} {}",
                    loops[0].len()
                );
            }
        }
    }
}

#[test]
fn an_unused_point_may_be_anywhere() {
    let mut mesh = Mesh::flat(&[rectangle(0.0, 0.0, 1.0, 1.0)]);
    mesh.points.push(DVec3::MAX);
    for options in modes(0.3) {
        assert!((mesh.triangulate(&options).area() - 1.0).abs() < 1e-14);
    }
}

#[test]
fn any_finite_scale_works() {
    let mesh = Mesh::flat(&[radial(7, |k| if k == 3 { -0.5 } else { 1.0 })]);
    for options in modes(0.4) {
        let usual = mesh.triangulate(&options);
        for scale in [2f64.powi(1000), 2f64.powi(-900)] {
            let scaled = Options { max_edge_length: options.max_edge_length * scale, ..options };
            let mut done = mesh.moved(|point| point * scale).triangulate(&scaled);
            done.points.iter_mut().for_each(|point| *point /= scale);
            assert!((done.area() - usual.area()).abs() < 1e-14);
        }
    }
}

#[test]
fn large_shapes_are_right() {
    let diamond = corners(&[[0.0, -4.0], [5.0, 0.0], [0.0, 4.0], [-3.0, 0.0]]);
    let tall_ellipse: Loop =
        radial(3000, |_| 1.0).into_iter().map(|point| point * DVec2::new(1.0, 5.0)).collect();
    let comb = (0..1000)
        .map(f64::from)
        .flat_map(|y| corners(&[[9.0, y], [9.0, y + 0.5], [1.0, y + 0.5], [1.0, y + 1.0]]));
    let mut lopsided = subdivided(&diamond, 700);
    lopsided.drain(1..700);
    let shapes = [
        vec![radial(3000, |_| 1.0)],
        vec![tall_ellipse],
        vec![radial(3000, |k| 1.0 + (k * k % 17) as f64)],
        vec![comb.chain(corners(&[[0.0, 1000.0], [0.0, 0.0]])).collect()],
        vec![subdivided(&diamond, 700)],
        vec![lopsided],
        vec![
            subdivided(&rectangle(0.0, 0.0, 8.0, 8.0), 512),
            radial(900, |_| 1.0).into_iter().map(|p| p + 3.0).collect(),
        ],
    ];
    for loops in shapes {
        let area = shoelace(&loops[0]) - loops.get(1).map_or(0.0, |hole| shoelace(hole));
        for pose in POSES.into_iter().filter(|&pose| pose != Pose::Huge) {
            for options in &modes(1.0)[..2] {
                check(&loops, area, pose, options);
            }
        }
    }
}

#[test]
fn clusters_of_crossings_do_not_spoil_swapping() {
    let cases = [
        (
            vec![
                corners(&[[2.000000000002, 2.000000000002], [2.0, 2.0], [0.0, -1.0]]),
                corners(&[
                    [2.0, -2.0],
                    [1.0, -1.0],
                    [0.0, -0.99999998],
                    [-1.0, 2.0],
                    [0.0, 1.0],
                    [2.0, 1.0],
                    [-1.0, -1.0],
                    [0.0, 1.0],
                    [0.0, -1.0],
                    [2.0, -1.0],
                    [2.0000000000019993, 2.000000000001998],
                    [1.999, -0.998],
                    [2.0, -1.0],
                    [2.0, 2.0],
                    [0.0, -1.0],
                ]),
            ],
            Pose::Tilted,
            0.6,
        ),
        (
            vec![
                corners(&[
                    [0.0, -1.0],
                    [0.002, -0.998],
                    [0.0, -1.0],
                    [-0.001, -1.002],
                    [1.0, 1.0],
                    [1.0, 1.0],
                ]),
                corners(&[[0.0, -1.0]]),
            ],
            Pose::Tiny,
            0.3,
        ),
        (
            vec![
                corners(&[
                    [0.0, 0.0],
                    [0.0010000000000000009, 0.0010000000000000009],
                    [1.0, -1.0],
                    [-1.0, -1.0],
                    [-1.0, -1.0],
                    [0.0, -1.0],
                    [0.0, 0.0],
                    [1.0, -1.0],
                    [-1.0, -1.0],
                    [0.0009999950000000313, 0.0009999899999999506],
                    [1.00199999, 1.00199998],
                    [1.002, 1.002],
                    [1.002, 1.002],
                    [1.0, 1.0],
                    [-1.0, -1.0],
                ]),
                corners(&[
                    [1.0, 0.0],
                    [0.8412535328311812, 0.5406408174555976],
                    [0.41541501300188644, 0.9096319953545183],
                    [-0.142314838273285, 0.9898214418809328],
                    [-0.654860733945285, 0.7557495743542583],
                    [-0.9594929736144974, 0.28173255684142967],
                    [-0.9594929736144975, -0.2817325568414294],
                    [-0.6548607339452852, -0.7557495743542582],
                    [-0.14231483827328523, -0.9898214418809327],
                    [0.41541501300188605, -0.9096319953545186],
                    [0.8412535328311812, -0.5406408174555974],
                ]),
                corners(&[[1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]),
                corners(&[
                    [0.9999999999999998, 0.0],
                    [-0.49999999999999967, 0.8660254037844385],
                    [-0.16431372549019616, -0.28459972092994473],
                ]),
                corners(&[
                    [1.0, 0.0],
                    [-0.4999999999999998, 0.8660254037844387],
                    [-0.5000000000000004, -0.8660254037844384],
                ]),
            ],
            Pose::Tilted,
            0.3,
        ),
    ];
    for (loops, pose, limit) in cases {
        let options = Options { fill_rule: FillRule::NonZero, ..modes(limit)[4] };
        check(&loops, oracle::area(&loops, FillRule::NonZero), pose, &options);
    }
}

#[test]
fn a_very_thin_face_on_a_tilted_plane_is_flat() {
    let base = [2.82, 2.318, -0.1646, -0.8574, -1.0109].map(|x| [x, -8.2e-5]);
    for height in [1e-7, 1e-8, 1e-9, 1e-10, 1e-11] {
        let mut loops = [corners(&base)];
        loops[0][2].y += height;
        check(&loops, oracle::area(&loops, FillRule::EvenOdd), Pose::Tilted, &Options::DEFAULT);
    }
}

#[test]
fn refining_a_needle_without_swaps_leaves_no_slit() {
    for (roundings, limit) in (1..12).flat_map(|k| [0.3, 0.7, 4.0 / 3.0].map(|limit| (k, limit))) {
        let tip = 2.0 + f64::from(roundings) * 2.0 * f64::EPSILON;
        let loops = [corners(&[[2.0, 2.0], [2.0, tip], [-4.0, -4.0], [2.0, 0.0]])];
        let options = Options { swapping: Swapping::None, ..modes(limit)[2] };
        for pose in POSES {
            check(&loops, oracle::area(&loops, FillRule::EvenOdd), pose, &options);
        }
    }
}
