//! The exact order, on many small scenes. The large ones, and the original, are in c_tests/depth.

mod check;
mod painting;
mod rays;

use std::convert::identity;
use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use trireme::depth;
use trireme::depth::camera::{Camera, Conventions, Pose};
use trireme::surfaces::{Triangle, TriangleList};
use trireme::threads::Threads;

type Shape = Vec<[Vec3; 3]>;

fn camera(midpoint: Vec3, target: Vec3) -> Camera {
    let above = target + Vec3::Z * (midpoint - target).abs().max_element();
    Camera::new(&Pose { midpoint, target, above, eye_offset: 0.0 }, Conventions::default())
}

/// Orders `shape` with room for so many more triangles, and checks the pieces.
fn run(shape: &Shape, camera: &Camera, room: usize, threads: Threads) -> (Vec<Triangle>, Vec<u32>) {
    let numbered = |(index, &corners)| Triangle { corners, style: index as f32 };
    let given: Vec<_> = (0u32..).zip(shape).map(numbered).collect();
    let mut records = given.clone();
    records.resize(given.len() + room, Triangle::default());
    let mut order = vec![u32::MAX; records.len()];
    let mut list = TriangleList::new(&mut records, given.len());
    depth::exactly(&mut list, camera, &mut order, threads).unwrap();
    order.truncate(list.triangles().len());
    check::pieces(&given, list.triangles(), &order);
    (list.triangles().to_vec(), order)
}

/// `shape` as it is cut for `camera`, once its order has been found right.
fn ordered(shape: &Shape, camera: &Camera) -> Shape {
    const ROOM: usize = 4000;
    let (triangles, order) = run(shape, camera, ROOM, Threads::ONE);
    assert!(triangles.len() < shape.len() + ROOM, "the list filled up");
    if let Err(fault) = check::order(&triangles, &order, camera, identity) {
        panic!("{fault}, seen from {}", camera.eye);
    }
    triangles.iter().map(|triangle| triangle.corners).collect()
}

/// Runs `test` with many seeds; more if DEPTH_TEST_SCALE says how many times more.
fn for_seeds(count: u64, test: impl Fn(&mut Pcg32)) {
    let scale = std::env::var("DEPTH_TEST_SCALE").map_or(1, |text| text.parse().unwrap());
    for seed in 0..count * scale {
        println!("seed {seed}");
        test(&mut Pcg32::seed_from_u64(seed));
    }
}

fn point(random: &mut Pcg32, reach: f32) -> Vec3 {
    Vec3::from(random.random::<[f32; 3]>()) * 2.0 * reach - reach
}

fn lattice_point(random: &mut Pcg32, reach: f32) -> Vec3 {
    point(random, reach + 0.5).round()
}

fn outside(random: &mut Pcg32) -> Camera {
    camera(point(random, 1.0).normalize() * 6.0, Vec3::ZERO)
}

fn soup(random: &mut Pcg32, count: usize, size: f32) -> Shape {
    let mut triangle = |_| {
        let centre = point(random, 1.0);
        [(); 3].map(|()| centre + point(random, size))
    };
    (0..count).map(&mut triangle).collect()
}

fn moved(shape: &Shape, change: impl Fn(Vec3) -> Vec3) -> Shape {
    shape.iter().map(|corners| corners.map(&change)).collect()
}

/// As TDSTRI lists it.
fn height_field(us: &[f32], vs: &[f32], mut height: impl FnMut() -> f32) -> Shape {
    let nodes: Vec<Vec<_>> =
        us.iter().map(|&u| vs.iter().map(|&v| vec3(u, v, height())).collect()).collect();
    let cells = nodes.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    cells.flat_map(|(low, high)| [[low[1], low[0], high[0]], [high[0], high[1], low[1]]]).collect()
}

fn on_circle(turns: f32, radius: f32, w: f32) -> Vec3 {
    vec3(radius * (TAU * turns).cos(), radius * (TAU * turns).sin(), w)
}

/// Blades round a ring, each lying over the start of the next.
fn ring_of_blades(count: usize) -> Shape {
    let blade = |k| {
        let (start, end) = ((k as f32 - 0.2) / count as f32, (k as f32 + 1.15) / count as f32);
        [on_circle(start, 1.0, 0.0), on_circle(end, 1.0, 0.3), on_circle(end, 0.7, 0.3)]
    };
    (0..count).map(blade).collect()
}

