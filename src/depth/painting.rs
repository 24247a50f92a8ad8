//! Polygons, lines and dots in; the pieces to paint, farthest first, out.
//!
//! The triangles are moved to the origin, scaled to the unit box and rounded to f32, which costs
//! under a thirtieth of the accuracy that is promised. The exact order is found for those copies. Each corner that a
//! cut makes is then rebuilt in f64 from its barycentric weights, so the caller's points never move.

use glam::{DVec3, Vec3};
use hashbrown::HashMap;

use super::error::Error;
use super::exact::{self, Contacts, Observer, PaintOrder, Request};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::triangle_list::Triangle;
use crate::triangulate::input::Input;
use crate::triangulate::{
    self, MAX_TRIANGLES, Options, Parents, Points, Polygon, Polygons, Triangulation, Triangulator,
};

/// The promised accuracy δ, as a share of the diagonal of the scene's box.
const ACCURACY: f64 = 1e-6;
/// How far each point may be off along each axis, in δ. Two surfaces then count as one plane up to
/// between 0.4 δ and 0.7 δ apart, by their tilt: over the δ/4 that is promised, and under δ.
const TOLERANCE: f64 = 0.2;
/// A parallel view is that of an eye this many half-widths of the scene away. Within the scene, its
/// rays stray from parallel by under δ/15, and f64 rounding at that distance is less still.
const FAR_AWAY: f64 = (1 << 24) as f64;

/// Where a scene is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where the rays start; `None` for a parallel (orthographic) view.
    pub eye: Option<DVec3>,
    /// The direction of view, of any length.
    pub forward: DVec3,
}

/// Triangulates `polygons`, cuts where no order would be right otherwise, and returns the pieces in
/// the order to paint them in, farthest first.
///
/// A polygon whose one loop has two corners is a line, and its pieces come out as `[a, b, b]`. One
/// with a single corner is a dot, `[a, a, a]`. Polygons that overlap in one plane are painted in the
/// order given, and lines and dots after the faces that they lie on.
///
/// # Errors
/// As for [`Triangulator::triangulate`], or if the view is not finite or has no direction.
pub fn paint_order(
    points: Points,
    polygons: Polygons,
    options: &Options,
    view: &View,
) -> Result<Triangulation, Error> {
    if !view.forward.is_finite() || view.forward == DVec3::ZERO {
        return Err(Error::BadDirection);
    }
    if view.eye.is_some_and(|eye| !eye.is_finite()) {
        return Err(Error::BadEye);
    }
    let (mut result, first_line) = triangles_and_lines(points, polygons, options)?;
    let limit = options.triangle_limit.min(MAX_TRIANGLES);
    let past_the_limit = triangulate::Error::TriangleLimit { limit };
    let room = (limit as usize).checked_sub(result.triangles.len()).ok_or(past_the_limit)?;
    if result.triangles.is_empty() {
        return Ok(result);
    }
    let unit_box = UnitBox::around(points, polygons)?;
    let records = unit_box.records(points, &result)?;
    let request = Request {
        records: &records,
        viewpoint: unit_box.viewpoint(view),
        tolerance: TOLERANCE * unit_box.accuracy,
        contacts: Contacts::LaterOnTop { first_line },
        room,
        threads: options.threads,
    };
    let order = request.order()?.ok_or(past_the_limit)?;
    let count = records.len() + room - order.room;
    rearrange(&mut result, points, &records, &order, count)?;
    Ok(result)
}

fn is_line_or_dot(polygon: &Polygon) -> bool {
    matches!(polygon.loop_sizes, [1 | 2])
}

/// The faces' triangles in the order of their polygons, then the lines and dots; and where those start.
fn triangles_and_lines(
    points: Points,
    polygons: Polygons,
    options: &Options,
) -> Result<(Triangulation, usize), triangulate::Error> {
    let mut result = Triangulation::default();
    let may_have_lines =
        polygons.loop_sizes().is_some_and(|sizes| sizes.iter().any(|&size| size < 3));
    if may_have_lines {
        Input::checked(points, polygons, false)?;
        triangulate_faces(points, polygons, options, &mut result)?;
    } else {
        Triangulator::default().triangulate(points, polygons, options, &mut result)?;
    }
    sort_by_source(&mut result)?;
    let first_line = result.triangles.len();
    for Polygon { number, corners, .. } in
        polygons.iter().take_while(|_| may_have_lines).filter(is_line_or_dot)
    {
        let (start, end) = (corners.vertex(0), corners.vertex(corners.count() as u32 - 1));
        let end = if points.get(start) == points.get(end) { start } else { end };
        result.triangles.try_push([start, end, end])?;
        result.sources.try_push(number)?;
    }
    Ok((result, first_line))
}

