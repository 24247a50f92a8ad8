//! `paint_order`, judged by a ray caster.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, dvec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use trireme::depth::{Error, View};
use trireme::threads::Threads;
use trireme::triangulate::{self, Method, Options, Swapping};

use crate::rays::{Judge, Painting, Scene, Tally};

const MAP: DVec3 = dvec3(512_345.67, 6_789_012.34, 120.0);
const EYE: DVec3 = dvec3(5.2, -4.1, 3.6);
const RAYS: usize = 1500;

fn towards_origin(eye: DVec3) -> View {
    View { eye: Some(eye), forward: -eye }
}

fn scene_of(shapes: &[&[DVec3]]) -> Scene {
    let mut scene = Scene::default();
    shapes.iter().for_each(|corners| scene.add(&[corners]));
    scene
}

fn moved(scene: &Scene, change: impl Fn(DVec3) -> DVec3) -> Scene {
    Scene { points: scene.points.iter().map(|&point| change(point)).collect(), ..scene.clone() }
}

fn judged(scene: &Scene, options: &Options, view: &View, rays: usize) -> (Painting, Tally) {
    let painting = scene.paint(options, view).unwrap();
    let judge = Judge::new(scene, view, &painting);
    let tally = judge.pieces().and_then(|()| judge.order(rays, true));
    let tally = tally.unwrap_or_else(|fault| panic!("{fault}, in {view:?}"));
    (painting, tally)
}

/// Judges a scene in perspective and in parallel, at the origin and at map coordinates.
fn in_every_pose(scene: &Scene, eye: DVec3, forward: DVec3) -> Vec<(Painting, Tally)> {
    let poses = [DVec3::ZERO, MAP]
        .into_iter()
        .flat_map(|offset| [(offset, Some(eye + offset)), (offset, None)]);
    let judge = |(offset, eye)| {
        let outcome = judged(
            &moved(scene, |point| point + offset),
            &Options::DEFAULT,
            &View { eye, forward },
            RAYS,
        );
        assert!(outcome.1.in_depth > 50, "the rays met too little: {:?}", outcome.1);
        outcome
    };
    poses.map(judge).collect()
}

fn point(random: &mut Pcg32, reach: f64) -> DVec3 {
    (DVec3::from(random.random::<[f64; 3]>()) * 2.0 - 1.0) * reach
}

fn on_circle(turns: f64, radius: f64, z: f64) -> DVec3 {
    dvec3(radius * (TAU * turns).cos(), radius * (TAU * turns).sin(), z)
}

fn rectangle(corner: DVec3, u: DVec3, v: DVec3) -> [DVec3; 4] {
    [corner, corner + u, corner + u + v, corner + v]
}

/// Adds an indexed mesh over s and t from 0 to 1, and its edges as lines if it `is_wired`.
fn add_surface(
    scene: &mut Scene,
    cells: u32,
    is_wired: bool,
    mut at: impl FnMut(f64, f64) -> DVec3,
) {
    let (first, share) = (scene.points.len() as u32, |k| f64::from(k) / f64::from(cells));
    scene.points.extend(
        (0..(cells + 1).pow(2)).map(|k| at(share(k / (cells + 1)), share(k % (cells + 1)))),
    );
    for cell in 0..cells * cells {
        let a = first + cell + cell / cells;
        let [b, c, d] = [a + cells + 1, a + cells + 2, a + 1];
        if is_wired {
            scene.polygons.extend([vec![vec![a, b]], vec![vec![d, a]]]);
        }
        scene.polygons.extend([vec![vec![a, b, c]], vec![vec![a, c, d]]]);
    }
}

fn sphere(s: f64, t: f64) -> DVec3 {
    let polar = TAU / 2.0 * (0.02 + 0.96 * t);
    on_circle(s, polar.sin(), polar.cos())
}

fn hills(s: f64, t: f64) -> DVec3 {
    dvec3(2.0 * s - 1.0, 2.0 * t - 1.0, 0.4 * (9.0 * s).sin() * (7.0 * t).cos())
}

