//! The case table of marching cubes: the triangles for each of the 256 ways in which a cell's corners
//! can be low (at most the level) or high.
//!
//! The table is derived at compile time. On each face, a segment cuts off every run of low corners;
//! the segments join into loops, and diagonals cut each loop into triangles. A face's segments
//! depend on that face alone, so two cells agree about the face that they share.
//!
//! Bit `axis` of a corner's number says at which end of that axis it is. Edge `4 * axis + n` runs
//! along `axis`; the low bit of `n` places it on the next axis, and the high bit on the one after.

/// The most triangles in one cell.
pub const MOST_TRIANGLES: usize = 5;

/// For each float of a triangle's record, its place among the numbers computed for the cell.
///
/// Number `edge`, below 12, is the coordinate at which the surface crosses that edge. Numbers
/// `12 + 2 * axis` and the next are the cell's two bounds on that axis.
pub type RecordLayout = [u8; 10];

/// The number that is the style.
const STYLE: u8 = 18;

/// The triangles of every case. Bit `4 * v + 2 * u + w` of a case says that the corner at those ends
/// of U, V and W is low.
pub struct Cases {
    /// How many triangles each case has.
    pub counts: [u8; 256],
    /// Those triangles.
    pub layouts: [[RecordLayout; MOST_TRIANGLES]; 256],
}

pub static CASES: Cases = {
    let mut cases = Cases { counts: [0; 256], layouts: [[[0; _]; MOST_TRIANGLES]; 256] };
    let mut case = 0;
    while case < 256 {
        cases.counts[case] = derive(case, &mut cases.layouts[case]);
        case += 1;
    }
    cases
};

const NONE: usize = usize::MAX;

/// The corner at which `edge` starts.
const fn start(edge: usize) -> usize {
    let axis = edge / 4;
    (edge & 1) << ((axis + 1) % 3) | (edge >> 1 & 1) << ((axis + 2) % 3)
}

const fn is_low(case: usize, corner: usize) -> bool {
    case >> ((corner << 1 | corner >> 2) & 7) & 1 == 1
}

const fn edge_between(a: usize, b: usize) -> usize {
    let axis = (a ^ b).trailing_zeros() as usize;
    4 * axis + (a >> ((axis + 1) % 3) & 1) + 2 * (a >> ((axis + 2) % 3) & 1)
}

/// Corner `step` of a counterclockwise walk round `face`, seen from outside the cell.
const fn face_corner(face: usize, step: usize) -> usize {
    let (axis, end) = (face / 2, face % 2);
    let walk = if end == 1 { [0, 1, 3, 2] } else { [0, 2, 3, 1] };
    start(4 * axis + walk[step % 4]) | end << axis
}

/// The two faces on `edge`, a bit for each.
const fn faces(edge: usize) -> usize {
    let axis = edge / 4;
    1 << (2 * ((axis + 1) % 3) + (edge & 1)) | 1 << (2 * ((axis + 2) % 3) + (edge >> 1 & 1))
}

/// For each edge that the surface crosses, the next one in its loop, or the one before.
const fn successors(case: usize, is_reversed: bool) -> [usize; 12] {
    let mut next = [NONE; 12];
    let mut side = 0;
    while side < 24 {
        let (face, mut step) = (side / 4, side % 4);
        let (from, to) = (face_corner(face, step), face_corner(face, step + 1));
        if !is_low(case, from) && is_low(case, to) {
            while is_low(case, face_corner(face, step + 1)) {
                step += 1;
            }
            let leaving = edge_between(face_corner(face, step), face_corner(face, step + 1));
            let entering = edge_between(from, to);
            if is_reversed { next[leaving] = entering } else { next[entering] = leaving }
        }
        side += 1;
    }
    next
}

/// The edges of one loop, in order.
struct EdgeLoop {
    edges: [usize; 12],
    length: usize,
}

impl EdgeLoop {
    const fn from(first: usize, next: &[usize; 12]) -> Self {
        let (mut edges, mut length) = ([first; 12], 1);
        while next[edges[length - 1]] != first {
            edges[length] = next[edges[length - 1]];
            length += 1;
        }
        Self { edges, length }
    }

