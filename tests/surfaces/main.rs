//! What the generators promise beyond agreeing with NCAR's, which `c_tests/tdpack` checks.

mod check;

use std::collections::HashSet;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::surfaces::{
    self, Axis, Bounds, Error, Field, Marker, Solid, Triangle, TriangleList, Vec3,
};
use trireme::threads::Threads;

const UNIT_BOX: Bounds = Bounds { min: Vec3::ZERO, max: Vec3::ONE };

fn made(capacity: usize, make: impl FnOnce(&mut TriangleList)) -> Vec<Triangle> {
    let mut records = vec![Triangle::default(); capacity];
    let mut list = TriangleList::new(&mut records, 0);
    make(&mut list);
    list.triangles().to_vec()
}

/// A field on whole coordinates that is high on its outside, so that its surface at 0 is closed.
struct Island {
    axes: [Vec<f32>; 3],
    values: Vec<f32>,
}

impl Island {
    fn new(size: [usize; 3], mut inside: impl FnMut() -> f32) -> Self {
        let values = (0..size.iter().product()).map(|n: usize| {
            let node = [n % size[0], n / size[0] % size[1], n / size[0] / size[1]];
            if (0..3).any(|k| node[k].is_multiple_of(size[k] - 1)) { 1.0 } else { inside() }
        });
        Self {
            values: values.collect(),
            axes: size.map(|count| (0..count).map(|n| n as f32).collect()),
        }
    }

    fn surface(&self, capacity: usize, threads: usize) -> Vec<Triangle> {
        let axes = self.axes.each_ref().map(Vec::as_slice);
        let field =
            Field { axes, values: &self.values, row_length: axes[0].len(), rows: axes[1].len() };
        made(capacity, |list| {
            surfaces::isosurface(list, &field, 0.0, 1.0, Threads::at_most(threads)).unwrap()
        })
    }
}

#[test]
fn the_measures_reject_a_surface_that_is_open_doubled_or_inside_out() {
    let [o, x, y, z] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let right = [[o, y, x], [o, x, z], [o, z, y], [x, y, z]]
        .map(|corners| Triangle { corners, style: 0.0 });
    assert!(check::is_closed(&right) && (check::volume(&right) - 1.0 / 6.0).abs() < 1e-15);
    assert!((check::area(&right) - 3.0 - 3f64.sqrt()).abs() < 1e-15);

    assert!(
        !check::is_closed(&right[1..]) && !check::is_closed(&[&right[..], &right[..1]].concat())
    );
    let (mut cracked, mut turned) = (right, right);
    cracked[3].corners[0].x = 1f32.next_up();
    turned[3].corners.swap(0, 1);
    assert!(!check::is_closed(&cracked) && !check::is_closed(&turned));
    turned[..3].iter_mut().for_each(|face| face.corners.swap(0, 1));
    assert!(check::is_closed(&turned) && check::volume(&turned) < 0.0);
    assert!(check::edges(&[right, right].concat()).values().all(|&uses| uses == 2));
}

#[test]
fn the_isosurface_of_noise_is_a_manifold_with_one_vertex_on_each_crossed_edge() {
    let mut random = Pcg64::seed_from_u64(1);
    for size in [[12, 11, 31], [9, 7, 32], [5, 13, 33], [8, 8, 63], [7, 6, 100]] {
        let sign = [-1.0, 1.0];
        let island =
            Island::new(size, || random.random_range(0.1..1.0) * sign[random.random_range(0..2)]);
        let surface = island.surface(30_000, 1);
        assert!(check::is_closed(&surface) && check::volume(&surface) > 0.0);
        assert!(check::edges(&surface).values().all(|&uses| uses == 1));

        let (values, strides) = (&island.values, [1, size[0], size[0] * size[1]]);
        let crossed =
            |stride| values.iter().zip(&values[stride..]).filter(|&(a, b)| a * b < 0.0).count();
        let vertices: HashSet<_> =
            check::edges(&surface).into_keys().map(|[from, _]| from).collect();
        assert_eq!(vertices.len(), strides.map(crossed).iter().sum());
        for vertex in vertices {
            let point = Vec3::from_array(vertex.map(f32::from_bits));
            let node: usize = (0..3).map(|k| point[k] as usize * strides[k]).sum();
            let along = point.fract().max_position();
            let (from, to) = (values[node], values[node + strides[along]]);
            assert!((from + point.fract()[along] * (to - from)).abs() < 1e-4);
        }
    }
}