fn stars() -> Scene {
    let (mut scene, random) = (Scene::default(), &mut Pcg32::seed_from_u64(1));
    for _ in 0..9 {
        let (turn, centre) = (DQuat::from_scaled_axis(point(random, 2.0)), point(random, 0.4));
        let ring = |count: usize, way: f64, radii: [f64; 2]| -> Vec<_> {
            let corner = |k: usize| on_circle(way * k as f64 / count as f64, radii[k % 2], 0.0);
            (0..count).map(|k| turn * corner(k) + centre).collect()
        };
        scene.add(&[&ring(10, 1.0, [1.0, 0.5]), &ring(5, -1.0, [0.3, 0.2])]);
    }
    scene
}

/// Houses on a road, turned off the axes. Signs and markings are sunk a little into what they are on.
fn street() -> Scene {
    let (mut scene, (x, y, z)) = (Scene::default(), (DVec3::X, DVec3::Y, DVec3::Z));
    let sunk = 0.2e-6 * 100.0;
    scene.add(&[&rectangle(dvec3(-50.0, -15.0, 0.0), 100.0 * x, 30.0 * y)]);
    scene.add(&[&rectangle(dvec3(-50.0, -4.0, 0.0), 100.0 * x, 8.0 * y)]);
    for k in 0..10 {
        let (along, side) = (f64::from(k) * 9.5 - 47.0, if k % 2 == 0 { 5.0 } else { -13.0 });
        let corner = dvec3(along, side, 0.0);
        for (from, u, v) in
            [(x, y, z), (y, z, x), (z, x, y)].map(|(w, u, v)| (w * 8.0, u * 8.0, v * 8.0))
        {
            scene.add(&[&rectangle(corner + from, u, v)]);
            scene.add(&[&rectangle(corner, v, u)]);
        }
        scene.add(&[&rectangle(corner + dvec3(1.0, sunk, 2.0), 5.0 * x, 3.0 * z)]);
        scene.add(&[&rectangle(corner + dvec3(2.0, sunk, 3.0), 5.0 * x, 0.2 * z)]);
        scene.add(&[&[corner + dvec3(0.0, sunk, 4.0), corner + dvec3(8.0, 0.0, 4.0)]]);
        scene.add(&[&rectangle(dvec3(along, -0.1, -sunk), 4.0 * x, 0.2 * y)]);
        scene.add(&[&[corner + dvec3(3.0, -1.0, -1.0), corner + dvec3(3.0, 1.0, 12.0)]]);
    }
    scene.add(&[&[dvec3(-50.0, 3.5, -sunk), dvec3(50.0, 3.5, -sunk)]]);
    scene.add(&[&[dvec3(-50.0, 5.0, 0.0), dvec3(50.0, 5.0, 0.0)]]);
    moved(&scene, |point| DQuat::from_rotation_z(0.3) * point)
}

fn plot(cells: u32, roughness: f64) -> Scene {
    let (mut scene, random) = (Scene::default(), &mut Pcg32::seed_from_u64(2));
    for axis in DVec3::AXES {
        scene.add(&[&[axis * -1.3, axis * 1.3]]);
    }
    let helix = |k: u32| on_circle(f64::from(k) / 25.0, 0.6, f64::from(k) / 100.0 - 0.6);
    (0..120).for_each(|k| scene.add(&[&[helix(k), helix(k + 1)]]));
    add_surface(&mut scene, cells, true, |s, t| {
        hills(s, t) + DVec3::Z * point(random, roughness).z
    });
    scene
}

fn cycle_of_three() -> Scene {
    let mut scene = Scene::default();
    for start in [0.0, 1.0 / 3.0, 2.0 / 3.0] {
        scene.add(&[&[
            on_circle(start - 0.06, 1.0, 0.0),
            on_circle(start + 0.38, 1.0, 0.3),
            on_circle(start + 0.38, 0.7, 0.3),
        ]]);
    }
    scene
}

fn count_triangles(painting: &Painting) -> usize {
    painting.pieces.iter().filter(|piece| piece[1] != piece[2]).count()
}

#[test]
fn concave_and_holed_polygons_that_cross_are_ordered() {
    in_every_pose(&stars(), EYE, -EYE);
}

#[test]
fn interlocked_tori_are_ordered() {
    let mut scene = Scene::default();
    let torus = |s, t: f64| on_circle(s, 0.6 + 0.33 * (TAU * t).cos(), 0.33 * (TAU * t).sin());
    add_surface(&mut scene, 18, false, |s, t| torus(s, t) - DVec3::X * 0.3);
    add_surface(&mut scene, 18, false, |s, t| {
        DQuat::from_rotation_x(TAU / 4.0) * torus(s, t) + DVec3::X * 0.3
    });
    in_every_pose(&scene, EYE, -EYE);
}

