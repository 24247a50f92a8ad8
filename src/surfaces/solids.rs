//! The markers' shapes, in the unit sphere. Their faces are found at compile time.

use glam::Vec3;

use crate::triangle_list::Triangle;

/// The shape of a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solid {
    /// 4 triangles, with a vertex on +W and another toward +U.
    Tetrahedron,
    /// 8 triangles, with vertices on the axes.
    Octahedron,
    /// 12 triangles, with faces square to the axes.
    Cube,
    /// 20 triangles, with vertices on the U axis.
    Icosahedron,
    /// 80 triangles: the icosahedron with each face split in four.
    Sphere,
}

impl Solid {
    /// Its triangles, an even number, counterclockwise from outside, in the style 0.
    #[inline]
    pub(super) fn faces(self) -> &'static [Triangle] {
        match self {
            Self::Tetrahedron => &const { rounded(regular::<4>(&tetrahedron())) },
            Self::Octahedron => &const { rounded(regular::<8>(&octahedron())) },
            Self::Cube => &const { rounded(cube()) },
            Self::Icosahedron => &const { rounded(regular::<20>(&icosahedron())) },
            Self::Sphere => &const { rounded(sphere()) },
        }
    }
}

type UnitPoint = [f64; 3];
type Face = [UnitPoint; 3];

/// Newton's method, for 0.01 < `square` < 100; `f64::sqrt` is not `const`.
const fn root(square: f64) -> f64 {
    let (mut root, mut steps) = (1.0, 0);
    while steps < 10 {
        (root, steps) = ((root + square / root) / 2.0, steps + 1);
    }
    root
}

const fn dot(a: UnitPoint, b: UnitPoint) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The point of the unit sphere midway between `a` and `b`.
const fn between(a: UnitPoint, b: UnitPoint) -> UnitPoint {
    let sum = [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
    let length = root(dot(sum, sum));
    [sum[0] / length, sum[1] / length, sum[2] / length]
}

const fn tetrahedron() -> [UnitPoint; 4] {
    let (u, v, w) = (root(2.0) / 3.0, root(2.0 / 3.0), -1.0 / 3.0);
    [[0.0, 0.0, 1.0], [2.0 * u, 0.0, w], [-u, v, w], [-u, -v, w]]
}

const fn octahedron() -> [UnitPoint; 6] {
    with_opposites([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])
}

/// A pole, the pentagon of its neighbours, and their opposites.
const fn icosahedron() -> [UnitPoint; 12] {
    let u = 1.0 / root(5.0);
    let (near, far) = ((1.0 - u) / 2.0, (1.0 + u) / 2.0);
    let (wide, narrow) = (root(far), root(near));
    with_opposites([
        [1.0, 0.0, 0.0],
        [u, 2.0 * u, 0.0],
        [u, near, wide],
        [u, near, -wide],
        [u, -far, narrow],
        [u, -far, -narrow],
    ])
}

const fn with_opposites<const HALF: usize, const ALL: usize>(
    half: [UnitPoint; HALF],
) -> [UnitPoint; ALL] {
    let (mut all, mut n) = ([[0.0; 3]; ALL], 0);
    while n < HALF {
        (all[n], all[HALF + n]) = (half[n], [-half[n][0], -half[n][1], -half[n][2]]);
        n += 1;
    }
    all
}

/// The faces of a regular solid made of triangles, whose first two `vertices` are neighbours.
const fn regular<const COUNT: usize>(vertices: &[UnitPoint]) -> [Face; COUNT] {
    let (size, adjacent) = (vertices.len(), dot(vertices[0], vertices[1]) - 1e-9);
    let (mut faces, mut found, mut triple) = ([[[0.0; 3]; 3]; COUNT], 0, 0);
    while triple < size * size * size {
        let (i, j, k) = (triple / size / size, triple / size % size, triple % size);
        let (a, b, c) = (vertices[i], vertices[j], vertices[k]);
        if i < j && j < k && dot(a, b).min(dot(b, c)).min(dot(c, a)) > adjacent {
            let across =
                [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]];
            faces[found] = if dot(a, across) > 0.0 { [a, b, c] } else { [a, c, b] };
            found += 1;
        }
        triple += 1;
    }
    faces
}

const fn cube() -> [Face; 12] {
    let half = root(1.0 / 3.0);
    let (mut faces, mut n) = ([[[0.0; 3]; 3]; 12], 0);
    while n < 36 {
        let (axis, side) = (n / 12, if n / 6 % 2 == 0 { half } else { -half });
        let [s, t] =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][[0, 1, 2, 2, 3, 0][n % 6]];
        let point = &mut faces[n / 3][n % 3];
        (point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]) = (side, s * side, t * half);
        n += 1;
    }
    faces
}

const fn sphere() -> [Face; 80] {
    let coarse = regular::<20>(&icosahedron());
    let (mut faces, mut n) = ([[[0.0; 3]; 3]; 80], 0);
    while n < 80 {
        let [a, b, c] = coarse[n / 4];
        let (ab, bc, ca) = (between(a, b), between(b, c), between(c, a));
        faces[n] = [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]][n % 4];
        n += 1;
    }
    faces
}

const fn rounded<const COUNT: usize>(faces: [Face; COUNT]) -> [Triangle; COUNT] {
    let (mut rounded, mut n) = ([Triangle { corners: [Vec3::ZERO; 3], style: 0.0 }; COUNT], 0);
    while n < 3 * COUNT {
        let [u, v, w] = faces[n / 3][n % 3];
        rounded[n / 3].corners[n % 3] = Vec3::new(u as f32, v as f32, w as f32);
        n += 1;
    }
    rounded
}
