//! The checker rejects meshes that break a promise.

use trireme::meshing::Options;
use trireme::triangulate::{FillRule, NO_EDGE};

use super::cases::square;
use super::check::{Case, Meshed, check};

fn plate() -> Case {
    Case::default()
        .with_loop(square(10.0))
        .with_loop([[6.0, 6.0], [8.0, 6.0], [7.0, 8.0]])
        .with_line([[1.0, 2.0], [12.0, 3.0]])
        .with_points([[2.0, 7.0], [2.0, 7.0]])
}

#[track_caller]
fn assert_rejected(case: &Case, mesh: &Meshed, words: &str) {
    let fault = check(case, mesh).unwrap_err();
    assert!(fault.contains(words), "{fault}");
}

#[test]
fn a_damaged_mesh_is_rejected() {
    let (case, sound) = (plate(), plate().checked());
    let damaged = |words, damage: &dyn Fn(&mut Meshed)| {
        let mut mesh = sound.clone();
        damage(&mut mesh);
        assert_rejected(&case, &mesh, words);
    };
    let relabel = |mesh: &mut Meshed, old, new| {
        mesh.source_edges.iter_mut().filter(|source| **source == old).for_each(|s| *s = new);
    };
    damaged("not counter-clockwise", &|mesh| mesh.triangles[0].swap(0, 1));
    damaged("does not lie on its source", &|mesh| relabel(mesh, 0, 2));
    damaged("input edge 0 is missing", &|mesh| relabel(mesh, 0, NO_EDGE));
    damaged("not Delaunay", &|mesh| relabel(mesh, 7, NO_EDGE));
    damaged("not on the border", &|mesh| mesh.twins.fill(NO_EDGE));
    damaged("from its parents' sum", &|mesh| mesh.points[11].z += 1e-9);
    damaged("used for an earlier one", &|mesh| {
        mesh.triangles.as_flattened_mut().iter_mut().filter(|v| **v == 9).for_each(|v| *v = 10);
    });
    damaged("covered 2 times", &|mesh| {
        mesh.triangles.extend_from_within(..);
        mesh.twins.extend_from_within(..);
        mesh.source_edges.extend_from_within(..);
    });
}

#[test]
fn the_mesh_of_another_request_is_rejected() {
    let asked = |change: &dyn Fn(&mut Options)| {
        let mut case = plate();
        change(&mut case.options);
        case
    };
    let (plain, fine) = (plate().checked(), asked(&|options| options.min_angle = 30.0).checked());
    assert_rejected(&asked(&|options| options.min_angle = 20.0), &plain, "has an angle");
    assert_rejected(&asked(&|options| options.max_area = 5.0), &plain, "too large");
    assert_rejected(&asked(&|options| options.fill_rule = FillRule::NonZero), &plain, "covered 0");
    assert_rejected(&plate(), &fine, "no crossing");
    let kept = asked(&|options| (options.min_angle, options.keep_boundary) = (30.0, true));
    assert_rejected(&kept, &fine, "not kept");

    let mut more = plate();
    more.lines.push(vec![3, 6]);
    more.lines.push(vec![0, 9]);
    assert_rejected(&more, &plain, "is missing");
    let mut moved = (plate(), plain);
    (moved.0.points[10].x, moved.1.points[10].x) = (3.0, 3.0);
    assert_rejected(&moved.0, &moved.1, "not a vertex");
}