#[test]
fn signs_and_road_markings_show_on_what_they_were_listed_after() {
    for eye in [dvec3(40.0, -70.0, 30.0), dvec3(-20.0, -7.0, 1.7), dvec3(0.0, 0.0, 200.0)] {
        for (_, tally) in in_every_pose(&street(), eye, -eye) {
            assert!(tally.in_one_plane > 50, "{tally:?}");
        }
    }
}

#[test]
fn a_wireframe_with_axes_and_a_helix_is_ordered_without_cutting_a_triangle() {
    for (cells, roughness) in [(14, 0.0), (24, 0.5)] {
        for (painting, tally) in in_every_pose(&plot(cells, roughness), EYE, -EYE) {
            assert!(tally.in_one_plane > 100, "{tally:?}");
            assert_eq!(count_triangles(&painting), 2 * (cells * cells) as usize);
        }
    }
}

#[test]
fn dots_in_on_and_round_a_sphere_are_ordered() {
    let (mut scene, random) = (Scene::default(), &mut Pcg32::seed_from_u64(3));
    add_surface(&mut scene, 10, false, sphere);
    scene.polygons.extend((0..121).map(|vertex| vec![vec![vertex]]));
    (0..700).for_each(|_| scene.add(&[&[point(random, 1.2)]]));
    for (painting, _) in in_every_pose(&scene, EYE, -EYE) {
        assert_eq!(painting.pieces.len(), scene.polygons.len());
    }
}

#[test]
fn one_cut_breaks_a_cycle_of_three() {
    let eye = dvec3(0.5, -1.0, 9.0);
    for (painting, _) in in_every_pose(&cycle_of_three(), eye, -eye) {
        assert!((4..=5).contains(&painting.pieces.len()));
    }
}

#[test]
fn the_eye_may_be_inside_the_scene() {
    for scene in [stars(), plot(12, 0.2)] {
        in_every_pose(&scene, dvec3(0.11, -0.23, 0.31), dvec3(0.8, 0.7, -0.3));
    }
}

#[test]
fn any_scale_and_any_distance_will_do() {
    for scale in [1e-300, 1e-20, 1e20, 1e300] {
        for distance in [1.0, 1e6] {
            let view = towards_origin(EYE * scale * distance);
            judged(&moved(&plot(5, 0.1), |point| point * scale), &Options::DEFAULT, &view, 500);
        }
    }
    judged(&stars(), &Options::DEFAULT, &towards_origin(EYE * 1e300), 500);
    judged(
        &moved(&stars(), |point| point * 1e-4 + MAP),
        &Options::DEFAULT,
        &View { eye: None, forward: -EYE },
        500,
    );
}

#[test]
fn a_dot_or_line_behind_the_seam_between_two_faces_stays_hidden() {
    // The wall leans, so that the depth sort alone would put what is behind it first.
    let mut scene = Scene::default();
    let wall = rectangle(dvec3(-1.0, -1.0, -1.0), dvec3(2.0, 0.0, 2.0), dvec3(0.0, 2.0, 0.0));
    scene.add(&[&[wall[0], wall[1], wall[2]]]);
    scene.add(&[&[wall[0], wall[2], wall[3]]]);
    scene.add(&[&[dvec3(0.5, 0.5, 0.4)]]);
    scene.add(&[&[dvec3(0.8, 0.8, 0.7), dvec3(0.2, 0.2, 0.1)]]);
    scene.add(&[&[dvec3(0.3, 0.3, 0.25), dvec3(0.3, 0.3, 0.25)]]);
    let (painting, _) =
        judged(&scene, &Options::DEFAULT, &View { eye: None, forward: -DVec3::Z }, 50);
    assert!(painting.sources[3..].iter().all(|&source| source < 2), "{painting:?}");
}

#[test]
fn in_a_stack_of_close_sheets_depth_wins_and_nothing_is_cut() {
    let mut scene = Scene::default();
    for k in 0..60 {
        scene.add(&[&[0.0, 0.33, 0.67].map(|turns| on_circle(turns, 1.0, f64::from(k) * -4e-7))]);
    }
    let view = towards_origin(EYE);
    let painting = scene.paint(&Options::DEFAULT, &view).unwrap();
    assert!(Judge::new(&scene, &view, &painting).order(RAYS, false).unwrap().in_depth > 1000);
    assert_eq!(painting.pieces.len(), 60);
}

