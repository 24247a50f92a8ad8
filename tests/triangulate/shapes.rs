//! Test input: polygons as plain lists, and some with names.

use std::f64::consts::TAU;

use trireme::geometry::{DVec2, DVec3};
use trireme::triangulate::{Error, Options, Polygons, Triangulation, Triangulator};

pub type Loop = Vec<DVec2>;

/// Polygons that share a list of points.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub points: Vec<DVec3>,
    pub polygons: Vec<Vec<Vec<u32>>>,
}

/// A result with all its points.
#[derive(Clone, Debug, PartialEq)]
pub struct Done {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub sources: Vec<u32>,
}

impl Mesh {
    /// One polygon in the xy plane.
    pub fn flat(loops: &[Loop]) -> Self {
        let mut mesh = Self::default();
        mesh.add(loops.iter().map(|corners| corners.iter().map(|point| point.extend(0.0))));
        mesh
    }

    /// Adds a polygon with vertices of its own.
    pub fn add(&mut self, loops: impl IntoIterator<Item = impl IntoIterator<Item = DVec3>>) {
        let loops = loops.into_iter().map(|corners| {
            let start = self.points.len() as u32;
            self.points.extend(corners);
            (start..self.points.len() as u32).collect()
        });
        let loops = loops.collect();
        self.polygons.push(loops);
    }

    pub fn moved(&self, by: impl Fn(DVec3) -> DVec3) -> Self {
        Self { points: self.points.iter().map(|&point| by(point)).collect(), ..self.clone() }
    }

    pub fn reversed(&self) -> Self {
        let mut mesh = self.clone();
        mesh.polygons.iter_mut().flatten().for_each(|corners| corners.reverse());
        mesh
    }

    pub fn with_polygons<T>(&self, work: impl FnOnce(Polygons) -> T) -> T {
        let loops = || self.polygons.iter().flatten();
        let indices: Vec<u32> = loops().flatten().copied().collect();
        let sizes: Vec<u32> = loops().map(|corners| corners.len() as u32).collect();
        let counts: Vec<u32> = self.polygons.iter().map(|loops| loops.len() as u32).collect();
        let in_order = indices.iter().copied().eq(0..indices.len() as u32);
        work(Polygons::new((!in_order).then_some(&indices), &sizes, Some(&counts)).unwrap())
    }

    pub fn try_triangulate(&self, options: &Options) -> Result<Done, Error> {
        let mut result = Triangulation::default();
        self.with_polygons(|polygons| {
            Triangulator::default().triangulate(
                self.points[..].into(),
                polygons,
                options,
                &mut result,
            )
        })?;
        let mut points = self.points.clone();
        for (&point, parents) in result.new_points().iter().zip(result.parents()) {
            let from = parents.vertices.map(|parent| points[parent as usize]);
            let blend: DVec3 =
                from.iter().zip(parents.weights).map(|(parent, weight)| *parent * weight).sum();
            let size = from.iter().map(|parent| parent.abs().max_element()).fold(0.0, f64::max);
            assert!(
                (blend - point).abs().max_element() <= 1e-9 * size,
                "{point} is not between its parents"
            );
            points.push(point);
        }
        assert_eq!(points.len(), self.points.len() + result.new_points().len());
        Ok(Done {
            points,
            triangles: result.triangles().to_vec(),
            sources: result.sources().to_vec(),
        })
    }

    pub fn triangulate(&self, options: &Options) -> Done {
        self.try_triangulate(options).unwrap_or_else(|error| {
            panic!("{error}: {:?}", &self.points[..self.points.len().min(60)])
        })
    }
}

impl Done {
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|vertex| self.points[vertex as usize]))
    }

    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
    }

    pub fn has_edge(&self, a: u32, b: u32) -> bool {
        self.edges().any(|edge| edge == [a, b] || edge == [b, a])
    }

    pub fn area(&self) -> f64 {
        self.corners().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    pub fn volume(&self) -> f64 {
        self.corners().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    pub fn longest_edge(&self) -> f64 {
        self.edges()
            .map(|[a, b]| self.points[a as usize].distance(self.points[b as usize]))
            .fold(0.0, f64::max)
    }

    /// The triangles as polygons, for another call.
    pub fn again(&self) -> Mesh {
        Mesh {
            points: self.points.clone(),
            polygons: self.triangles.iter().map(|corners| vec![corners.to_vec()]).collect(),
        }
    }
}

pub fn corners(points: &[[f64; 2]]) -> Loop {
    points.iter().map(|&point| point.into()).collect()
}

pub fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Loop {
    corners(&[[left, bottom], [right, bottom], [right, top], [left, top]])
}

/// `count` points round the origin, each at the distance that `radius` gives for its number.
pub fn radial(count: usize, mut radius: impl FnMut(usize) -> f64) -> Loop {
    (0..count).map(|k| DVec2::from_angle(TAU * k as f64 / count as f64) * radius(k)).collect()
}

/// The loop with each edge cut into `pieces`.
pub fn subdivided(corners: &[DVec2], pieces: usize) -> Loop {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges
        .flat_map(|(&a, &b)| (0..pieces).map(move |k| a + (b - a) * k as f64 / pieces as f64))
        .collect()
}

pub fn cube() -> Mesh {
    let points = (0..8)
        .map(|k| DVec3::new(f64::from(k & 1), f64::from(k >> 1 & 1), f64::from(k >> 2)))
        .collect();
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Mesh { points, polygons: faces.iter().map(|face| vec![face.to_vec()]).collect() }
}

/// The solid of height 1 over a polygon.
pub fn prism(loops: &[Loop]) -> Mesh {
    let mut mesh = Mesh::flat(loops).reversed();
    mesh.add(loops.iter().map(|corners| corners.iter().map(|point| point.extend(1.0))));
    let count = mesh.points.len() as u32 / 2;
    for top in mesh.polygons[1].clone() {
        for (&a, &b) in top.iter().zip(top.iter().cycle().skip(1)) {
            mesh.polygons.push(vec![vec![a - count, b - count, b, a]]);
        }
    }
    mesh
}

/// `size` by `size` quads, on the points that `place` gives for each column and row.
pub fn grid(size: u32, mut place: impl FnMut(f64, f64) -> DVec3) -> Mesh {
    let row = size + 1;
    let points = (0..row * row).map(|k| place(f64::from(k % row), f64::from(k / row))).collect();
    let firsts = (0..size * size).map(|k| k / size * row + k % size);
    Mesh { points, polygons: firsts.map(|k| vec![vec![k, k + 1, k + row + 1, k + row]]).collect() }
}

/// A turn that takes the xy plane to no axis plane.
pub fn tilt(point: DVec3) -> DVec3 {
    glam::DQuat::from_axis_angle(DVec3::new(3.0, -1.0, 2.0).normalize(), 0.9) * point
}
