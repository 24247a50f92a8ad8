//! Checks a mesh against every promise of `docs/meshing.md`, in the view along +z.
//!
//! It shares no code with the mesher. Signs come from the crate `robust`, so they are exact.

use std::collections::HashSet;

use trireme::geometry::{DVec2, DVec3};
use trireme::meshing::{self, Breaklines, Options};
use trireme::triangulate::{FillRule, NO_EDGE, Parents, Polygons};

/// The input of one call.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub points: Vec<DVec3>,
    /// None for the convex hull.
    pub loops: Option<Vec<Vec<u32>>>,
    pub lines: Vec<Vec<u32>>,
    pub options: Options,
}

/// A result, in a form that tests can damage.
#[derive(Clone, Debug, PartialEq)]
pub struct Meshed {
    /// The caller's, and then the new ones.
    pub points: Vec<DVec3>,
    pub parents: Vec<Parents>,
    pub triangles: Vec<[u32; 3]>,
    pub twins: Vec<u32>,
    pub source_edges: Vec<u32>,
}

impl Meshed {
    pub fn at(&self, vertex: u32) -> DVec2 {
        self.points[vertex as usize].truncate()
    }

    pub fn ends(&self, edge: usize) -> [u32; 2] {
        [edge, edge + 1].map(|corner| self.triangles[edge / 3][corner % 3])
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec2; 3]> {
        self.triangles.iter().map(|corners| corners.map(|vertex| self.at(vertex)))
    }

    pub fn area(&self) -> f64 {
        self.corners().map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
    }

    fn segment(&self, edge: usize) -> Segment {
        self.ends(edge).map(|end| self.at(end))
    }

    fn boundary(&self) -> impl Iterator<Item = usize> {
        (0..self.twins.len()).filter(|&edge| self.twins[edge] == NO_EDGE)
    }
}

impl Case {
    pub fn mesh(&self) -> Result<Meshed, meshing::Error> {
        let sizes = |lists: &[Vec<u32>]| lists.iter().map(|list| list.len() as u32).collect();
        let loops = self.loops.as_deref().unwrap_or_default();
        let (loop_sizes, line_sizes): (Vec<_>, Vec<_>) = (sizes(loops), sizes(&self.lines));
        let (corners, places, count) = (loops.concat(), self.lines.concat(), [loops.len() as u32]);
        let region = Polygons::new(Some(&corners), &loop_sizes, Some(&count))?;
        let region = self.loops.is_some().then_some(region);
        let lines = Breaklines::new(Some(&places), &line_sizes)?;
        let result = meshing::mesh(self.points[..].into(), region, lines, &self.options)?;
        assert!(result.sources().iter().eq(result.triangles().iter().map(|_| &0)));
        Ok(Meshed {
            points: [&self.points, result.new_points()].concat(),
            parents: result.parents().to_vec(),
            triangles: result.triangles().to_vec(),
            twins: result.twins()?,
            source_edges: result.source_edges().expect("a mesh has source edges").to_vec(),
        })
    }

    /// Meshes, and panics unless all is well.
    #[track_caller]
    pub fn checked(&self) -> Meshed {
        let mesh = self.mesh().unwrap_or_else(|error| panic!("{error}: {:?}", self.options));
        check(self, &mesh).unwrap_or_else(|fault| panic!("{fault}: {:?}", self.options));
        mesh
    }
}

type Segment = [DVec2; 2];
type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

/// Searches of all edges are made for only so many items that they take about this many steps.
const SEARCH_BUDGET: usize = 2_000_000;

fn coord(point: DVec2) -> robust::Coord<f64> {
    robust::Coord { x: point.x, y: point.y }
}

fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// How far along the segment the nearest point to `point` is, from 0 to 1.
fn share(point: DVec2, [a, b]: Segment) -> f64 {
    if a == b { 0.0 } else { ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0) }
}

fn distance(point: DVec2, segment @ [a, b]: Segment) -> f64 {
    (point - a - (b - a) * share(point, segment)).length()
}

fn is_exactly_on(point: DVec2, [a, b]: Segment) -> bool {
    point.cmpge(a.min(b)).all() && point.cmple(a.max(b)).all() && orient(a, b, point) == 0.0
}