/// Boxes tell little apart in these, so they take the fitted frame or the plane tree.
#[test]
fn contacts_hold_in_fans_and_crowded_planes() {
    let random = &mut Pcg32::seed_from_u64(5);
    let (mut fan, mut sheets) = (Scene::default(), Scene::default());
    for k in 0..1100 {
        let [from, to] = [k, k + 1].map(|k| on_circle(f64::from(k) / 1100.0, 1.0, 0.0));
        fan.add(&[&[DVec3::Z, from, to]]);
        let height = f64::from(k % 3) / 9.0 - random.random_range(0.0..5e-7);
        let corners = [(); 3].map(|()| point(random, 1.0)).map(|at| at.with_z(height + at.x / 4.0));
        sheets.add(&[&corners[..[3, 3, 3, 3, 3, 2, 1][k as usize % 7]]]);
        if k % 4 == 0 {
            fan.add(&[&[DVec3::Z, from]]);
            fan.add(&[&[to.midpoint(DVec3::Z)]]);
        }
    }
    fan.add(&[&[DVec3::Z]]);
    for (scene, eye) in [(&fan, Some(EYE)), (&fan, None), (&sheets, Some(EYE))] {
        let (painting, tally) =
            judged(scene, &Options::DEFAULT, &View { eye, forward: -EYE }, 2000);
        assert!(tally.in_one_plane > 500, "{tally:?}");
        assert_eq!(painting.pieces.len(), scene.polygons.len());
    }
}

#[test]
fn a_hidden_dot_on_a_sliver_that_is_nearly_edge_on_spoils_nothing() {
    let mut scene = Scene::default();
    scene.add(&[&[
        dvec3(-1.000000000000, -1.000000000000, -1.000000000000),
        dvec3(-0.990670169294, -0.983350588095, -1.005979242611),
        dvec3(1.002989621306, 0.995335084647, 0.991675294047),
    ]]);
    scene.add(&[&[
        dvec3(-0.990670169294, -0.983350588095, -1.005979242611),
        dvec3(0.320000000000, 0.320000000000, 0.320000000000),
        dvec3(0.730250005488, -1.481378377784, -0.108871627704),
    ]]);
    scene.add(&[&[
        dvec3(-1.064300148665, -0.384745882800, -0.490953968535),
        dvec3(0.757128959896, 0.368968681292, -1.136097641188),
        dvec3(-1.000000000000, -1.000000000000, -1.000000000000),
    ]]);
    scene.add(&[&[dvec3(-0.990670169294, -0.983350588095, -1.005979242611)]]);
    scene.add(&[&[
        dvec3(0.978962039249, -0.527542982852, 0.058580943603),
        dvec3(-0.395663398063, -0.416518397500, 0.932181795562),
        dvec3(-0.132950087557, -0.237254119653, 0.085204207210),
    ]]);
    let forward = dvec3(-0.038692242244, 0.383903975358, -0.922562002304);
    judged(&scene, &Options::DEFAULT, &View { eye: None, forward }, 400);
}

#[test]
fn refinement_applies_to_faces_and_leaves_lines_alone() {
    let mut scene = stars();
    scene.polygons.insert(2, vec![vec![0, 1]]);
    scene.add(&[&[dvec3(0.0, 0.0, 3.0), dvec3(2.0, 0.0, 3.0)]]);
    let options = Options {
        method: Method::MaxEdgeLength,
        max_edge_length: 0.4,
        pre_split: true,
        swapping: Swapping::New,
        ..Options::DEFAULT
    };
    let (painting, _) = judged(&scene, &options, &towards_origin(EYE), RAYS);
    let at = |vertex: u32| {
        *scene.points.iter().chain(&painting.new_points).nth(vertex as usize).unwrap()
    };
    let faces = painting.pieces.iter().filter(|piece| piece[1] != piece[2]);
    assert!(faces.into_iter().all(|piece| at(piece[0]).distance(at(piece[1])) < 0.4001));
    assert_eq!(painting.sources.iter().filter(|&&source| source == 10).count(), 1);
}

