//! A world on the unit sphere is a closed solid whose triangles all face outward.

use trireme::geometry::DVec2;
use trireme::world::{SphereMesh, World};

use crate::check;
use crate::shapes::{crowd, graticule, grid, landmarks, random, ring};

/// The share of the world's triangles that its checked solid has under the same index.
fn share_kept(world: &World) -> f64 {
    let SphereMesh { positions, triangles } = world.to_sphere_mesh().unwrap();
    check::solid(&positions, &triangles);
    let mut places = world.points().iter().zip(&positions);
    assert!(places.all(|(&point, position)| check::on_globe(point).distance(*position) < 1e-9));
    let welded = |corners: &[u32; 3]| corners.map(|vertex| world.welded()[vertex as usize]);
    let pairs = world.triangles().iter().zip(&triangles);
    pairs.filter(|(old, new)| welded(old).iter().all(|vertex| new.contains(vertex))).count() as f64
        / triangles.len() as f64
}

fn on_map(points: &[DVec2], seam_points: usize) -> World {
    World::on_map(points, seam_points).unwrap()
}

#[test]
fn ordinary_maps_keep_nearly_all_of_their_triangles() {
    let sets = (0..40).map(|seed| random(seed, 2000)).chain([random(1, 100_000), grid(0.05)]);
    for (number, points) in sets.chain([graticule(45)]).enumerate() {
        let kept = share_kept(&on_map(&points, 0));
        assert!(kept > 0.9, "set {number} keeps {kept}");
    }
}

#[test]
fn a_globe_keeps_every_triangle() {
    assert_eq!(share_kept(&World::on_sphere(&random(1, 2000)).unwrap()), 1.0);
}

#[test]
fn the_coarsest_maps_face_outward() {
    for seed in 0..40 {
        for count in [0, 1, 2, 3, 5, 8, 20, 100] {
            for seam_points in [0, 1, 2, 3, 50] {
                share_kept(&on_map(&random(seed, count), seam_points));
            }
        }
    }
}

#[test]
fn maps_of_lines_rings_and_crowds_face_outward() {
    let line = (-500..=500).map(|step| DVec2::new(2.0, 0.9) * f64::from(step) / 500.0).collect();
    for points in [line, ring(2000, 0.5), ring(300, 1.0 - 1e-9), random(1, 50).repeat(2)] {
        share_kept(&on_map(&points, 0));
    }
    for centre in landmarks() {
        for size in [1e-2, 1e-7, 1e-15] {
            share_kept(&on_map(&crowd(7, 200, centre, size), 0));
        }
    }
}
