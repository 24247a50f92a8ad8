//! Points a few roundings apart, on which splitting an edge can turn a triangle over.

use trireme::geometry::DVec3;
use trireme::meshing::Options;
use trireme::triangulate::FillRule;

use super::cases::check_awkward;
use super::check::Case;

#[test]
fn a_crossing_inside_a_cluster() {
    let points = [
        [-1.2508566957869456, 0.6598162824642664],
        [-1.2508566957868794, 0.6598162824643915],
        [-1.2508566957870706, 0.6598162824643323],
        [-1.2508566957870044, 0.6598162824644574],
        [-1.2508566957869385, 0.6598162824645823],
        [0.6598162824642664, 1.2508566957869456],
        [0.6598162824642664, 1.2508566957869456],
        [0.6598162824642664, 1.2508566957869456],
        [0.29552020666133955, -0.955336489125606],
        [-0.955336489125606, -0.29552020666133955],
        [-1.2508566957869385, 0.6598162824645823],
        [0.29552020666133955, -0.955336489125606],
        [-1.2508566957870706, 0.6598162824643323],
    ];
    let points = points.map(|[x, y]| DVec3::new(x, y, 0.0)).to_vec();
    let options = Options {
        min_angle: 33.0,
        max_area: 0.03505882352941171,
        fill_rule: FillRule::EvenOdd,
        keep_boundary: true,
        triangle_limit: 20000,
        ..Options::default()
    };
    let case = Case { points, loops: None, lines: vec![vec![6, 7, 8, 9, 10, 11, 12]], options };
    assert_eq!(check_awkward(&case).err(), None);
}

#[test]
fn refining_an_edge_that_ends_in_a_cluster() {
    let points = [
        [16.831760728457983, 3.11317053499156],
        [16.831760728458324, 3.113170534991457],
        [16.83176072845834, 3.1131705349914833],
        [16.831760728457983, 3.1131705349915633],
        [-4.618713977249865, -8.75599687050862],
        [-4.618713977249865, -8.75599687050862],
        [16.831760728458324, 3.1131705349914562],
        [-14.172078868505926, -11.711198937122013],
        [-10.350732912003501, -10.529118110476656],
        [-10.350732912003963, -10.529118110477532],
        [-10.350732912002643, -10.529118110475029],
        [-10.350732912003501, -10.529118110476656],
        [-10.350732912002776, -10.529118110475281],
        [16.83176072845966, 3.1131705349939844],
        [16.83176072846098, 3.113170534996487],
        [16.831760728462296, 3.113170534998988],
        [16.831760728463617, 3.1131705350014904],
        [16.83176072846494, 3.1131705350039915],
        [13.196325649285328, 25.01713391573891],
        [13.19632564928665, 25.01713391574141],
        [13.196325649287967, 25.017133915743916],
        [-13.196325649285328, -25.01713391573891],
        [-13.196325649284008, -25.01713391573641],
        [-13.196325649282691, -25.017133915733908],
        [-13.19632564928137, -25.017133915731407],
        [-13.19632564928005, -25.017133915728905],
        [-13.19632564927873, -25.0171339157264],
        [13.196325649285328, 25.01713391573891],
        [-13.196325649285328, -25.01713391573891],
        [-25.01713391573891, 13.196325649285328],
        [21.175371229141497, -0.7769512906524509],
        [-10.350732912003501, -10.529118110476656],
        [-17.03808833588274, -12.597759557106034],
        [-10.350732912003501, -10.529118110476656],
        [-10.350732912003501, -10.529118110476658],
    ];
    let points = points.map(|[x, y]| DVec3::new(x, y, 0.0)).to_vec();
    let options = Options {
        min_angle: 33.0,
        max_area: 199.99999999999994,
        fill_rule: FillRule::NonZero,
        keep_boundary: true,
        triangle_limit: 20000,
        ..Options::default()
    };
    let case = Case {
        points,
        loops: Some(vec![vec![7, 8], vec![24, 25, 26, 27, 28, 29, 30]]),
        lines: vec![vec![9, 10], vec![33, 34]],
        options,
    };
    assert_eq!(check_awkward(&case).err(), None);
}

/// A loop's edge that has the region on both sides must be split, even if the boundary is kept. That
/// needs the slivers beside it to be removed.
#[test]
fn a_kept_boundary_leaves_no_slivers_beside_the_inner_edges_of_loops() {
    let kept = |fill_rule| Options {
        min_angle: 33.0,
        fill_rule,
        keep_boundary: true,
        ..Options::default()
    };
    let [x, y] = [13.196325649285328, 25.01713391573891];
    let sharing_an_edge = Case::default()
        .with_loop([[x, y], [-x, -y], [-y, x]])
        .with_loop([[-11.876693084356798, -22.51542052416502]])
        .with_loop([[13.196325649302159, 25.017133915770813], [x, y], [-x, -y]])
        .with_points([
            [-14.172078868505926, -11.711198937122013],
            [-10.350732912003501, -10.529118110476656],
        ]);
    sharing_an_edge.with(kept(FillRule::NonZero)).checked();

    let [x, y] = [0.6598162824642664, 1.2508566957869456];
    let nearly_sharing = Case::default()
        .with_loop([[0.6598162824643915, 1.2508566957868794], [x, y], [0.0, 0.0]])
        .with_loop([[0.6598162824647946, 1.2508566957879468], [0.0, 0.0], [-y, x]])
        .with_line([[x, y], [-0.955336489125606, -0.29552020666133955]])
        .with_points([
            [6.598162824642664e-14, 1.2508566957869457e-13],
            [1.3196325649285328e-13, 2.5017133915738914e-13],
            [1.9794488473927994e-13, 3.752570087360837e-13],
        ]);
    nearly_sharing.with(kept(FillRule::EvenOdd)).checked();
}

/// Rounded splits bring one of the lines so near to a vertex that no double lies between them.
#[test]
fn an_edge_that_no_new_point_can_split_takes_in_the_vertex_beside_it() {
    let near = [1.00000000000002, -6.99999999999998];
    Case::default()
        .with_line([[5.0, -8.0], [1.0, -7.0], near, [1.400000000000018, -7.099999999999982]])
        .with_line([[14.0, -19.0], near, [-7.0, -4.0], [1.1200000000000192, -7.02999999999998]])
        .with(Options { min_angle: 20.0, ..Options::default() })
        .checked();
}