#[test]
fn the_judge_rejects_a_wrong_order() {
    let view = camera(vec3(0.1, 0.2, 5.0), Vec3::ZERO);
    let big = [vec3(-2.0, -2.0, 0.0), vec3(2.0, -2.0, 0.0), vec3(0.0, 2.0, 0.0)];
    let small = big.map(|corner| corner / 9.0 - Vec3::Z * 1e-5);
    let (triangles, order) = run(&vec![big, small], &view, 0, Threads::ONE);
    assert_eq!(order, [1, 0]);
    assert!(check::order(&triangles, &[1, 0], &view, identity).is_ok());
    assert!(check::order(&triangles, &[0, 1], &view, identity).is_err());
}

#[test]
fn the_judge_rejects_wrong_pieces() {
    let [a, b, c] = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let middle = b.midpoint(c);
    let accepts = |pieces: &[[Vec3; 3]], order: &[u32]| {
        let record = |&corners: &[Vec3; 3]| Triangle { corners, style: 0.0 };
        let pieces: Vec<_> = pieces.iter().map(record).collect();
        std::panic::catch_unwind(|| check::pieces(&[record(&[a, b, c])], &pieces, order)).is_ok()
    };
    assert!(accepts(&[[a, b, middle], [a, middle, c]], &[1, 0]));
    assert!(!accepts(&[[a, b, middle], [a, middle, c]], &[1, 1]), "no permutation");
    assert!(!accepts(&[[a, b, middle]], &[0]), "a lost piece");
    assert!(!accepts(&[[a, b, middle], [a, c, middle]], &[0, 1]), "a piece turned over");
    assert!(!accepts(&[[a, b, c], [a, middle, c]], &[0, 1]), "too much area");
    assert!(!accepts(&[[a, b, middle], [a, b, middle]], &[0, 1]), "one piece for another");
    assert!(!accepts(&[[a, b, middle], [a, middle.with_z(1e-5), c]], &[0, 1]), "a stray corner");
}

#[test]
fn shallow_crossings_are_left_only_if_their_cuts_would_fill_the_list() {
    const TOLERANCE: f64 = 1e-3;
    let view = camera(vec3(1.0, 2.0, 9.0), Vec3::ZERO);
    let floor = [vec3(-2.0, -2.0, 0.0), vec3(2.0, -2.0, 0.0), vec3(0.0, 2.0, 0.0)];
    let tilted =
        |slope: f32| [vec3(-1.0, -1.0, -slope), vec3(1.0, -1.0, -slope), vec3(0.0, 1.0, slope)];
    let returned = |slope: f32, capacity: usize| {
        let (mut records, mut order) = (vec![Triangle::default(); capacity], vec![0; capacity]);
        let mut list = TriangleList::new(&mut records, 0);
        [floor, tilted(slope)].into_iter().for_each(|corners| list.push(corners, 0.0));
        depth::exactly_or_within(&mut list, &view, TOLERANCE, &mut order, Threads::ONE).unwrap();
        list.triangles().len()
    };
    assert_eq!([2, 3, 4, 5].map(|capacity| returned(0.9e-3, capacity)), [2, 2, 2, 4]);
    assert_eq!([2, 3, 4, 5].map(|capacity| returned(2e-3, capacity)), [2, 3, 4, 4]);
}

#[test]
fn soup_is_ordered_at_any_scale_and_offset() {
    let frames =
        [(1.0, 0.0), (1e10, 0.0), (1e-12, 0.0), (1e36, 0.0), (1e-36, 0.0), (1.0, 1e4), (1.0, -3e5)];
    for_seeds(6, |random| {
        for (scale, offset) in frames {
            let place = |point: Vec3| point * scale + offset;
            let view = camera(place(outside(random).eye), place(Vec3::ZERO));
            ordered(&moved(&soup(random, 120, 0.4), place), &view);
        }
    });
}

#[test]
fn the_eye_may_be_anywhere() {
    for_seeds(15, |random| {
        let shape = soup(random, 25, 1.0);
        ordered(&shape, &camera(point(random, 0.7), point(random, 1.0)));
        ordered(&shape, &camera(shape[0][0], point(random, 1.0)));
        ordered(&shape, &camera(point(random, 1e7), Vec3::ZERO));
        ordered(&moved(&shape, |point| point * 1e-6), &camera(point(random, 5.0), Vec3::ONE));
    });
}

#[test]
fn triangles_of_very_different_sizes_are_ordered() {
    for_seeds(20, |random| {
        let mut shape = Shape::new();
        for scale in [1e-5, 1e-2, 1.0, 1e3] {
            shape.extend(moved(&soup(random, 8, 1.0), |point| point * scale));
        }
        shape.extend(soup(random, 10, 1.0).iter().map(|&[a, b, c]| [a, b, b + c * 1e-4]));
        ordered(&shape, &outside(random));
    });
}