#[test]
fn a_new_corner_has_two_parents_on_an_edge_and_three_inside() {
    let mut scene = Scene::default();
    let random = &mut Pcg32::seed_from_u64(4);
    (0..12).for_each(|_| scene.add(&[&[(); 3].map(|()| point(random, 1.0))]));
    let (painting, _) = judged(&scene, &Options::DEFAULT, &towards_origin(EYE), RAYS);
    let mut counts = [0; 5];
    for parents in &painting.parents {
        assert!(parents.weights.iter().all(|&weight| weight == 0.0 || weight > 1e-9));
        counts[parents.weights.iter().filter(|&&weight| weight > 0.0).count()] += 1;
    }
    assert!(matches!(counts, [0, 0, (1..), (1..), 0]), "{counts:?}");
}

#[test]
fn threads_order_different_views_at_once_and_change_nothing() {
    let (scene, views) = (plot(100, 0.01), [towards_origin(EYE), View { eye: None, forward: EYE }]);
    let alone = views.map(|view| scene.paint(&Options::DEFAULT, &view).unwrap());
    let options = Options { threads: Threads::at_most(3), ..Options::DEFAULT };
    let together = std::thread::scope(|scope| {
        let threads =
            views.each_ref().map(|view| scope.spawn(|| scene.paint(&options, view).unwrap()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(alone == together && alone[0] != alone[1]);
}

#[test]
fn bad_input_is_refused_by_name() {
    let (scene, view) = (plot(2, 0.0), towards_origin(EYE));
    let refusal = |scene: &Scene, view| scene.paint(&Options::DEFAULT, &view).unwrap_err();
    for forward in [DVec3::ZERO, DVec3::NAN, DVec3::INFINITY] {
        assert_eq!(refusal(&scene, View { forward, ..view }), Error::BadDirection);
    }
    assert_eq!(refusal(&scene, View { eye: Some(DVec3::NAN), ..view }), Error::BadEye);

    let mut bad = scene.clone();
    bad.points[3].y = f64::NAN;
    assert_eq!(
        refusal(&bad, view),
        triangulate::Error::PolygonNotFinite { polygon: 1, vertex: 3 }.into()
    );
    bad.polygons[2][0][1] = 9999;
    assert!(matches!(
        refusal(&bad, view),
        Error::Triangulation(triangulate::Error::IndexOutOfRange { polygon: 2, .. })
    ));
}

/// Faces are triangulated without the lines and dots, under other numbers.
#[test]
fn an_error_counts_lines_and_dots_when_it_names_a_polygon() {
    let refusal = |scene: Scene| scene.paint(&Options::DEFAULT, &towards_origin(EYE)).unwrap_err();
    let (x, y) = (DVec3::X, DVec3::Y);
    let square = |side: f64| rectangle(DVec3::ZERO, x * side, y * side);
    let start = scene_of(&[&[x, y], &[x]]);

    let mut lost = start.clone();
    lost.add(&[&square(1e300)]);
    lost.add(&[&square(1.0)]);
    assert_eq!(refusal(lost), triangulate::Error::Unresolved { polygon: 3 }.into());

    let bars = (0..1001).map(|rank| f64::from(2 * rank)).flat_map(|at| {
        [rectangle(x * at - y, x, y * 2003.0), rectangle(y * at - x, x * 2003.0, y)]
    });
    let (bars, mut grating) = (bars.collect::<Vec<_>>(), start);
    grating.add(&bars.iter().map(|bar| &bar[..]).collect::<Vec<_>>());
    assert_eq!(
        refusal(grating),
        triangulate::Error::TooManyCrossings { polygon: 2, limit: 4_000_000 }.into()
    );
}

#[test]
fn pieces_count_against_the_triangle_limit() {
    let (scene, view) = (plot(4, 0.0), towards_origin(EYE));
    let within =
        |triangle_limit| scene.paint(&Options { triangle_limit, ..Options::DEFAULT }, &view);
    let needed = within(u32::MAX).unwrap().pieces.len() as u32;
    assert!(needed as usize > scene.polygons.len() && within(needed).is_ok());
    for limit in [needed - 1, 40] {
        assert_eq!(within(limit), Err(triangulate::Error::TriangleLimit { limit }.into()));
    }
}

#[test]
fn nothing_but_lines_or_nothing_at_all_is_no_error() {
    let (mut scene, view) = (Scene::default(), towards_origin(EYE));
    assert!(scene.paint(&Options::DEFAULT, &view).unwrap().pieces.is_empty());
    scene.add(&[&[DVec3::ZERO]]);
    assert_eq!(scene.paint(&Options::DEFAULT, &view).unwrap().pieces, [[0; 3]]);
    scene.add(&[&[DVec3::X, DVec3::Y]]);
    assert_eq!(judged(&scene, &Options::DEFAULT, &view, 9).0.pieces.len(), 2);
}

#[test]
fn the_ray_caster_rejects_wrong_output() {
    let (scene, view) = (street(), towards_origin(dvec3(40.0, -70.0, 30.0)));
    let right = scene.paint(&Options::DEFAULT, &view).unwrap();
    let rejects = |expected: &str, spoil: &dyn Fn(&mut Painting)| {
        let mut painting = right.clone();
        spoil(&mut painting);
        let judge = Judge::new(&scene, &view, &painting);
        let fault = judge.pieces().and_then(|()| judge.order(RAYS, true)).unwrap_err();
        assert!(fault.contains(expected), "{fault}");
    };
    let paint_first = |painting: &mut Painting, source| {
        let mut pairs: Vec<_> =
            painting.sources.iter().copied().zip(painting.pieces.clone()).collect();
        pairs.sort_by_key(|pair| pair.0 != source);
        (painting.sources, painting.pieces) = pairs.into_iter().unzip();
    };
    let piece_of = |source| right.sources.iter().position(|&own| own == source).unwrap();
    let (road, roof, marking, pole, road_line) = (1, 6, 11, 12, 112);
    rejects("wrong order", &|painting| paint_first(painting, roof));
    rejects("not as listed", &|painting| paint_first(painting, marking));
    rejects("lies on", &|painting| paint_first(painting, road_line));
    rejects("turned over", &|painting| painting.pieces[piece_of(road)].swap(0, 1));
    rejects("area has changed", &|painting| {
        painting.pieces[piece_of(roof)] = [painting.pieces[piece_of(roof)][0]; 3]
    });
    rejects("area has moved", &|painting| {
        let last = right.sources.iter().rposition(|&own| own == roof).unwrap();
        painting.pieces[last] = painting.pieces[piece_of(roof)];
    });
    rejects("draws on", &|painting| painting.sources[piece_of(roof)] = road);
    rejects("end to end", &|painting| {
        painting.pieces[piece_of(pole)][0] = painting.pieces[piece_of(pole)][1]
    });
    rejects("miss it", &|painting| painting.new_points[0].z += 1e-4);
}

fn lattice_point(reach: i32) -> impl Strategy<Value = DVec3> {
    [-reach..=reach, -reach..=reach, -reach..=reach]
        .prop_map(|whole| DVec3::from(whole.map(f64::from)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// On a small lattice, things often share corners, edges and planes, and are seen edge-on.
    #[test]
    fn triangles_lines_and_dots_on_a_lattice_are_ordered(
        shapes in prop::collection::vec(prop::collection::vec(lattice_point(1), 1..=5), 1..25),
        eye in prop::option::of(lattice_point(4)),
        forward in lattice_point(2).prop_filter("a direction", |&way| way != DVec3::ZERO),
        turn in prop::option::of(lattice_point(3)),
    ) {
        let turn = DQuat::from_scaled_axis(turn.unwrap_or_default());
        let mut scene = Scene::default();
        shapes.iter().for_each(|corners| scene.add(&[&corners[..corners.len().min(3)]]));
        let view = View { eye: eye.map(|eye| turn * eye), forward: turn * forward };
        judged(&moved(&scene, |point| turn * point), &Options::DEFAULT, &view, 400);
    }
}

/// Line 4 passes through needle 1 at a shallow angle, and leaves by its edge to end on needle 6.
#[test]
fn a_line_that_leaves_a_needle_by_its_edge_is_cut() {
    let shapes: &[&[DVec3]] = &[
        &[
            dvec3(-3.3195796846899085e-61, -4.197929428657021e-61, -1.4824908866530772e-61),
            dvec3(3.526026431865477e-61, 3.1033521383548995e-61, 2.770621429779624e-61),
        ],
        &[
            dvec3(4.3088032694929796e-61, -1.5614126233984422e-62, 1.364733799284687e-60),
            dvec3(-1.0000000000000002e-60, -1.0000000000000002e-60, -1.0000000000000002e-60),
            dvec3(4.319789014936741e-61, -1.5938216483370987e-62, 1.3647093149896972e-60),
        ],
        &[
            dvec3(-1.3142401007652607e-60, -1.7966917856890446e-61, 7.93909279334165e-61),
            dvec3(-1.3138644537117162e-60, -1.7844495697098365e-61, 7.945594106826991e-61),
            dvec3(2.6760828959868658e-61, -3.0697883457979986e-61, 1.4693705449811132e-60),
        ],
        &[
            dvec3(4.312972125301887e-61, -1.565471447807662e-62, 1.3661075019478883e-60),
            dvec3(-2.2000000000000004e-61, -2.2000000000000004e-61, -2.2000000000000004e-61),
        ],
        &[
            dvec3(-2.1840207573887762e-61, -2.19932983070575e-61, -2.2066494119054755e-61),
            dvec3(4.303220155073872e-61, -1.6218185058393536e-62, 1.3642711695510073e-60),
        ],
        &[
            dvec3(2.6760828959868658e-61, -3.0697883457979986e-61, 1.4693705449811132e-60),
            dvec3(4.319789014936741e-61, -1.5938216483370987e-62, 1.3647093149896972e-60),
            dvec3(9.999654979005831e-62, 1.2889048023718841e-61, -5.888870300272468e-61),
        ],
        &[
            dvec3(4.314296142214858e-61, -1.5776171358677898e-62, 1.364721557137192e-60),
            dvec3(-1.465503180493494e-60, -1.2562430979954414e-61, 5.411274902930382e-61),
            dvec3(4.303220155073872e-61, -1.6218185058393536e-62, 1.3642711695510073e-60),
        ],
        &[
            dvec3(6.69792942865702e-61, 3.982490886653077e-61, 5.8195796846899084e-61),
            dvec3(4.319789014936741e-61, -1.5938216483370987e-62, 1.3647093149896972e-60),
        ],
        &[dvec3(1.0764347549729082e-60, -5.2359948432356696e-61, -1.128352706493413e-61)],
        &[
            dvec3(-8.582887447901504e-62, -1.0239378899922693e-60, -6.102332355287153e-61),
            dvec3(-5.594002648979359e-61, 7.261527799295655e-61, 4.132474849683703e-61),
            dvec3(4.3088032694929796e-61, -1.5614126233984422e-62, 1.364733799284687e-60),
        ],
    ];
    let scene = scene_of(shapes);
    let view = View { eye: None, forward: DVec3::splat(0.5773502691896258) };
    let painting = scene.paint(&Options::DEFAULT, &view).unwrap();
    let judge = Judge::new(&scene, &view, &painting);
    judge.order(4 * painting.pieces.len(), false).unwrap();
}

/// The line is behind the rim of a needle that passes close to the eye, and the cycle runs on through
/// a face that is edge-on. Only those links may be given up, not the line's place over the large face.
#[test]
fn a_cycle_through_a_needle_leaves_a_line_over_the_face_behind_it() {
    let (behind_eye, corner) = (DVec3::splat(1.001), dvec3(-1.0, -1.0, 1.0));
    let mut shapes: [&[DVec3]; 5] = [
        &[behind_eye, dvec3(1.001125, 1.002, 1.0015), dvec3(0.0, 0.0, 0.3)],
        &[dvec3(-1.001, -1.0005, -0.401), behind_eye, corner],
        &[dvec3(-1.001, -1.001, -0.401)],
        &[corner, dvec3(0.6, 1.0, 1.0), dvec3(-1.0005, -1.0, -0.40025)],
        &[corner, dvec3(0.3995, 0.4015, 0.399625)],
    ];
    for _ in 0..shapes.len() {
        let (scene, view) = (scene_of(&shapes), towards_origin(DVec3::ONE));
        let painting = scene.paint(&Options::DEFAULT, &view).unwrap();
        let judge = Judge::new(&scene, &view, &painting);
        judge.pieces().and_then(|()| judge.order(RAYS, false)).unwrap();
        shapes.rotate_left(1);
    }
}

/// The line starts at a corner of the face, and sinks by δ/4 in each 400 δ or more.
#[test]
fn a_line_that_sinks_slowly_into_a_face_shows_while_it_lies_on_it() {
    let face = [dvec3(-1.0, -1.0, 0.0), dvec3(1.0, -1.0, 0.0), dvec3(0.0, 1.0, 0.0)];
    for depth in [3e-6, 1e-5, 1e-4, 1e-3] {
        let scene = scene_of(&[&face, &[face[2], dvec3(0.0, -0.9, -depth)]]);
        let (_, tally) = judged(&scene, &Options::DEFAULT, &towards_origin(EYE), 20_000);
        assert!(tally.in_one_plane > 0 && tally.in_depth > 0, "{tally:?}");
    }
}

/// The line starts at a corner and ends well outside the face, but hugs an edge for the first part.
#[test]
fn a_line_that_slowly_leaves_the_edge_of_a_face_is_painted_after_it() {
    let face = [DVec3::ZERO, dvec3(1.0, 0.0, 0.0), dvec3(1.0, 1.0, 0.0)];
    // From the last two eyes, the line is foreshortened and the face nearly edge-on.
    for eye in [EYE, -EYE, dvec3(-9.0, 0.0, 0.5), dvec3(-9.0, 0.0, 0.01)] {
        // A pole through the face brings its turn forward, so the sort alone does not get it right.
        let pole = [0.3, -0.1].map(|share| dvec3(0.7, 0.3, 0.0).lerp(eye, share));
        for gap in [1e-4, 5e-4] {
            let scene = scene_of(&[&face, &pole, &[face[0], dvec3(1.0, -gap, 0.0)]]);
            let (_, tally) = judged(&scene, &Options::DEFAULT, &towards_origin(eye), 20_000);
            assert!(tally.in_one_plane > 0, "{tally:?}");
        }
    }
}

/// At map coordinates the needle has an area, by rounding, but its copy in the unit box has no plane.
#[test]
fn a_line_or_dot_on_a_face_as_thin_as_rounding_is_painted_after_it() {
    let needle = [
        dvec3(512_349.990_281_062_2, 6_789_039.750_422_7, 108.598_074_770_544_07),
        dvec3(512_341.349_718_937_77, 6_788_984.929_577_299, 131.401_925_229_455_9),
        dvec3(512_343.509_859_468_9, 6_788_998.634_788_65, 125.700_962_614_727_96),
    ];
    let eye = dvec3(512_300.286_860_774_5, 6_788_987.052_124_015, 120.945_516_911_950_18);
    let far = dvec3(512_354.417_115_098_7, 6_788_995.227_657_956, 82.175_990_069_515_5);
    let upper = [
        dvec3(512_341.296_442_450_66, 6_789_020.896_171_022, 138.912_004_965_242_26),
        dvec3(512_332.602_603_839_07, 6_789_002.041_919_343, 169.225_935_159_940_43),
        MAP,
    ];
    let lower = [
        dvec3(512_336.922_884_901_3, 6_789_029.452_342_044, 157.824_009_930_484_5),
        dvec3(512_341.243_165_963_5, 6_789_056.862_764_744, 146.422_084_701_028_58),
        MAP,
    ];
    let opposite = dvec3(512_391.053_139_225_46, 6_789_037.627_875_985, 119.054_483_088_049_82);
    let view = View { eye: Some(eye), forward: dvec3(0.013_664_507, 0.335_706_73, -0.941_867_439) };
    for on_it in [&[MAP][..], &[needle[0], MAP]] {
        let side = [far, MAP, needle[2]];
        let scene = scene_of(&[on_it, &needle, &side, &[opposite], &[eye], &upper, &lower]);
        judged(&scene, &Options::DEFAULT, &view, RAYS);
    }
}

/// The second face is hinged on the first, and its free corner is over 20 δ behind it. The third cuts
/// it so that one triangle of a piece is a sliver along the hinge, within δ/4 of the first.
#[test]
fn a_sliver_of_a_face_that_sinks_behind_another_goes_by_depth() {
    let hinge = [dvec3(-1.0, -0.97, -1.0), dvec3(0.28, 0.28, 0.27)];
    let scene = scene_of(&[
        &[hinge[1], dvec3(0.28, -0.63, 0.28), hinge[0]],
        &[DVec3::splat(-0.97), hinge[0], hinge[1]],
        &[dvec3(0.28, 0.27, 0.28), dvec3(-1.0, 0.28, -0.63), dvec3(0.94, 0.16, -0.1)],
    ]);
    let view = View { eye: Some(dvec3(0.84, 0.84, 1.02)), forward: -DVec3::ONE };
    let (_, tally) = judged(&scene, &Options::DEFAULT, &view, RAYS);
    assert!(tally.in_depth > 0 && tally.in_one_plane > 0, "{tally:?}");
}