    /// Whether its sides match `pattern`. A `-` runs straight across a face. An `L` or a `U` cuts off a
    /// corner that is like or unlike the cell's last corner, in being low or high.
    const fn follows(&self, pattern: &[u8], case: usize) -> bool {
        let (mut follows, mut side) = (self.length == pattern.len(), 0);
        while follows && side < self.length {
            let (from, to) = (self.edges[side], self.edges[(side + 1) % self.length]);
            let is_like = is_low(case, start(from) | start(to)) == is_low(case, 7);
            follows = pattern[side]
                == if from / 4 == to / 4 {
                    b'-'
                } else if is_like {
                    b'L'
                } else {
                    b'U'
                };
            side += 1;
        }
        follows
    }

    /// Whether its diagonals stay off the faces, where the next cell might have them too.
    const fn stays_inside(&self, cuts: &LoopTriangles) -> bool {
        let (mut inside, mut n) = (true, 0);
        while n < 3 * (self.length - 2) {
            let (from, to) = (cuts[n / 3][n % 3], cuts[n / 3][(n + 1) % 3]);
            inside &= (from + 1) % self.length == to
                || faces(self.edges[from]) & faces(self.edges[to]) == 0;
            n += 1;
        }
        inside
    }
}

/// The triangles of a loop, by the places of their corners in it.
type LoopTriangles = [[usize; 3]; MOST_TRIANGLES];

const FAN: LoopTriangles = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5], [0, 5, 6]];
const ZIGZAG: LoopTriangles = [[0, 1, 2], [0, 2, 3], [0, 3, 5], [3, 4, 5], [0; 3]];

// Any diagonals would make a sound surface, but flat shading shows them. The next two tables were
// chosen so that common cases get the facets that existing pictures have. Other loops are fans.

/// A loop starts at an edge from which its sides match a pattern, and is cut as given beside that.
const PATTERNS: [(&[u8], LoopTriangles); 7] = [
    (b"U-U-", FAN),
    (b"-L-L", FAN),
    (b"ULU--", FAN),
    (b"--LUL", FAN),
    (b"LULULU", ZIGZAG),
    (b"-UL-UL", ZIGZAG),
    (b"LU-LU-", FAN),
];

/// If several edges would do as the start, the first in this order is taken.
const STARTS: [usize; 12] = [10, 2, 4, 8, 11, 0, 1, 3, 5, 6, 7, 9];

const fn layout(edges: [usize; 3]) -> RecordLayout {
    let (mut layout, mut n) = ([STYLE; _], 0);
    while n < 9 {
        let (edge, axis) = (edges[n / 3], n % 3);
        let number =
            if axis == edge / 4 { edge } else { 12 + 2 * axis + (start(edge) >> axis & 1) };
        layout[n] = number as u8;
        n += 1;
    }
    layout
}

/// Fills in the triangles of `case`, and returns how many there are.
const fn derive(case: usize, layouts: &mut [RecordLayout; MOST_TRIANGLES]) -> u8 {
    // Loops run so that a case and its complement get the same diagonals.
    let is_reversed = is_low(case, 7);
    let mut next = successors(case, is_reversed);
    let (mut attempt, mut count) = (0, 0);
    while attempt < 12 * (PATTERNS.len() + 1) {
        let (shape, first) = (attempt / 12, STARTS[attempt % 12]);
        attempt += 1;
        if next[first] == NONE {
            continue;
        }
        let ring = EdgeLoop::from(first, &next);
        let cuts = if shape < PATTERNS.len() { &PATTERNS[shape].1 } else { &FAN };
        if (shape == PATTERNS.len() || ring.follows(PATTERNS[shape].0, case))
            && ring.stays_inside(cuts)
        {
            let mut n = 0;
            while n < ring.length {
                next[ring.edges[n]] = NONE;
                if n >= 2 {
                    let [a, b, c] = cuts[n - 2];
                    let [a, b, c] = [ring.edges[a], ring.edges[b], ring.edges[c]];
                    layouts[count] = layout(if is_reversed { [a, c, b] } else { [a, b, c] });
                    count += 1;
                }
                n += 1;
            }
        }
    }
    assert!(
        matches!(next, [NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE]),
        "a loop is left"
    );
    count as u8
}