#[test]
fn shared_corners_edges_and_planes_are_ordered() {
    for_seeds(100, |random| {
        let shape: Shape = (0..14).map(|_| [(); 3].map(|()| lattice_point(random, 1.0))).collect();
        let eye = lattice_point(random, 3.0);
        ordered(&shape, &camera(eye, Vec3::ZERO));
        let turn = Quat::from_scaled_axis(point(random, 2.0));
        ordered(&moved(&shape, |point| turn * point), &camera(turn * eye, Vec3::ZERO));
    });
}

#[test]
fn touching_is_not_crossing() {
    for_seeds(30, |random| {
        // Three families of walls that meet in T-junctions, and overlapping sheets on the floor.
        let mut shape = Shape::new();
        for level in 0..4 {
            let sheet = soup(random, 6, 1.0);
            shape.extend(moved(&sheet, |point| point.with_z(level as f32 / 2.0)));
            let [a, b] = [(); 2].map(|()| point(random, 1.0).with_z(level as f32 / 2.0));
            shape.push([a, b, point(random, 1.0).with_z((level + 1) as f32 / 2.0)]);
        }
        let turn = Quat::from_scaled_axis(point(random, 2.0)).as_dquat();
        let turned = moved(&shape, |point| (turn * point.as_dvec3()).as_vec3());
        let noisy = moved(&shape, |point| point + Vec3::Z * 3e-8 * point.x.abs());
        for shape in [shape, turned, noisy] {
            assert_eq!(ordered(&shape, &outside(random)).len(), shape.len());
        }
    });
}

#[test]
fn one_cut_breaks_a_cycle_of_any_length() {
    for count in [3, 4, 7, 300] {
        let cut = ordered(&ring_of_blades(count), &camera(vec3(0.01, 0.02, 900.0), Vec3::ZERO));
        assert!((count + 1..=count + 2).contains(&cut.len()), "{count} became {}", cut.len());
    }
}

#[test]
fn a_cut_list_can_be_used_again() {
    for_seeds(20, |random| {
        let (shape, view) = (soup(random, 40, 0.7), outside(random));
        let cut = ordered(&shape, &view);
        assert_eq!(ordered(&cut, &view).len(), cut.len(), "the same eye needs no more cuts");
        ordered(&cut, &camera(view.eye + view.right.normal * 0.2, Vec3::ZERO));
    });
}

#[test]
fn a_list_that_is_too_short_ends_exactly_full() {
    for_seeds(4, |random| {
        let view = camera(vec3(0.1, 0.2, 9.0), Vec3::ZERO);
        for shape in [soup(random, 12, 1.0), ring_of_blades(3)] {
            let needed = ordered(&shape, &view).len() - shape.len();
            for room in 0..=needed {
                let (triangles, order) = run(&shape, &view, room, Threads::ONE);
                assert_eq!(triangles.len(), shape.len() + room);
                assert!(room < needed || check::order(&triangles, &order, &view, identity).is_ok());
            }
        }
    });
}

#[test]
fn a_full_list_is_wrong_only_where_a_cut_is_missing() {
    for_seeds(30, |random| {
        // Parallel sheets, and two triangles that cross each other in front of them.
        let level =
            |(k, corners): (usize, &[Vec3; 3])| corners.map(|p| p.with_z(p.x - k as f32 * 0.01));
        let mut shape: Shape = soup(random, 30, 1.0).iter().enumerate().map(level).collect();
        shape.push([vec3(-2.0, -2.0, 4.0), vec3(2.0, -2.0, 4.0), vec3(0.0, 2.0, 4.0)]);
        shape.push([vec3(0.0, 0.0, 3.0), vec3(0.5, 1.0, 5.0), vec3(0.0, -1.0, 5.0)]);
        let view = camera(vec3(0.1, 0.2, 9.0), Vec3::ZERO);
        let (triangles, mut order) = run(&shape, &view, 0, Threads::ONE);
        assert!(check::order(&triangles, &order, &view, identity).is_err());
        order.retain(|&index| index != 31);
        assert_eq!(check::order(&triangles, &order, &view, identity), Ok(()));
    });
}

#[test]
fn odd_triangles_are_kept_and_spoil_nothing() {
    for_seeds(20, |random| {
        let mut shape = soup(random, 60, 0.6);
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 9.97e36, -1e20, -9999.0];
        for (corners, value) in shape.iter_mut().zip(odd) {
            corners[random.random_range(0..3)][random.random_range(0..3)] = value;
        }
        let [a, b, _] = shape[20];
        shape.extend([shape[21], shape[21], [a, a, a], [a, b, b], [a, b, a.midpoint(b)]]);
        ordered(&shape, &outside(random));
    });
}

