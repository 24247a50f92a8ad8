//! The triangles for each of the 256 ways in which a cell's corners can be low or high.
//!
//! The table is derived at compile time. On each face, a segment cuts off every run of low corners;
//! the segments join into loops, and each loop becomes a fan. A face's segments depend on that face
//! alone, so two cells agree about the face that they share.
//!
//! Bit `axis` of a corner's number says at which end of that axis it is. Edge `4 * axis + n` runs
//! along `axis`; the low bit of `n` places it on the next axis, and the high bit on the one after.

/// The most triangles in one cell.
pub const MOST: usize = 5;

/// Where a triangle's nine coordinates are among its cell's numbers. Number `edge` is the place of
/// the crossing along that edge; numbers `12 + 2 * axis` and the next are the ends of the cell.
pub type Recipe = [u8; 9];

/// The triangles of every case. Bit `4 * v + 2 * u + w` of a case says that the corner at those ends
/// of U, V and W is low.
pub struct Cases {
    pub counts: [u8; 256],
    pub recipes: [[Recipe; MOST]; 256],
}

pub static CASES: Cases = {
    let mut cases = Cases { counts: [0; 256], recipes: [[[0; 9]; MOST]; 256] };
    let mut case = 0;
    while case < 256 {
        cases.counts[case] = derive(case, &mut cases.recipes[case]);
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

/// For each edge that the surface crosses, the next one in its loop.
const fn successors(case: usize) -> [usize; 12] {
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
            next[edge_between(from, to)] = leaving;
        }
        side += 1;
    }
    next
}

/// Whether a fan from `apex` has a diagonal in a face, where the next cell might have it too.
const fn fan_touches_a_face(next: &[usize; 12], apex: usize) -> bool {
    let mut edge = next[next[apex]];
    while next[edge] != apex {
        if faces(edge) & faces(apex) != 0 {
            return true;
        }
        edge = next[edge];
    }
    false
}

const fn recipe(edges: [usize; 3]) -> Recipe {
    let (mut recipe, mut n) = ([0; 9], 0);
    while n < 9 {
        let (edge, axis) = (edges[n / 3], n % 3);
        let number =
            if axis == edge / 4 { edge } else { 12 + 2 * axis + (start(edge) >> axis & 1) };
        recipe[n] = number as u8;
        n += 1;
    }
    recipe
}

/// Fills in the triangles of `case`, and returns how many there are.
const fn derive(case: usize, recipes: &mut [Recipe; MOST]) -> u8 {
    let mut next = successors(case);
    let (mut apex, mut left, mut count) = (0, 0, 0);
    while apex < 12 {
        if next[apex] != NONE && !fan_touches_a_face(&next, apex) {
            let mut edge = std::mem::replace(&mut next[apex], NONE);
            loop {
                let after = std::mem::replace(&mut next[edge], NONE);
                if after == apex {
                    break;
                }
                recipes[count] = recipe([apex, edge, after]);
                count += 1;
                edge = after;
            }
        }
        apex += 1;
    }
    while left < 12 {
        assert!(next[left] == NONE, "every loop has a fan that stays off the faces");
        left += 1;
    }
    count as u8
}