#[test]
fn an_isosurface_stays_closed_and_in_its_box_whatever_the_values() {
    let mut random = Pcg64::seed_from_u64(2);
    let sizes = [0.0, 1e-45, 1.0, 9.97e36, f32::MAX, f32::INFINITY, f32::NAN];
    let island = Island::new([14; 3], || {
        sizes[random.random_range(0..7)] * [-1.0, 1.0][random.random_range(0..2)]
    });
    let surface = island.surface(30_000, 1);
    assert!(surface.len() > 3000 && check::is_closed(&surface));
    let mut numbers =
        surface.iter().flat_map(|triangle| triangle.corners).flat_map(|corner| corner.to_array());
    assert!(numbers.all(|x| (0.0..=13.0).contains(&x)));
}

#[test]
fn an_isosurface_is_the_same_on_any_threads_and_overflow_keeps_its_start() {
    let mut random = Pcg64::seed_from_u64(3);
    let island = Island::new([90, 80, 100], || random.random_range(-0.01..1.0));
    let whole = island.surface(100_000, 1);
    assert!((40_000..100_000).contains(&whole.len()));
    for (capacity, threads) in [(100_000, 3), (20_001, 3), (20_001, 1), (1, 2)] {
        assert!(island.surface(capacity, threads) == whole[..capacity.min(whole.len())]);
    }
}

#[test]
fn a_height_field_has_each_cell_in_turn_on_any_threads_and_in_any_room() {
    for (nu, nv) in [(2, 2), (3, 4), (2, 5), (4, 6), (3, 11), (700, 203)] {
        let (u, v): (Vec<_>, Vec<_>) =
            ((0..nu).map(|i| i as f32).collect(), (0..nv).map(|j| -j as f32).collect());
        let heights: Vec<_> = (0..(nu + 1) * nv - 1).map(|n| n as f32).collect();
        let node = |i: i32, j: i32| Vec3::new(i as f32, -j as f32, (j * (nu + 1) + i) as f32);
        let cells = (0..nu - 1).flat_map(|i| (0..nv - 1).map(move |j| (i, j)));
        let halves = |(i, j)| {
            let (left, right) = (node(i, j + 1), node(i + 1, j));
            [[left, node(i, j), right], [right, node(i + 1, j + 1), left]]
        };
        let all: Vec<_> =
            cells.flat_map(halves).map(|corners| Triangle { corners, style: 7.0 }).collect();
        for capacity in (0..all.len().min(42)).chain([all.len() - 1, all.len() + 9]) {
            let field = made(capacity, |list| {
                let (row, threads) = (nu as usize + 1, Threads::at_most(3));
                surfaces::height_field_in_parallel(list, [&u, &v], &heights, row, 7.0, threads)
                    .unwrap();
            });
            assert!(field == all[..capacity.min(all.len())], "{nu} by {nv} in {capacity}");
        }
    }
}

#[test]
fn cuts_keep_area_and_winding_however_little_room_there_is() {
    let mut random = Pcg64::seed_from_u64(4);
    let mut corner = || Vec3::from_array([0; 3].map(|_| random.random_range(-3..=3) as f32));
    let soup: Vec<_> = (0..40).map(|_| [corner(), corner(), corner()]).collect();
    let is_across = |piece: &Triangle| {
        piece.corners.iter().any(|corner| corner.y < 1.0)
            && piece.corners.iter().any(|corner| corner.y > 1.0)
    };
    for capacity in 40..120 {
        let pieces = made(capacity, |list| {
            soup.iter().zip(0..).for_each(|(&corners, n)| list.push(corners, n as f32));
            surfaces::cut(list, Axis::V, 1.0);
        });
        assert!(pieces.len() == capacity || !pieces.iter().any(is_across));
        for (&corners, n) in soup.iter().zip(0..) {
            let own: Vec<_> =
                pieces.iter().copied().filter(|piece| piece.style == n as f32).collect();
            let whole = check::vector_area(&Triangle { corners, style: 0.0 });
            assert!(whole.abs_diff_eq(own.iter().map(check::vector_area).sum(), 1e-4));
            assert!((check::area(&own) - whole.length()).abs() < 1e-4);
        }
    }
}

