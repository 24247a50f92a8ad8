//! The checkers reject wrong output, one kind of fault at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};

use trireme::geometry::DVec2;
use trireme::world::{SphereMesh, World};

use crate::check::{self, Arrays};
use crate::shapes::random;

/// What `check` says is wrong, if anything.
fn complaint(check: impl FnOnce()) -> Option<String> {
    let cause = catch_unwind(AssertUnwindSafe(check)).err()?;
    let text = cause.downcast_ref::<&str>().map(|text| text.to_string());
    text.or_else(|| cause.downcast_ref::<String>().cloned())
}

fn assert_rejected(cause: &str, check: impl FnOnce()) {
    let complaint = complaint(check);
    assert!(complaint.as_ref().is_some_and(|text| text.contains(cause)), "{cause}: {complaint:?}");
}

#[test]
fn broken_worlds_are_rejected() {
    type Check = fn(&Arrays, &[DVec2]);
    type Fault = fn(&mut Arrays);
    let faults: [(&str, Fault); 6] = [
        ("twins", |it| it.twins.swap(0, 1)),
        ("opposed", |it| it.triangles[0].swap(1, 2)),
        ("given points", |it| it.points[0].x += 1e-9),
        ("welded", |it| it.welded[7] = 8),
        ("area", |it| it.areas[0] += 1e-7),
        ("length", |it| it.lengths[0] += 1e-9),
    ];
    let points = random(1, 200);
    let worlds: [(_, Check); 2] = [
        (World::on_map(&points, 0), check::map_arrays),
        (World::on_sphere(&points), check::globe_arrays),
    ];
    for (world, check) in worlds {
        let right = Arrays::of(&world.unwrap());
        assert_eq!(complaint(|| check(&right, &points)), None);
        for (cause, fault) in faults {
            let mut wrong = right.clone();
            fault(&mut wrong);
            assert_rejected(cause, || check(&wrong, &points));
        }
    }
}

#[test]
fn closed_meshes_of_the_wrong_shape_are_rejected() {
    let points = random(1, 200);
    let [map, globe] =
        [World::on_map(&points, 0), World::on_sphere(&points)].map(|it| Arrays::of(&it.unwrap()));
    let mirrored = |mut arrays: Arrays| {
        arrays.points.iter_mut().for_each(|point| point.x = -point.x);
        arrays
    };
    let (inside_out_map, inside_out_globe) = (mirrored(map.clone()), mirrored(globe.clone()));
    assert_rejected("not clockwise", || check::map_arrays(&inside_out_map, &inside_out_map.points));
    assert_rejected("not clockwise", || {
        check::globe_arrays(&inside_out_globe, &inside_out_globe.points)
    });

    // Stretching keeps a mesh closed, but not Delaunay.
    let mut stretched = map;
    stretched.points.iter_mut().for_each(|point| point.x *= 0.5);
    assert_rejected("not Delaunay", || check::delaunay_on_map(&stretched));
    let mut moved = globe;
    moved.points.iter_mut().for_each(|point| point.y *= 0.9);
    assert_rejected("not Delaunay", || check::delaunay_on_globe(&moved));
}

#[test]
fn solids_that_are_open_or_face_inward_are_rejected() {
    let world = World::on_map(&random(1, 2000), 0).unwrap();
    let SphereMesh { positions, triangles } = world.to_sphere_mesh().unwrap();
    assert_rejected("open", || check::solid(&positions, &triangles[1..]));
    assert_rejected("same ends", || check::solid(&positions, &triangles.repeat(2)));
    let weld = |&[a, b, c]: &[u32; 3]| [a, c, b].map(|vertex| world.welded()[vertex as usize]);
    let unflipped: Vec<_> = world.triangles().iter().map(weld).collect();
    assert_rejected("inward", || check::solid(&positions, &unflipped));
}
