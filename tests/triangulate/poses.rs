//! A flat polygon in many poses and modes, each result put before the oracle.

use std::collections::HashSet;

use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::{FillRule, Method, Options, Swapping};

use super::oracle::{self, Flat};
use super::shapes::{Done, Loop, Mesh, tilt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    AsGiven,
    Reversed,
    Upright,
    Tilted,
    Moved,
    Tiny,
    Huge,
}

pub const POSES: [Pose; 7] = [
    Pose::AsGiven,
    Pose::Reversed,
    Pose::Upright,
    Pose::Tilted,
    Pose::Moved,
    Pose::Tiny,
    Pose::Huge,
];

impl Pose {
    fn place(self, point: DVec3) -> DVec3 {
        match self {
            Self::AsGiven | Self::Reversed => point,
            Self::Upright => DVec3::new(5.0, point.x, point.y),
            Self::Tilted => tilt(point),
            Self::Moved => point + 1e7,
            Self::Tiny => point * 1e-9,
            Self::Huge => point * 1e9,
        }
    }

    fn scale(self) -> f64 {
        self.place(DVec3::X).distance(self.place(DVec3::ZERO))
    }

    /// The point as the triangulator sees it, with no rounding.
    fn shadow(self, point: DVec3) -> DVec2 {
        if self == Self::Upright { DVec2::new(point.y, point.z) } else { point.truncate() }
    }

    /// The point that `place` took here.
    fn origin(self, point: DVec3) -> DVec2 {
        let offset = point - self.place(DVec3::ZERO);
        match self {
            Self::Tilted => DVec2::new(offset.dot(tilt(DVec3::X)), offset.dot(tilt(DVec3::Y))),
            _ => self.shadow(offset) / self.scale(),
        }
    }
}

/// Plain, Delaunay, and refined to `limit` with and without swaps and pre-splitting.
pub fn modes(limit: f64) -> [Options; 5] {
    let delaunay = Options { swapping: Swapping::All, ..Options::DEFAULT };
    let refined = Options { method: Method::MaxEdgeLength, max_edge_length: limit, ..delaunay };
    [
        Options::DEFAULT,
        delaunay,
        refined,
        Options { swapping: Swapping::None, ..refined },
        Options { pre_split: true, ..refined },
    ]
}

/// From so many polygons in a call, small loops are clipped side by side.
pub const BATCH: usize = 64;

/// Triangulates the polygon with these `loops` and this `area` in `pose`, and checks all that is promised.
pub fn check(loops: &[Loop], area: f64, pose: Pose, options: &Options) -> Done {
    if options.max_edge_length.is_infinite() && loops.len() == 1 && loops[0].len() < 32 {
        check_among(BATCH, loops, area, pose, options);
    }
    check_among(1, loops, area, pose, options)
}

/// As [`check`], as the first of so many `polygons`. The others are empty.
fn check_among(polygons: usize, loops: &[Loop], area: f64, pose: Pose, options: &Options) -> Done {
    // The checks below go by the method and swapping, which callers leave implied only for plain triangles.
    let options = &match (options.method, options.swapping) {
        (Method::Implied, swapping) => {
            assert!(options.triangle_count == 0 && options.max_edge_length.is_infinite());
            let swapping = if swapping == Swapping::Implied { Swapping::None } else { swapping };
            Options { method: Method::Simple, swapping, ..*options }
        }
        _ => *options,
    };
    let mesh = Mesh::flat(loops).moved(|point| pose.place(point));
    let mut mesh = if pose == Pose::Reversed { mesh.reversed() } else { mesh };
    mesh.polygons.resize(polygons, Vec::new());
    let options = Options { max_edge_length: options.max_edge_length * pose.scale(), ..*options };
    let done = mesh.triangulate(&options);
    let mut edges = HashSet::new();
    assert!(done.edges().all(|ends| edges.insert(ends)), "two triangles have one directed edge");
    let size =
        mesh.points.iter().map(|&point| pose.shadow(point).abs().max_element()).fold(0.0, f64::max);
    let rounding = 64.0 * f64::EPSILON * size / pose.scale();

    let exact = Flat {
        loops,
        done: &done,
        triangles: done.corners().map(|corners| corners.map(|p| pose.shadow(p))).collect(),
        rounding,
    };
    let upright = Flat {
        triangles: done.corners().map(|corners| corners.map(|p| pose.origin(p))).collect(),
        ..exact
    };
    if pose == Pose::Tilted && area <= rounding * size / pose.scale() {
        // Rounding alone gives such a polygon its plane.
        upright.has_area(area);
        return done;
    }
    let shadow = |corners: &Vec<u32>| {
        corners.iter().map(|&vertex| pose.shadow(mesh.points[vertex as usize])).collect()
    };
    let shadows: Vec<Loop> = mesh.polygons[0].iter().map(shadow).collect();
    let (way, wanted) = (exact.winding(), oracle::winding(&shadows));
    // Splitting rounds the loops, which may break a tie.
    let is_tied = options.pre_split && oracle::areas_nearly_cancel(&shadows);
    assert!(way * wanted >= 0.0 || is_tied, "the winding is not the outer loop's");
    oracle::uses_the_lowest_indices(&done, &mesh.points);
    upright.has_area(area);
    upright.covers_once(options.fill_rule);
    if options.method == Method::Simple {
        exact.has_no_t_junction();
    } else if !options.pre_split {
        let plain = mesh.triangulate(&Options { method: Method::Simple, ..options });
        let triangles = plain.corners().map(|corners| corners.map(|p| pose.shadow(p))).collect();
        let length = Flat { done: &plain, triangles, ..exact }.rim_length();
        Flat { triangles: exact.triangles.clone(), rounding: rounding * pose.scale(), ..exact }
            .has_no_crack(length);
    }
    if options.method == Method::Simple && !oracle::has_crossings(&shadows) {
        assert_eq!(done.points.len(), mesh.points.len(), "a new point, where no edges cross");
        if options.fill_rule == FillRule::EvenOdd {
            exact.is_bounded_by(&shadows);
        }
    }
    if options.fill_rule == FillRule::EvenOdd {
        upright.uses_the_rim();
    }
    match (options.swapping, pose) {
        (Swapping::None, _) => {}
        (_, Pose::Tilted) => upright.is_delaunay_to_rounding(),
        _ => exact.is_delaunay(),
    }
    if options.method == Method::MaxEdgeLength {
        assert!(done.longest_edge() <= options.max_edge_length * (1.0 + 2e-12));
    }
    done
}

/// As [`check`], saying what was being tried if that fails.
pub fn check_named(
    name: &dyn std::fmt::Debug,
    loops: &[Loop],
    area: f64,
    pose: Pose,
    options: &Options,
) -> Done {
    std::panic::catch_unwind(|| check(loops, area, pose, options))
        .unwrap_or_else(|_| panic!("{name:?}\n{pose:?}, {options:?}"))
}