/// Triangulates a copy of `polygons` without the lines and dots, so that refinement never sees those.
fn triangulate_faces(
    points: Points,
    polygons: Polygons,
    options: &Options,
    result: &mut Triangulation,
) -> Result<(), triangulate::Error> {
    let mut indices = memory::with_capacity(polygons.corner_count())?;
    let (mut loop_sizes, mut loop_counts, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for face in polygons.iter().filter(|polygon| !is_line_or_dot(polygon)) {
        indices.extend(face.corners.iter());
        loop_sizes.try_extend(face.loop_sizes.iter().copied())?;
        loop_counts.try_push(face.loop_sizes.len() as u32)?;
        numbers.try_push(face.number)?;
    }
    let loop_counts = loop_counts.iter().any(|&count| count != 1).then_some(&loop_counts[..]);
    let faces = Polygons::new(Some(&indices), &loop_sizes, loop_counts)?;
    Triangulator::default().triangulate(points, faces, options, result).map_err(|mut error| {
        if let triangulate::Error::Unresolved { polygon }
        | triangulate::Error::TooManyCrossings { polygon, .. } = &mut error
        {
            *polygon = numbers[*polygon as usize];
        }
        error
    })?;
    result.sources.iter_mut().for_each(|source| *source = numbers[*source as usize]);
    Ok(())
}

/// Puts the triangles in the order of their polygons, which refinement across polygons does not keep.
fn sort_by_source(result: &mut Triangulation) -> Result<(), OutOfMemory> {
    if result.sources.is_sorted() {
        return Ok(());
    }
    let mut pairs = Vec::new();
    pairs.try_extend(result.sources.iter().copied().zip(result.triangles.iter().copied()))?;
    pairs.sort_unstable();
    for (at, pair) in pairs.into_iter().enumerate() {
        (result.sources[at], result.triangles[at]) = pair;
    }
    Ok(())
}

/// Coordinates in which the points in use lie between -1 and 1.
struct UnitBox {
    centre: DVec3,
    /// The length that becomes 1.
    unit: f64,
    /// δ, in these coordinates.
    accuracy: f64,
}

impl UnitBox {
    /// The box round the corners of `polygons`, of which there must be some.
    fn around(points: Points, polygons: Polygons) -> Result<Self, OutOfMemory> {
        let mut is_used: Vec<bool> = memory::zeroed(points.count())?;
        match polygons.indices() {
            Some(indices) => indices.iter().for_each(|&vertex| is_used[vertex as usize] = true),
            None => is_used[..polygons.corner_count()].fill(true),
        }
        let used = points.iter().zip(is_used).filter(|&(_, is_used)| is_used);
        let (low, high) = used.fold((DVec3::MAX, DVec3::MIN), |(low, high), (point, _)| {
            (low.min(point), high.max(point))
        });
        // Halving first keeps sums of the largest doubles finite.
        let (centre, half) = (high / 2.0 + low / 2.0, high / 2.0 - low / 2.0);
        let magnitude = low.abs().max(high.abs()).max_element();
        let spacing = magnitude - magnitude.next_down();
        let unit = half.max_element().max(spacing);
        let accuracy = (ACCURACY * 2.0 * (half / unit).length()).max(16.0 * (spacing / unit));
        Ok(Self { centre, unit, accuracy })
    }

    /// The triangles of `result`, in these coordinates.
    fn records(
        &self,
        points: Points,
        result: &Triangulation,
    ) -> Result<Vec<Triangle>, OutOfMemory> {
        let mut moved: Vec<Vec3> = memory::with_capacity(points.count() + result.points.len())?;
        let all = points.iter().chain(result.points.iter().copied());
        all.for_each(|point| moved.push(((point - self.centre) / self.unit).as_vec3()));
        let mut records = Vec::new();
        let corner = |vertex: u32| moved[vertex as usize];
        let record = |&[a, b, c]: &[u32; 3]| Triangle {
            corners: [corner(a), corner(b), corner(c)],
            style: 0.0,
        };
        records.try_extend(result.triangles.iter().map(record))?;
        Ok(records)
    }

    fn viewpoint(&self, view: &View) -> Observer {
        let direction = |vector: DVec3| (vector / vector.abs().max_element()).normalize();
        let from_afar = |sight: DVec3| (sight * -FAR_AWAY, sight);
        let (eye, sight) = match view.eye.map(|eye| eye / 2.0 - self.centre / 2.0) {
            None => from_afar(direction(view.forward)),
            // From farther off, the rays are as good as parallel.
            Some(half) if half.abs().max_element() / self.unit > FAR_AWAY => {
                from_afar(direction(-half))
            }
            Some(half) => (half / self.unit * 2.0, direction(view.forward)),
        };
        let (right, up) = sight.any_orthonormal_pair();
        Observer { eye, sight, right, up }
    }
}

/// Replaces the triangles of `result`, whose copies are `records`, by the `count` of `order`.
fn rearrange(
    result: &mut Triangulation,
    points: Points,
    records: &[Triangle],
    order: &PaintOrder,
    count: usize,
) -> Result<(), OutOfMemory> {
    let triangles = std::mem::replace(&mut result.triangles, memory::with_capacity(count)?);
    let sources = std::mem::replace(&mut result.sources, memory::with_capacity(count)?);
    let mut output = Pieces { result, points, new_vertices: HashMap::new() };
    for (index, piece) in order.iter() {
        let Some((corners, _)) = piece else {
            output.result.triangles.push(triangles[index]);
            output.result.sources.push(sources[index]);
            continue;
        };
        let whole =
            Whole { index, vertices: triangles[index], corners: exact::corners(&records[index]) };
        output.add(&whole, corners)?;
        output.result.sources.resize(output.result.triangles.len(), sources[index]);
    }
    Ok(())
}

/// A triangle or line that has been cut.
struct Whole {
    /// Its place among the records.
    index: usize,
    vertices: [u32; 3],
    /// Its corners in the unit box.
    corners: [DVec3; 3],
}

impl Whole {
    /// The barycentric weights of a point of it. One is 0 if the point is on the opposite edge.
    fn weights(&self, point: DVec3) -> [f64; 3] {
        /// Far above the rounding of a cut, and far below the tolerance.
        const ON_EDGE: f64 = 1e-12;
        let [a, b, c] = self.corners;
        if b == c {
            let share = (point - a).dot(b - a) / a.distance_squared(b);
            return [1.0 - share, share, 0.0];
        }
        let normal = exact::normal(self.corners).normalize();
        let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| {
            let area = (to - from).cross(point - from).dot(normal);
            if area > ON_EDGE * from.distance(to) { area } else { 0.0 }
        });
        areas.map(|area| area / areas.iter().sum::<f64>())
    }
}