#[test]
fn markers_are_closed_solids_of_the_right_volume() {
    let (root3, root5) = (3f64.sqrt(), 5f64.sqrt());
    for (solid, volume) in [
        (Solid::Tetrahedron, 8.0 * root3 / 27.0),
        (Solid::Octahedron, 4.0 / 3.0),
        (Solid::Cube, 8.0 * root3 / 9.0),
        (Solid::Icosahedron, 2.0 / 3.0 * (10.0 + 2.0 * root5).sqrt()),
    ] {
        let marker = Marker { solid, radius: 2.0, style: 1.0, clip: None };
        let faces = made(99, |list| surfaces::marker(list, &marker, Vec3::X).unwrap());
        assert!(check::is_closed(&faces));
        assert!((check::volume(&faces) / 8.0 - volume).abs() < 1e-6, "{solid:?}");
    }
}

#[test]
fn clipping_keeps_an_eighth_of_a_solid_at_a_corner_and_no_face_in_a_wall() {
    let clipped = |solid, radius, bounds| {
        let marker = Marker { solid, radius, style: 1.0, clip: Some(bounds) };
        made(99, |list| surfaces::marker(list, &marker, Vec3::ZERO).unwrap())
    };
    assert_eq!(clipped(Solid::Octahedron, 1.0, UNIT_BOX).len(), 1);
    assert!((check::area(&clipped(Solid::Cube, 0.75f32.sqrt(), UNIT_BOX)) - 1.5).abs() < 1e-6);

    let all = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
    let corner = clipped(Solid::Cube, 1.0, all)[0].corners[0].abs();
    assert_eq!(clipped(Solid::Cube, 1.0, Bounds { max: corner, ..all }).len(), 6);
}

/// The centres of the octahedra put along a path that is parallel to U.
fn trail(u: &[f32], radius: f32, gap: f32, clip: Option<Bounds>) -> Result<Vec<f32>, Error> {
    let (marker, level) =
        (Marker { solid: Solid::Octahedron, radius, style: 1.0, clip }, vec![0.5; u.len()]);
    let mut outcome = Ok(());
    let faces =
        made(800, |list| outcome = surfaces::trail(list, &marker, [u, &level, &level], gap));
    let centre =
        |faces: &[Triangle]| faces.iter().flat_map(|face| face.corners).sum::<Vec3>().x / 24.0;
    assert!(outcome.is_ok() || faces.is_empty());
    outcome.map(|()| faces.chunks(8).map(centre).collect())
}

#[test]
fn a_trail_is_evenly_spaced_and_ignores_repeated_points() -> Result<(), Error> {
    let centres = trail(&[0.0, 0.0, 4.0, 4.0, 4.0, 10.0, 10.0], 0.5, 0.2, None)?;
    assert_eq!(centres.len(), 9);
    assert!(centres.iter().zip(0..).all(|(u, k)| (u - k as f32 * 9.995 / 8.0).abs() < 1e-5));
    Ok(())
}

#[test]
fn degenerate_trails_end() -> Result<(), Error> {
    assert_eq!(trail(&[2.0, 2.0], 1.0, 0.0, None)?, [2.0]);
    assert_eq!(trail(&[0.0, 0.001], 1.0, -1.9999, None)?, [0.0]);
    assert_eq!(trail(&[0.0, 1.0], 1.0, -2.0, None)?, []);
    assert_eq!(trail(&[0.0], 1.0, 0.0, None)?, []);
    assert_eq!(trail(&[0.0, 1e30], 1e-30, 0.0, None)?.len(), 100);
    assert_eq!(
        trail(&[0.0, f32::NAN], 1.0, 0.0, None),
        Err(Error::NotFinite("a point of the path"))
    );
    Ok(())
}

#[test]
fn a_trail_spends_no_time_far_from_its_box() -> Result<(), Error> {
    assert_eq!(trail(&[2.0, 1e30], 1e-9, 0.0, Some(UNIT_BOX))?, []);
    assert_eq!(trail(&[-1e6, 1e6], 1e-6, 0.0, Some(UNIT_BOX))?.len(), 100);
    // The box is inside each of these markers, and never meets a face.
    let speck = Bounds { min: Vec3::splat(0.49), max: Vec3::splat(0.51) };
    let path: Vec<f32> = (0..3000).map(|n| 0.45 + 0.1 * (n % 2) as f32).collect();
    assert_eq!(trail(&path, 1.0, -1.9999, Some(speck)), Err(Error::TooManyMarkers));
    Ok(())
}
