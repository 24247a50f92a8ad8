//! The other triangulators, each with its buffers reused and its input already in its own form.

use i_triangle::float::custom::CustomTriangulatable;
use i_triangle::float::triangulation::Triangulation;
use i_triangle::float::triangulator::Triangulator;
use i_triangle::float::unchecked::UncheckedTriangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::int::validation::Validation;
use lyon_tessellation::geometry_builder::Positions;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, VertexBuffers, math, path};
use spade::{ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation as _};

use super::inputs::{Point, Polygon};
use super::{Mode, area};

/// Is shown the corners of each triangle, when the result is wanted for checking.
pub type Witness<'a> = Option<&'a mut dyn FnMut([Point; 3])>;

/// Triangulates all the polygons once.
pub type Run<'a> = Box<dyn FnMut(Witness) + 'a>;

/// The peers that can make what `mode` asks for. The first is never far behind, so it sets a short
/// time limit for the others.
pub fn names(mode: Mode) -> impl Iterator<Item = &'static str> {
    let plain_only = ["earcut", "lyon"].into_iter().filter(move |_| mode == Mode::Plain);
    ["i_triangle, unchecked", "i_triangle"].into_iter().chain(plain_only).chain(["spade"])
}

/// The peer of this `name`.
pub fn prepare<'a>(name: &str, polygons: &'a [Polygon], mode: Mode) -> Run<'a> {
    match name {
        "earcut" => earcut(polygons),
        "lyon" => lyon(polygons),
        "spade" => spade(polygons, mode),
        _ => i_triangle(polygons, mode, name == "i_triangle"),
    }
}

fn show(witness: &mut Witness, indices: &[u32], point: impl Fn(usize) -> Point) {
    if let Some(witness) = witness {
        indices
            .as_chunks::<3>()
            .0
            .iter()
            .for_each(|corners| witness(corners.map(|corner| point(corner as usize))));
    }
    std::hint::black_box(indices);
}

fn earcut(polygons: &[Polygon]) -> Run<'_> {
    let flatten = |loops: &Polygon| {
        let starts = loops.iter().scan(0, |start, corners| {
            Some(std::mem::replace(start, *start + corners.len() as u32))
        });
        (loops.concat(), starts.skip(1).collect::<Vec<u32>>())
    };
    let flat: Vec<_> = polygons.iter().map(flatten).collect();
    let (mut earcut, mut indices) = (earcut::Earcut::new(), Vec::new());
    Box::new(move |mut witness| {
        for (points, holes) in &flat {
            earcut.earcut_slice(points, holes, &mut indices);
            show(&mut witness, &indices, |corner| points[corner]);
        }
    })
}

fn lyon(polygons: &[Polygon]) -> Run<'_> {
    let outline = |loops: &Polygon| {
        let mut builder = path::Path::builder();
        for corners in loops {
            let points: Vec<_> =
                corners.iter().map(|&[x, y]| math::point(x as f32, y as f32)).collect();
            builder.add_polygon(path::Polygon { points: &points, closed: true });
        }
        builder.build()
    };
    let paths: Vec<_> = polygons.iter().map(outline).collect();
    let (mut tessellator, mut buffers) =
        (FillTessellator::new(), VertexBuffers::<math::Point, u32>::new());
    Box::new(move |mut witness| {
        for path in &paths {
            buffers.clear();
            let sink = &mut BuffersBuilder::new(&mut buffers, Positions);
            tessellator
                .tessellate_path(path, &FillOptions::even_odd(), sink)
                .expect("lyon succeeds");
            show(&mut witness, &buffers.indices, |corner| {
                buffers.vertices[corner].to_array().map(f64::from)
            });
        }
    })
}

fn i_triangle(polygons: &[Polygon], mode: Mode, checked: bool) -> Run<'_> {
    // It wants outer loops counter-clockwise and holes clockwise, and is given that for nothing.
    let mut polygons = polygons.to_vec();
    for (rank, corners) in polygons.iter_mut().flat_map(|loops| loops.iter_mut().enumerate()) {
        if (area(corners) > 0.0) != (rank == 0) {
            corners.reverse();
        }
    }
    let even_odd = || Validation::with_fill_rule(FillRule::EvenOdd);
    let (mut triangulator, mut result) = (
        Triangulator::<u32>::new(64, even_odd(), Default::default()),
        Triangulation::with_capacity(0),
    );
    triangulator.delaunay(mode != Mode::Plain);
    Box::new(move |mut witness| {
        for loops in &polygons {
            match mode {
                Mode::Refined { area, .. } => {
                    let raw = if checked {
                        loops.custom_triangulate(even_odd())
                    } else {
                        loops.unchecked_triangulate()
                    };
                    result = raw.into_delaunay().refine_with_circumcenters(area).to_triangulation();
                }
                _ if checked => triangulator.triangulate_into(loops, &mut result),
                _ => triangulator.uncheck_triangulate_into(loops, &mut result),
            }
            show(&mut witness, &result.indices, |corner| result.points[corner]);
        }
    })
}

fn spade(polygons: &[Polygon], mode: Mode) -> Run<'_> {
    Box::new(move |mut witness| {
        for loops in polygons {
            let (mut points, mut edges) = (Vec::new(), Vec::new());
            for corners in loops {
                let start = points.len();
                points.extend(corners.iter().map(|&[x, y]| Point2::new(x, y)));
                edges.extend(
                    (0..corners.len()).map(|k| [start + k, start + (k + 1) % corners.len()]),
                );
            }
            let mut mesh =
                ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load_cdt(points, edges)
                    .expect("spade succeeds");
            let refinement = RefinementParameters::new()
                .exclude_outer_faces(true)
                .with_angle_limit(spade::AngleLimit::from_deg(0.0));
            let outside = mesh.refine(match mode {
                Mode::Refined { area, .. } => refinement
                    .with_max_allowed_area(area)
                    .with_max_additional_vertices(usize::MAX / 2),
                _ => refinement.with_max_additional_vertices(0),
            });
            if let Some(witness) = &mut witness {
                let outside: std::collections::HashSet<_> =
                    outside.excluded_faces.into_iter().collect();
                for face in mesh.inner_faces().filter(|face| !outside.contains(&face.fix())) {
                    witness(face.positions().map(|point| [point.x, point.y]));
                }
            }
        }
    })
}
