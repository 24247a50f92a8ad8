//! An independent judge of `paint_order`: a ray caster in doubles, and areas and lengths for the pieces.

use glam::DVec3;
use trireme::depth::{self, View};
use trireme::triangulate::{Options, Parents, Polygons};

/// Polygons as loops of vertices. Holes wind against their outer loops, and no loop crosses another.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub points: Vec<DVec3>,
    pub polygons: Vec<Vec<Vec<u32>>>,
}

/// A result, which tests can spoil.
#[derive(Clone, Debug, PartialEq)]
pub struct Painting {
    pub pieces: Vec<[u32; 3]>,
    pub sources: Vec<u32>,
    pub new_points: Vec<DVec3>,
    pub parents: Vec<Parents>,
}

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

impl Scene {
    /// Adds a polygon, a line or a dot, with points of its own.
    pub fn add(&mut self, loops: &[&[DVec3]]) {
        let mut ring = |corners: &&[DVec3]| {
            self.points.extend(*corners);
            ((self.points.len() - corners.len()) as u32..self.points.len() as u32).collect()
        };
        let rings = loops.iter().map(&mut ring).collect();
        self.polygons.push(rings);
    }

    pub fn paint(&self, options: &Options, view: &View) -> Result<Painting, depth::Error> {
        let counts: Vec<_> = self.polygons.iter().map(|loops| loops.len() as u32).collect();
        let sizes: Vec<_> = self.polygons.iter().flatten().map(|ring| ring.len() as u32).collect();
        let indices = self.polygons.concat().concat();
        let polygons = Polygons::new(Some(&indices), &sizes, Some(&counts))?;
        let result = depth::paint_order(self.points[..].into(), polygons, options, view)?;
        Ok(Painting {
            pieces: result.triangles().to_vec(),
            sources: result.sources().to_vec(),
            new_points: result.new_points().to_vec(),
            parents: result.parents().to_vec(),
        })
    }
}

pub struct Judge<'a> {
    scene: &'a Scene,
    painting: &'a Painting,
    /// All points, old and new, relative to the scene's least corner and in units of its extent.
    points: Vec<DVec3>,
    eye: Option<DVec3>,
    forward: DVec3,
    /// The promised accuracy, in the same units.
    delta: f64,
}

/// A triangle among the pieces.
struct Face {
    position: usize,
    corners: [DVec3; 3],
    normal: DVec3,
    /// For each edge, the unit normal of the plane through it and the eye, pointing inward.
    walls: [DVec3; 3],
}

impl Face {
    fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Its least height. No point on it is farther than that from an edge.
    fn width(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).length() / a.distance(b).max(b.distance(c)).max(c.distance(a))
    }

    /// How far `point` is inside the rays through this face.
    fn inset(&self, point: DVec3) -> f64 {
        (0..3).map(|k| self.walls[k].dot(point - self.corners[k])).fold(f64::MAX, f64::min)
    }

    fn distance(&self, point: DVec3) -> f64 {
        let edges = [0, 1, 2].map(|k| [self.corners[k], self.corners[(k + 1) % 3]]);
        if edges.iter().all(|&[a, b]| (b - a).cross(point - a).dot(self.normal) >= 0.0) {
            return self.height(point).abs();
        }
        let to_edge = |[a, b]: [DVec3; 2]| {
            let share = (point - a).dot(b - a) / a.distance_squared(b);
            point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
        };
        edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
    }
}