/// The edges of the convex hull, by Andrew's monotone chains.
fn hull(points: &[DVec3]) -> Vec<Segment> {
    let mut sorted: Vec<_> = points.iter().map(|point| point.truncate()).collect();
    sorted.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
    sorted.dedup();
    let mut edges = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &sorted {
            while matches!(chain[..], [.., a, b] if orient(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        edges.extend(chain.windows(2).map(|pair| [pair[0], pair[1]]));
        sorted.reverse();
    }
    edges
}

struct Checker<'a> {
    case: &'a Case,
    mesh: &'a Meshed,
    rounding: f64,
    /// The same share of the largest coordinate of a triangle, which leaves out far points.
    mesh_rounding: f64,
    /// The input edges by number. The last place of a line has none.
    edges: Vec<Option<Segment>>,
    /// The edges of the loops, or of the hull.
    border: Vec<Segment>,
    is_used: Vec<bool>,
}

/// The first promise that `mesh` breaks.
pub fn check(case: &Case, mesh: &Meshed) -> Verdict {
    let edge = |list: &[u32], from: usize| {
        [from, (from + 1) % list.len()].map(|place| mesh.at(list[place]))
    };
    let mut edges = Vec::new();
    for corners in case.loops.iter().flatten() {
        edges.extend((0..corners.len()).map(|from| Some(edge(corners, from))));
    }
    let border = match case.loops {
        Some(_) => edges.iter().flatten().copied().collect(),
        None => hull(&case.points),
    };
    for line in &case.lines {
        edges.extend((0..line.len()).map(|from| (from + 1 < line.len()).then(|| edge(line, from))));
    }
    let largest = case.points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    let mut is_used = vec![false; mesh.points.len()];
    mesh.triangles.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let in_mesh = mesh.corners().flatten().map(|at| at.abs().max_element()).fold(0.0, f64::max);
    let [rounding, mesh_rounding] = [largest, in_mesh].map(|size| size / 2f64.powi(40));
    let checker = Checker { case, mesh, rounding, mesh_rounding, edges, border, is_used };
    checker.triangles_and_twins()?;
    checker.region()?;
    checker.vertices()?;
    checker.input_edges()?;
    checker.new_points()?;
    checker.quality()
}

impl Checker<'_> {
    fn fills(&self, point: DVec2) -> bool {
        let step = |&[a, b]: &Segment| match (a.y <= point.y, b.y <= point.y) {
            (true, false) => i32::from(orient(a, b, point) > 0.0),
            (false, true) => -i32::from(orient(a, b, point) < 0.0),
            _ => 0,
        };
        let winding: i32 = self.border.iter().map(step).sum();
        match self.case.options.fill_rule {
            _ if self.case.loops.is_none() => winding != 0,
            FillRule::EvenOdd => winding % 2 != 0,
            FillRule::NonZero => winding != 0,
            FillRule::Positive => winding > 0,
            FillRule::Negative => winding < 0,
            FillRule::AtLeastTwo => winding.abs() >= 2,
        }
    }

    fn border_edges_near(&self, point: DVec2, roundings: f64) -> usize {
        let is_near = |edge: &&Segment| distance(point, **edge) <= roundings * self.rounding;
        self.border.iter().filter(is_near).count()
    }

    fn lies_on(&self, piece: Segment, edge: Segment) -> bool {
        piece.iter().all(|&end| distance(end, edge) <= self.rounding)
    }

    fn triangles_and_twins(&self) -> Verdict {
        let mesh = self.mesh;
        for [a, b, c] in mesh.corners() {
            require!(orient(a, b, c) > 0.0, "the triangle {a} {b} {c} is not counter-clockwise");
        }
        require!(mesh.source_edges.len() == mesh.twins.len(), "the source edges are miscounted");
        for (edge, &twin) in mesh.twins.iter().enumerate().filter(|link| *link.1 != NO_EDGE) {
            let (twin, [from, to]) = (twin as usize, mesh.ends(edge));
            require!(mesh.ends(twin) == [to, from], "edge {edge} has the wrong twin");
            let source = mesh.source_edges[edge];
            require!(
                source == mesh.source_edges[twin],
                "edge {edge} and its twin differ in source"
            );
            if source == NO_EDGE && edge < twin {
                let [a, b, c] = mesh.triangles[edge / 3].map(|vertex| coord(mesh.at(vertex)));
                let far = coord(mesh.at(mesh.triangles[twin / 3][(twin + 2) % 3]));
                require!(robust::incircle(a, b, c, far) <= 0.0, "edge {edge} is not Delaunay");
            }
        }
        Ok(())
    }

    /// Counter-clockwise triangles cover each point as often as their boundary winds round it. So it
    /// is enough that the boundary follows the border, on the right side, and only once.
    fn region(&self) -> Verdict {
        let mesh = self.mesh;
        let boundary: Vec<_> = mesh.boundary().map(|edge| mesh.segment(edge)).collect();
        for (edge, &piece) in mesh.boundary().zip(&boundary) {
            let likely = self.border.get(mesh.source_edges[edge] as usize);
            let is_on_border =
                likely.into_iter().chain(&self.border).any(|&side| self.lies_on(piece, side));
            require!(is_on_border, "the boundary edge {piece:?} is not on the border");
        }
        let stride =
            1 + mesh.triangles.len() * (self.border.len() + boundary.len()) / SEARCH_BUDGET;
        let centroids = mesh.corners().map(|[a, b, c]| (a + b + c) / 3.0);
        let beside = |[a, b]: Segment| {
            let step = (b - a).perp().normalize_or_zero() * 4.0 * self.rounding;
            [a.lerp(b, 0.37) + step, a.lerp(b, 0.37) - step]
        };
        let probes = centroids.chain(self.border.iter().copied().flat_map(beside));
        for probe in probes.step_by(stride | 1) {
            let step = |&[a, b]: &Segment| match (a.y <= probe.y, b.y <= probe.y) {
                (true, false) => i32::from(orient(a, b, probe) > 0.0),
                (false, true) => -i32::from(orient(a, b, probe) < 0.0),
                _ => 0,
            };
            let cover: i32 = boundary.iter().map(step).sum();
            let is_right =
                cover == i32::from(self.fills(probe)) || self.border_edges_near(probe, 1.0) > 0;
            require!(is_right, "{probe} is covered {cover} times");
        }
        Ok(())
    }

    fn vertices(&self) -> Verdict {
        let (mut seen, mut left_out) = (HashSet::new(), Vec::new());
        for (index, point) in self.case.points.iter().enumerate() {
            let point = point.truncate();
            let is_first = seen.insert((point + 0.0).to_array().map(f64::to_bits));
            require!(is_first || !self.is_used[index], "point {index} is used for an earlier one");
            if is_first && !self.is_used[index] {
                left_out.push(point);
            }
        }
        let stride = 1 + left_out.len() * self.mesh.triangles.len() / SEARCH_BUDGET;
        for &point in left_out.iter().step_by(stride) {
            let holds = |[a, b, c]: [DVec2; 3]| {
                [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| orient(p, q, point) >= 0.0)
            };
            // Rounding a new point can move the boundary over one that is just outside.
            let is_excused =
                || !self.mesh.parents.is_empty() && self.border_edges_near(point, 1.0) > 0;
            require!(!self.mesh.corners().any(holds) || is_excused(), "{point} is not a vertex");
        }
        Ok(())
    }

    fn input_edges(&self) -> Verdict {
        let mesh = self.mesh;
        let mut labelled = Vec::new();
        let mut lengths = vec![0.0; self.edges.len()];
        for (edge, &source) in mesh.source_edges.iter().enumerate() {
            if source != NO_EDGE && (edge as u32) < mesh.twins[edge] {
                let (piece, input) = (mesh.segment(edge), self.edges.get(source as usize));
                let is_on =
                    input.copied().flatten().is_some_and(|input| self.lies_on(piece, input));
                require!(is_on, "edge {edge} does not lie on its source, {source}");
                lengths[source as usize] += piece[0].distance(piece[1]);
                labelled.push((piece, source));
            }
        }
        let is_short = |&(number, [a, b]): &(usize, Segment)| {
            (lengths[number] - a.distance(b)).abs() > self.rounding
        };
        let numbered =
            self.edges.iter().enumerate().filter_map(|(number, &edge)| Some((number, edge?)));
        let partial: Vec<_> = numbered.filter(is_short).collect();
        let stride = 1 + partial.len() * labelled.len() / SEARCH_BUDGET;
        for &(number, edge) in partial.iter().step_by(stride) {
            self.partial_edge(number, edge, &labelled)?;
        }
        Ok(())
    }

    /// What of an input edge does not have its number must have a lower one, or be outside.
    fn partial_edge(&self, number: usize, edge: Segment, labelled: &[(Segment, u32)]) -> Verdict {
        let ([a, b], mut covered) = (edge, vec![[1.0, 1.0]]);
        for &(piece, source) in labelled.iter().filter(|(piece, _)| self.lies_on(*piece, edge)) {
            let is_overlap = piece.iter().all(|&end| is_exactly_on(end, edge))
                && self.edges[source as usize].unwrap().iter().all(|&end| orient(a, b, end) == 0.0)
                && piece[0].distance(piece[1]) > self.rounding;
            require!(!is_overlap || source as usize <= number, "{source} is named over {number}");
            let [from, to] = piece.map(|end| share(end, edge));
            covered.push([from.min(to), from.max(to)]);
        }
        covered.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let (mut reached, own) =
            (0.0, usize::from(self.case.loops.is_some() && number < self.border.len()));
        let step = (b - a).perp().normalize() * 4.0 * self.rounding;
        for [from, to] in covered {
            for part in [0.1, 0.5, 0.9]
                .into_iter()
                .filter(|_| (from - reached) * a.distance(b) > 20.0 * self.rounding)
            {
                let point = a.lerp(b, reached + part * (from - reached));
                let is_inside = self.border_edges_near(point, 8.0) == own
                    && (self.fills(point + step) || self.fills(point - step));
                require!(!is_inside, "input edge {number} is missing at {point}");
            }
            reached = f64::max(reached, to);
        }
        Ok(())
    }

    fn new_points(&self) -> Verdict {
        let (given, options) = (self.case.points.len(), &self.case.options);
        require!(given + self.mesh.parents.len() == self.mesh.points.len(), "parents are missing");
        for (index, Parents { vertices, weights }) in (given..).zip(&self.mesh.parents) {
            require!(self.is_used[index], "new point {index} is not used");
            let is_convex = weights.iter().all(|&weight| weight >= 0.0)
                && (weights.iter().sum::<f64>() - 1.0).abs() < 1e-14
                && vertices.iter().all(|&parent| (parent as usize) < index);
            require!(is_convex, "new point {index} has the parents {vertices:?} {weights:?}");
            let parts = (0..4).map(|k| self.mesh.points[vertices[k] as usize] * weights[k]);
            let error = (parts.sum::<DVec3>() - self.mesh.points[index]).abs().max_element();
            require!(error <= self.rounding, "new point {index} is {error} from its parents' sum");
            let is_crossing = (weights[0] + weights[1] - 0.5).abs() < 1e-14
                && [0, 2].iter().all(|&k| {
                    let edge = [vertices[k], vertices[k + 1]].map(|end| self.mesh.at(end));
                    distance(self.mesh.at(index as u32), edge) <= self.rounding
                });
            let refines = options.min_angle > 0.0 || options.max_area.is_finite();
            require!(refines || is_crossing, "new point {index} is no crossing");
        }
        Ok(())
    }

    fn quality(&self) -> Verdict {
        let (mesh, options) = (self.mesh, &self.case.options);
        let boundary: Vec<_> = mesh.boundary().map(|edge| mesh.segment(edge)).collect();
        let mut thin = Vec::new();
        for (mut corners @ [a, b, c], sources) in mesh.corners().zip(mesh.source_edges.chunks(3)) {
            let twice_area = (b - a).perp_dot(c - a);
            require!(
                twice_area / 2.0 <= options.max_area * (1.0 + 1e-6),
                "{corners:?} is too large"
            );
            let sides = [a.distance(b), b.distance(c), c.distance(a)];
            corners.rotate_left((0..3).min_by(|&j, &k| sides[j].total_cmp(&sides[k])).unwrap());
            let angle = angle_between(corners[0] - corners[2], corners[1] - corners[2]);
            let height = twice_area / sides.into_iter().fold(0.0, f64::max);
            let edges = sources.iter().filter_map(|&source| *self.edges.get(source as usize)?);
            let is_too_fine = height < 1024.0 * self.mesh_rounding
                || edges.flatten().any(|end| height < end.abs().max_element() / 2f64.powi(40));
            if angle < options.min_angle * (1.0 - 1e-6) && !is_too_fine {
                thin.push((corners, angle));
            }
        }
        let stride = 1 + thin.len() * (self.edges.len() + boundary.len()) / (10 * SEARCH_BUDGET);
        for &(corners @ [a, b, c], angle) in thin.iter().step_by(stride) {
            let may_stay = options.keep_boundary && meets_a_disc(corners, &boundary)
                || self.is_in_sharp_corner(corners, angle)
                // Either of two equal sides is the shortest.
                || [[b, c, a], [c, a, b]].into_iter().any(|turned| {
                    turned[0].distance(turned[1]) <= a.distance(b) * (1.0 + 1e-9)
                        && self.is_in_sharp_corner(turned, angle)
                });
            require!(may_stay, "{corners:?} has an angle of {angle}");
        }
        if options.keep_boundary {
            let options = Options { min_angle: 0.0, max_area: f64::INFINITY, ..*options };
            let plain = Case { options, ..self.case.clone() }.mesh().map_err(|e| e.to_string())?;
            let edges = |mesh: &Meshed| -> HashSet<_> {
                let bits = |end: DVec2| end.to_array().map(f64::to_bits);
                mesh.boundary().map(|edge| mesh.segment(edge).map(bits)).collect()
            };
            require!(edges(&plain) == edges(mesh), "the boundary was not kept");
        }
        Ok(())
    }

    /// Whether the ends of the first edge lie on two edges that meet at under 60° and `2 * angle`.
    fn is_in_sharp_corner(&self, [a, b, _]: [DVec2; 3], angle: f64) -> bool {
        let hull = self.border.iter().filter(|_| self.case.loops.is_none());
        let [at_a, at_b] = [a, b].map(|point| -> Vec<Segment> {
            let all = self.edges.iter().flatten().chain(hull.clone()).copied();
            all.filter(|&edge| edge[0] != edge[1] && distance(point, edge) <= self.rounding)
                .collect()
        });
        let straddles = |[p, q]: Segment, [r, s]: Segment| orient(p, q, r) * orient(p, q, s) < 0.0;
        let touches =
            |one: Segment, other| one.iter().any(|&end| distance(end, other) <= self.rounding);
        at_a.iter().any(|&one| {
            at_b.iter().any(|&other| {
                let corner = angle_between(one[1] - one[0], other[1] - other[0]);
                let corner = corner.min(180.0 - corner);
                let meet = straddles(one, other) && straddles(other, one)
                    || touches(one, other)
                    || touches(other, one);
                let are_two = distance(b, one).min(distance(a, other)) > self.mesh_rounding;
                meet && are_two && corner < 60.0 && angle >= corner / 2.0 * (1.0 - 1e-6)
            })
        })
    }
}

/// In degrees.
fn angle_between(u: DVec2, v: DVec2) -> f64 {
    u.perp_dot(v).abs().atan2(u.dot(v)).to_degrees()
}

/// Whether the circumcircle meets a disc that has one of `edges` as its diameter.
fn meets_a_disc([a, b, c]: [DVec2; 3], edges: &[Segment]) -> bool {
    let (u, v) = (b - a, c - a);
    let centre = (v * u.length_squared() - u * v.length_squared()).perp() / (2.0 * v.perp_dot(u));
    let reach = centre.length() * (1.0 + 1e-6);
    edges
        .iter()
        .any(|&[p, q]| ((p - a).midpoint(q - a) - centre).length() <= reach + p.distance(q) / 2.0)
}