#[test]
fn a_piece_of_a_spike_is_cut_where_it_crosses_what_the_spike_only_touched() {
    let shape = [
        [[0.0, -1e10, -1e10], [0.0, 0.0, -1e10], [-1e10, 0.0, 9.700001e9]],
        [[-1e10, 1e10, -1e10], [-1e10, 0.0, 9.700001e9], [0.0, 0.0, -1e10]],
        [[-1e10, -1e10, -1e10], [-5.4e9, 4.6999997e9, -5.4e9], [5.5e9, 1e10, 1e10]],
        [[-5.4e9, 5.5e9, 1e10], [-5.4e9, -5.4e9, -1e10], [1e10, 1e10, -9.999e13]],
    ];
    let shape = shape.map(|corners| corners.map(Vec3::from)).to_vec();
    let view = camera(vec3(-7e15, -7e15, 8.9e16), vec3(1e10, 1e10, -1e10));
    let (triangles, order) = run(&shape, &view, 600, Threads::ONE);
    let source = |piece: Triangle| Triangle { corners: shape[piece.style as usize], ..piece };
    assert_eq!(check::order(&triangles, &order, &view, source), Ok(()));
}

#[test]
fn a_view_that_is_not_finite_cuts_nothing() {
    let random = &mut Pcg32::seed_from_u64(0);
    for bad in [f32::NAN, f32::INFINITY] {
        let view = Camera { eye: vec3(1.0, bad, 2.0), ..outside(random) };
        assert_eq!(run(&soup(random, 90, 1.0), &view, 100, Threads::ONE).0.len(), 90);
    }
}

#[test]
fn height_fields_need_no_cut() {
    for_seeds(60, |random| {
        let mut axis = || {
            let (count, step) =
                (random.random_range(2..9), [-0.5, 0.25][random.random_range(0..2)]);
            (0..count).map(|k| (k * (k + 1) / 2 - 6) as f32 * step).collect::<Vec<_>>()
        };
        let (us, vs) = (axis(), axis());
        let mut shape = height_field(&us, &vs, || random.random_range(-2.0..2.0));
        for eye in [point(random, 6.0), lattice_point(random, 3.0)] {
            assert_eq!(ordered(&shape, &camera(eye, point(random, 1.0))).len(), shape.len());
        }
        // These only look like height fields at first.
        let view = outside(random);
        ordered(&height_field(&[0.0, 1.0, 0.5, 2.0], &vs, || random.random()), &view);
        shape.last_mut().unwrap()[1] = point(random, 3.0);
        ordered(&shape, &view);
    });
}

/// Scenes whose boxes nearly all overlap, which the grid hands over to the plane tree.
#[test]
fn fans_stacks_and_sheets_are_ordered() {
    const COUNT: usize = 900;
    for_seeds(1, |random| {
        let share = |k: usize| k as f32 / COUNT as f32;
        let fan = |k| [Vec3::Z, on_circle(share(k), 1.0, 0.0), on_circle(share(k + 1), 1.0, 0.0)];
        let sheets = soup(random, COUNT, 1.0);
        let layered = |layers: usize| {
            let lift = |k: usize| vec3(0.0, 0.0, (k % layers) as f32 / layers as f32);
            (0..COUNT).map(|k| sheets[k].map(|p| p.with_z(0.25 * p.x) + lift(k))).collect()
        };
        for mut shape in [(0..COUNT).map(fan).collect(), layered(1), layered(5), layered(COUNT)] {
            let view = outside(random);
            assert_eq!(ordered(&shape, &view).len(), COUNT);
            Vec::extend(&mut shape, soup(random, 3, 0.2));
            ordered(&shape, &view);
        }
    });
}