/// How many comparisons of each kind a judgement made.
#[derive(Debug, Default)]
pub struct Tally {
    pub in_depth: usize,
    pub in_one_plane: usize,
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene, view: &View, painting: &'a Painting) -> Self {
        let used = || scene.polygons.iter().flatten().flatten().map(|&v| scene.points[v as usize]);
        let (low, high) =
            (used().fold(DVec3::MAX, DVec3::min), used().fold(DVec3::MIN, DVec3::max));
        let largest = low.abs().max(high.abs()).max_element();
        let spacing = largest.next_up() - largest;
        let size = (high - low).max_element().max(spacing);
        let extent = size * ((high - low) / size).length().max(1.0);
        let local = |point: &DVec3| (*point - low) / extent;
        Self {
            scene,
            painting,
            points: scene.points.iter().chain(&painting.new_points).map(local).collect(),
            eye: view.eye.as_ref().map(local),
            forward: (view.forward / view.forward.abs().max_element()).normalize(),
            delta: f64::max(1e-6, 16.0 * (spacing / extent)),
        }
    }

    fn corners(&self, piece: [u32; 3]) -> [DVec3; 3] {
        piece.map(|vertex| self.points[vertex as usize])
    }

    /// Parents reproduce each new point, and each polygon's pieces tile it and keep its direction.
    pub fn pieces(&self) -> Result<(), String> {
        let (given, Painting { pieces, sources, parents, .. }) =
            (self.scene.points.len(), self.painting);
        require!(given + parents.len() == self.points.len(), "a new point has no parents");
        require!(pieces.len() == sources.len(), "a piece has no source");
        for (child, Parents { vertices, weights }) in (given..).zip(parents) {
            require!(vertices.iter().all(|&v| (v as usize) < child), "{child} has a later parent");
            require!(weights.iter().all(|&weight| weight >= 0.0), "{child} is outside its parents");
            let sum: DVec3 = (0..4).map(|k| self.points[vertices[k] as usize] * weights[k]).sum();
            let error =
                sum.distance(self.points[child]) + (weights.iter().sum::<f64>() - 1.0).abs();
            require!(error <= self.delta / 4.0, "the parents of {child} miss it by {error}");
        }
        let mut families = vec![Vec::new(); self.scene.polygons.len()];
        pieces
            .iter()
            .zip(sources)
            .for_each(|(&piece, &source)| families[source as usize].push(piece));
        for (number, (loops, family)) in self.scene.polygons.iter().zip(families).enumerate() {
            let mut ancestors = family.concat();
            while let Some(vertex) = ancestors.pop() {
                match (vertex as usize).checked_sub(given) {
                    Some(new) => ancestors.extend(parents[new].vertices),
                    None => {
                        let is_own = loops.iter().any(|ring| ring.contains(&vertex));
                        require!(is_own, "polygon {number} draws on vertex {vertex}");
                    }
                }
            }
            let outcome = match loops[..] {
                [ref ends] if ends.len() <= 2 => self.tile_a_line(ends, family),
                _ => self.tile_a_face(loops, &family),
            };
            outcome.map_err(|fault| format!("polygon {number}: {fault}"))?;
        }
        Ok(())
    }

    fn tile_a_line(&self, ends: &[u32], mut family: Vec<[u32; 3]>) -> Result<(), String> {
        let (mut reached, end) = (ends[0], ends[ends.len() - 1]);
        if self.scene.points[reached as usize] == self.scene.points[end as usize] {
            require!(family == [[reached; 3]], "a dot came out as {family:?}");
            return Ok(());
        }
        let way = self.points[end as usize] - self.points[reached as usize];
        while let Some(at) = family.iter().position(|piece| piece[0] == reached) {
            let piece = family.swap_remove(at);
            let [from, to, _] = self.corners(piece);
            require!(piece[1] == piece[2] && (to - from).dot(way) >= 0.0, "{piece:?} is backward");
            reached = piece[1];
        }
        require!(reached == end && family.is_empty(), "its pieces do not run from end to end");
        Ok(())
    }

    fn tile_a_face(&self, loops: &[Vec<u32>], family: &[[u32; 3]]) -> Result<(), String> {
        let origin = self.points[loops[0][0] as usize];
        let edges = loops.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let edges =
            edges.map(|(&a, &b)| [a, b].map(|vertex| self.points[vertex as usize] - origin));
        let area: DVec3 = edges.clone().map(|[a, b]| a.cross(b)).sum();
        let allowance = self.delta * edges.clone().map(|[a, b]| a.distance(b)).sum::<f64>();
        // Equal areas alone would let one piece stand in for another, so compare centroids too.
        let normal = area.normalize_or_zero();
        let mut moment: DVec3 = edges.map(|[a, b]| (a + b) * a.cross(b).dot(normal)).sum();
        let mut covered = 0.0;
        for &piece in family {
            let [a, b, c] = self.corners(piece).map(|corner| corner - origin);
            let share = (b - a).cross(c - a).dot(normal);
            require!(share >= -1e-15 || area.length() < allowance, "{piece:?} is turned over");
            (covered, moment) = (covered + share, moment - (a + b + c) * share);
        }
        require!((covered - area.length()).abs() <= allowance, "its area has changed");
        require!(moment.length() <= 3.0 * allowance, "its area has moved");
        Ok(())
    }

    fn direction(&self, point: DVec3) -> DVec3 {
        self.eye.map_or(self.forward, |eye| (point - eye).normalize_or_zero())
    }

    fn is_ahead(&self, point: DVec3) -> bool {
        self.eye.is_none_or(|eye| (point - eye).dot(self.forward) > self.delta)
    }

    fn faces(&self) -> Vec<Face> {
        let face = |(position, &piece): (usize, &[u32; 3])| {
            let corners @ [a, b, c] = self.corners(piece);
            let normal =
                Some((b - a).cross(c - a)).filter(|area| area.length() > 1e-14)?.try_normalize()?;
            let sign = normal.dot(self.direction(a)).signum();
            let wall = |k: usize| {
                let (from, to) = (corners[k], corners[(k + 1) % 3]);
                self.direction(from).cross(to - from).normalize_or_zero() * sign
            };
            Some(Face { position, corners, normal, walls: [0, 1, 2].map(wall) })
        };
        self.painting.pieces.iter().enumerate().filter_map(face).collect()
    }

    /// Casts about so many `rays` through points of the pieces, and compares each piece with all the
    /// faces on its rays. `with_contacts` also checks what lies in one plane.
    pub fn order(&self, rays: usize, with_contacts: bool) -> Result<Tally, String> {
        let (faces, pieces, mut tally) = (self.faces(), &self.painting.pieces, Tally::default());
        let mut own = vec![None; pieces.len()];
        faces.iter().for_each(|face| own[face.position] = Some(face));
        for ray in (0..rays).filter(|_| !pieces.is_empty()) {
            let position = ray * pieces.len() / rays;
            let [s, t] =
                [0.754_877_666, 0.569_840_291].map(|step| (0.5 + step * ray as f64).fract());
            let ([a, b, c], is_line) =
                (self.corners(pieces[position]), pieces[position][1] == pieces[position][2]);
            let point = a.lerp(b.lerp(c, t), if is_line { s } else { s.sqrt() });
            let is_inside = own[position].is_some_and(|face| face.inset(point) > self.delta);
            if !(self.is_ahead(point) && (is_line || is_inside)) {
                continue;
            }
            let direction = self.direction(point);
            for face in faces.iter().filter(|face| face.position != position) {
                let (height, is_later) = (face.height(point), position > face.position);
                let (ours, theirs) =
                    (self.painting.sources[position], self.painting.sources[face.position]);
                let touch = self.delta / 4.0;
                if is_line && with_contacts && self.lies_along(face, point, b - a, touch) {
                    tally.in_one_plane += 1;
                    let is_edge_on = face.normal.dot(direction).abs() < 0.01;
                    let is_excused = || is_edge_on && self.is_hidden(&faces, point);
                    require!(
                        is_later || is_excused(),
                        "line {ours} lies on {theirs} at {point}, but comes first"
                    );
                }
                let beyond = -height / face.normal.dot(direction);
                let hit = point + direction * beyond;
                // The width only bounds the inset, which is noise for a needle that points at the eye.
                if !(face.inset(hit).min(face.inset(point)).min(face.width()) > self.delta
                    && self.is_ahead(hit)
                    && own[position].is_none_or(|own| own.inset(hit) > self.delta))
                {
                    continue;
                }
                let its_height = own[position].map_or(height, |own| own.height(hit));
                if height.abs().min(its_height.abs()) > self.delta {
                    tally.in_depth += 1;
                    require!(
                        is_later == (beyond > 0.0),
                        "{ours} and {theirs} are in the wrong order at {point}"
                    );
                } else if with_contacts
                    && !is_line
                    && [a, b, c].iter().all(|&corner| face.height(corner).abs() <= touch)
                {
                    tally.in_one_plane += 1;
                    require!(
                        is_later == (ours > theirs) || self.leaves_the_plane(ours, face),
                        "{ours} and {theirs} are not as listed at {point}"
                    );
                }
            }
        }
        Ok(tally)
    }

    /// Whether `polygon` is surely not in the plane of `face`, though a sliver of it may be.
    fn leaves_the_plane(&self, polygon: u32, face: &Face) -> bool {
        let mut vertices = self.scene.polygons[polygon as usize].iter().flatten();
        vertices.any(|&vertex| face.height(self.points[vertex as usize]).abs() > self.delta)
    }

    /// Whether one of `faces` is surely in front of `point`.
    fn is_hidden(&self, faces: &[Face], point: DVec3) -> bool {
        faces.iter().any(|face| {
            let depth = face.height(point) * face.normal.dot(self.direction(point)).signum();
            depth > self.delta && face.inset(point) > self.delta
        })
    }

    /// Whether a line stays within `touch` of `face` for some way on each side of `point`.
    fn lies_along(&self, face: &Face, point: DVec3, way: DVec3, touch: f64) -> bool {
        let step = way.normalize_or_zero() * 100.0 * self.delta;
        face.height(point).abs() <= touch
            && [point - step, point + step].iter().all(|&near| face.distance(near) <= touch)
    }
}