/// Adds pieces, and their new corners, to a result.
struct Pieces<'a> {
    result: &'a mut Triangulation,
    points: Points<'a>,
    /// By record and by the bits of the corner, so that the pieces of a record share their corners.
    new_vertices: HashMap<(usize, [u64; 3]), u32>,
}

impl Pieces<'_> {
    /// Appends a convex piece of a triangle as a fan, or a piece of a line.
    fn add(&mut self, whole: &Whole, corners: &[DVec3]) -> Result<(), OutOfMemory> {
        let position = |output: &Self, vertex| output.result.position(output.points, vertex);
        let (hub, mut previous) =
            (self.vertex(whole, corners[0])?, self.vertex(whole, corners[1])?);
        if whole.vertices[1] == whole.vertices[2] {
            return self.result.triangles.try_push([hub, previous, previous]);
        }
        let normal = exact::normal(whole.corners);
        for &corner in &corners[2..] {
            let next = self.vertex(whole, corner)?;
            let mut triangle = [hub, std::mem::replace(&mut previous, next), next];
            // Rounding to the caller's coordinates can turn a sliver over.
            if exact::normal(triangle.map(|vertex| position(self, vertex))).dot(normal) < 0.0 {
                triangle.swap(1, 2);
            }
            if triangle[0] != triangle[1]
                && triangle[1] != triangle[2]
                && triangle[2] != triangle[0]
            {
                self.result.triangles.try_push(triangle)?;
            }
        }
        Ok(())
    }

    /// The vertex at a `corner` of a piece, which is added if it is new.
    fn vertex(&mut self, whole: &Whole, corner: DVec3) -> Result<u32, OutOfMemory> {
        if let Some(at) = whole.corners.iter().position(|&own| own == corner) {
            return Ok(whole.vertices[at]);
        }
        let key = (whole.index, corner.to_array().map(f64::to_bits));
        if let Some(&vertex) = self.new_vertices.get(&key) {
            return Ok(vertex);
        }
        let mut shares: [(f64, u32); 3] = {
            let weights = whole.weights(corner);
            [0, 1, 2].map(|at| (weights[at], whole.vertices[at]))
        };
        shares.sort_by(|a, b| b.0.total_cmp(&a.0));
        let chief = shares[0].1;
        let mut parents = Parents { vertices: [chief; 4], weights: [0.0; 4] };
        // Steps from one parent keep a coordinate that all share, and halves cannot overflow.
        let half = |vertex| self.result.position(self.points, vertex) / 2.0;
        let mut step = DVec3::ZERO;
        for (at, (weight, vertex)) in
            shares.into_iter().enumerate().filter(|(_, share)| share.0 > 0.0)
        {
            (parents.vertices[at], parents.weights[at]) = (vertex, weight);
            step += (half(vertex) - half(chief)) * weight;
        }
        let point = (half(chief) + step) * 2.0;
        let vertex = self.result.add_point(point, parents)?;
        self.new_vertices.try_reserve(1)?;
        self.new_vertices.insert(key, vertex);
        Ok(vertex)
    }
}