/// Scenes that are large enough to be given coordinates of their own.
fn forests_and_layers(random: &mut Pcg32) -> Vec<Shape> {
    const COUNT: usize = 1100;
    let share = |k: usize| k as f32 / COUNT as f32;
    let nodes: Vec<_> = (0..25).map(|k| k as f32 / 48.0 - 0.25).collect();
    let spikes = height_field(&nodes, &nodes, || random.random_range(-1.0..1.0));
    let urchin = moved(&spikes, |point| (point * 2.0).with_z(1.0) * (1.0 + point.z * 0.7));
    let fan = |k| [Vec3::Z, on_circle(share(k), 1.0, 0.0), on_circle(share(k + 1), 1.0, 0.0)];
    let sheets = soup(random, COUNT, 1.0);
    let leaning = |lean: f32| {
        let height = |k: usize, x: f32| share(k) * (1.0 + lean * x);
        (0..COUNT).map(|k| sheets[k].map(|p| p.with_z(height(k, p.x + 2.1)))).collect()
    };
    let turn = Quat::from_scaled_axis(point(random, 2.0));
    let shapes = [spikes, urchin, (0..COUNT).map(fan).collect(), leaning(0.0), leaning(0.5)];
    shapes.iter().map(|shape| moved(shape, |point| turn * point)).collect()
}

#[test]
fn forests_and_layers_are_ordered_from_outside_and_inside() {
    for_seeds(1, |random| {
        for mut shape in forests_and_layers(random) {
            assert_eq!(ordered(&shape, &outside(random)).len(), shape.len());
            Vec::extend(&mut shape, soup(random, 2, 0.1));
            shape.push([point(random, 1.0), point(random, 1.0), Vec3::NAN]);
            ordered(&shape, &outside(random));
            ordered(&shape, &camera(point(random, 1.0), point(random, 1.0)));
        }
    });
}

#[test]
fn specks_among_many_huge_sheets_are_ordered() {
    for_seeds(2, |random| {
        let mut shape = soup(random, 1500, 0.002);
        let sheet = [vec3(-9.0, -9.0, 0.0), vec3(9.0, -4.0, 0.0), vec3(0.0, 9.0, 0.0)];
        shape.extend((0..300).map(|k| sheet.map(|p| p.with_z(k as f32 / 150.0 - 1.0))));
        ordered(&shape, &outside(random));
    });
}

#[test]
fn a_short_list_of_layers_gets_the_nearest_cut() {
    let view = camera(vec3(9.0, 0.0, 3.0), Vec3::ZERO);
    let sheet = [vec3(-1.0, -1.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(-1.0, 1.0, 0.0)];
    let mut shape: Shape = (0..1100).map(|k| sheet.map(|p| p.with_z(k as f32 * 1e-4))).collect();
    // Two pairs that cross. The far one is the first along the layers' normal.
    for place in [vec3(-4.0, 3.0, 1.0), vec3(4.0, 3.0, -1.0)] {
        shape.push(sheet.map(|p| p * 0.1 + place));
        shape.push(sheet.map(|p| vec3(p.x, 0.1 * p.y, p.y + 0.1) * 0.05 + place));
    }
    let (triangles, _) = run(&shape, &view, 2, Threads::ONE);
    assert!(triangles[shape.len()..].iter().all(|piece| piece.style >= 1102.0));
}

#[test]
fn many_large_triangles_that_all_cross_are_ordered() {
    for_seeds(2, |random| {
        let shape: Shape = (0..45).map(|_| [(); 3].map(|()| point(random, 1.0))).collect();
        ordered(&shape, &outside(random));
    });
}

#[test]
fn a_stack_whose_lowest_sheet_reaches_nearest_is_ordered() {
    let sheet = |k| {
        let share = k as f32 / 200.0;
        [vec3(-1.0, -1.0, 0.0), vec3(2.0 - share, 0.0, 0.0), vec3(-1.0, 1.0, 0.0)]
            .map(|p| p.with_z(0.1 * share))
    };
    let view = camera(vec3(6.0, 0.3, 3.0), Vec3::ZERO);
    assert!(run(&(0..200).map(sheet).collect(), &view, 9, Threads::ONE).1.into_iter().eq(0..200));
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let random = &mut Pcg32::seed_from_u64(0);
    let (shape, view) = (soup(random, 450_000, 0.005), outside(random));
    let alone = run(&shape, &view, 50_000, Threads::ONE);
    assert!(alone.0.len() > shape.len());
    assert!(alone == run(&shape, &view, 50_000, Threads::at_most(3)));
}

#[test]
fn of_two_that_share_their_nearest_corner_the_nearer_is_painted_later() {
    let camera = camera(vec3(6., 0., 0.), Vec3::ZERO);
    let near = [Vec3::X, vec3(0., 1., 0.), vec3(0., 0., 1.)];
    let far = [Vec3::X, vec3(0., 0., 1.), vec3(-1., -1., 0.)];
    assert_eq!(run(&vec![near, far], &camera, 4, Threads::ONE).1, [1, 0]);
    assert_eq!(run(&vec![far, near], &camera, 4, Threads::ONE).1, [0, 1]);
}
