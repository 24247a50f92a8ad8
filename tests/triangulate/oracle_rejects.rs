//! The oracle accepts a right triangulation, and each of its checks rejects the fault that it is for.

use trireme::geometry::DVec2;
use trireme::triangulate::FillRule;

use super::oracle::{self, Flat};
use super::shapes::{Done, Loop, corners, cube, rectangle};

/// A rectangle with a corner in the middle of its base, then other points that the faults use.
const POINTS: [[f64; 2]; 9] = [
    [0.0, 0.0],
    [2.0, 0.0],
    [4.0, 0.0],
    [4.0, 1.0],
    [0.0, 1.0],
    [1.0, 0.5],
    [0.0, 1.0 + f64::EPSILON],
    [0.0, 0.0],
    [2.0, 0.5],
];

const RIGHT: [[u32; 3]; 3] = [[0, 1, 4], [1, 3, 4], [1, 2, 3]];
const WITH_T_JUNCTION: [[u32; 3]; 4] = [[0, 1, 5], [0, 5, 4], [1, 3, 4], [1, 2, 3]];
const WITHOUT_A_CORNER: [[u32; 3]; 2] = [[0, 2, 3], [0, 3, 4]];
const NOT_DELAUNAY: [[u32; 3]; 3] = [[0, 1, 3], [0, 3, 4], [1, 2, 3]];

fn judge(triangles: &[[u32; 3]], check: impl Fn(&Flat)) {
    let (points, loops) = (corners(&POINTS), [corners(&POINTS[..5])]);
    let done = Done {
        points: points.iter().map(|point| point.extend(0.0)).collect(),
        triangles: triangles.to_vec(),
        sources: vec![0; triangles.len()],
    };
    let triangles = triangles.iter().map(|corners| corners.map(|k| points[k as usize])).collect();
    check(&Flat { loops: &loops, done: &done, triangles, rounding: 1e-13 });
}

/// Shows that `check` passes the right triangles, and fails the `wrong` ones with this `message`.
fn rejects(wrong: &[[u32; 3]], message: &str, check: fn(&Flat)) {
    judge(&RIGHT, check);
    let panic = std::panic::catch_unwind(|| judge(wrong, check)).expect_err(message);
    let said = panic.downcast::<String>().unwrap();
    assert!(said.contains(message), "{said}");
}

#[test]
fn a_triangle_that_is_turned_over_or_flat() {
    rejects(&[[0, 1, 4], [1, 4, 3]], "turned over", |flat| _ = flat.winding());
    rejects(&[[0, 2, 3], [0, 1, 2]], "flat", |flat| _ = flat.winding());
}

#[test]
fn a_missing_triangle() {
    rejects(&RIGHT[1..], "area", |flat| flat.has_area(4.0));
    rejects(&RIGHT[1..], "cover", |flat| flat.covers_once(FillRule::EvenOdd));
    rejects(&RIGHT[1..], "leaves the loops", |flat| flat.is_bounded_by(flat.loops));
}

#[test]
fn an_overlap_that_makes_up_for_a_gap() {
    let wrong = [[0, 1, 4], [1, 3, 4], [0, 8, 4]];
    judge(&wrong, |flat| flat.has_area(4.0));
    rejects(&wrong, "cover", |flat| flat.covers_once(FillRule::EvenOdd));
    rejects(&wrong, "two triangles on one side", |flat| flat.has_no_t_junction());
}

#[test]
fn a_t_junction() {
    rejects(&WITH_T_JUNCTION, "T-junction", |flat| flat.has_no_t_junction());
    rejects(&WITH_T_JUNCTION, "a crack", |flat| flat.has_no_crack(10.0));
}

#[test]
fn a_corner_that_is_left_out() {
    rejects(&WITHOUT_A_CORNER, "not used", |flat| flat.uses_the_rim());
    rejects(&WITHOUT_A_CORNER, "not used", |flat| flat.is_bounded_by(flat.loops));
}

#[test]
fn a_corner_that_has_moved_by_one_rounding() {
    let wrong = [[0, 1, 6], [1, 3, 6], [1, 2, 3]];
    rejects(&wrong, "leaves the loops", |flat| flat.is_bounded_by(flat.loops));
}

#[test]
fn a_diagonal_that_is_not_delaunay() {
    rejects(&NOT_DELAUNAY, "encircle", |flat| flat.is_delaunay());
    rejects(&NOT_DELAUNAY, "encircle", |flat| flat.is_delaunay_to_rounding());
}

#[test]
fn a_duplicate_in_place_of_the_lowest_index() {
    let wrong = [[7, 1, 4], [1, 3, 4], [1, 2, 3]];
    rejects(&wrong, "left == right", |flat| {
        oracle::uses_the_lowest_indices(flat.done, &flat.done.points);
    });
}

#[test]
#[should_panic(expected = "open edge")]
fn a_solid_with_a_hole() {
    let mut done = cube().triangulate(&Default::default());
    done.triangles.pop();
    oracle::is_closed(&done);
}

#[test]
fn areas_and_windings_are_those_worked_out_on_paper() {
    use FillRule::{AtLeastTwo, EvenOdd, Negative, NonZero, Positive};
    let clockwise: Loop = rectangle(5.0, 0.0, 8.0, 3.0).into_iter().rev().collect();
    let loops = [rectangle(0.0, 0.0, 2.0, 2.0), rectangle(1.0, 1.0, 3.0, 3.0), clockwise];
    let areas =
        [EvenOdd, NonZero, Positive, Negative, AtLeastTwo].map(|rule| oracle::area(&loops, rule));
    assert_eq!(areas, [15.0, 16.0, 7.0, 9.0, 1.0]);
    assert_eq!([oracle::winding(&loops), oracle::winding(&loops[..2])], [-1.0, 1.0]);
    assert!(oracle::has_crossings(&loops) && !oracle::has_crossings(&loops[1..]));
    let bow_tie = vec![DVec2::ZERO, DVec2::ONE, DVec2::X, DVec2::Y];
    assert_eq!(oracle::winding(&[bow_tie]), -1.0);
}
