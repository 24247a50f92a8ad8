//! Normals and windings of loops that come with no plane. All are in plain floating point: they
//! choose a view, in which exact predicates then do the work.

use glam::{DVec2, DVec3};

/// A normal of the plane through three of `points` that are far apart, facing either way. Unlike a
/// sum of areas it does not cancel on a bow tie. It is zero if all are on one line.
pub fn spanning_normal(points: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
    let Some(first) = points.clone().next() else { return DVec3::ZERO };
    let (low, high) =
        points.clone().fold((first, first), |(low, high), point| (low.min(point), high.max(point)));
    let (axis, extent) = ((high - low).max_position(), (high - low).max_element());
    let at = |end: DVec3| points.clone().find(|point| point[axis] == end[axis]).unwrap_or(first);
    // Scaled to the box, so that products neither overflow nor vanish.
    let (start, scale) = (at(low), scale_for(extent));
    let along = (at(high) - start) * scale;
    let normals = points.map(|point| along.cross((point - start) * scale));
    let larger = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
    let normal = normals.fold(DVec3::ZERO, larger);
    // For a thin face the product cancels, and its error would tip the plane along the face's length.
    if normal == DVec3::ZERO { normal } else { normal.reject_from(along) }
}

/// The normal of the loop through `corners` by Newell's method, whose length is twice the loop's area.
pub fn vector_area(mut corners: impl Iterator<Item = DVec3>) -> DVec3 {
    let (origin, mut spoke) = (corners.next().unwrap_or_default(), DVec3::ZERO);
    corners.map(|corner| std::mem::replace(&mut spoke, corner - origin).cross(spoke)).sum()
}

/// A key to sort or hash `point` by, which is equal where points are.
pub fn position_key(point: DVec3) -> [u64; 3] {
    // Adding zero turns -0 into +0.
    (point + 0.0).to_array().map(f64::to_bits)
}

/// Whether there are few `points`, and certainly no two at one place. That spares most faces a sort by
/// [`position_key`] (benchmark row "footprints, tilted, to the millimetre").
#[inline]
pub fn are_few_and_distinct(points: impl ExactSizeIterator<Item = DVec3>) -> bool {
    let (mut hashes, count) = ([0.0; 32], points.len());
    let Some(hashes) = hashes.get_mut(..count) else { return false };
    for (hash, point) in hashes.iter_mut().zip(points) {
        *hash = point.dot(DVec3::new(1.0, std::f64::consts::E, std::f64::consts::PI));
    }
    (1..count)
        .all(|at| hashes[..at].iter().fold(true, |all, &earlier| all & (earlier != hashes[at])))
}

/// A power of two that brings `size` near to 1, and so scales without rounding.
pub fn scale_for(size: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    1.0 / f64::from_bits(size.max(f64::MIN_POSITIVE).to_bits() & EXPONENT)
}

/// Whether the signed areas of the loops of `points`, of these `sizes`, add up to less than 0.
pub fn is_clockwise_in_sum(mut points: &[DVec2], sizes: &[u32]) -> bool {
    let Some(&first) = points.first() else { return false };
    let reach = points.iter().fold(DVec2::ZERO, |reach, &point| reach.max((point - first).abs()));
    let (scale, mut sum) = (scale_for(reach.max_element()), 0.0);
    for &size in sizes {
        let corners;
        (corners, points) = points.split_at(size as usize);
        let offset = |point: DVec2| (point - corners[0]) * scale;
        sum +=
            corners.windows(2).map(|side| offset(side[0]).perp_dot(offset(side[1]))).sum::<f64>();
    }
    sum < 0.0
}

/// If all triangles from the first of `corners` to the loop's other sides face one way, those without
/// area aside: 1 if that is along `normal`, and -1 if against it. Without a normal, 1.
#[allow(dead_code, reason = "its one caller is not built for every platform")]
pub fn fan_winding(corners: &[DVec3], normal: Option<DVec3>) -> Option<i32> {
    let (&hub, rim) = corners.split_first()?;
    let areas = rim.windows(2).map(|side| (side[0] - hub).cross(side[1] - hub));
    let add_facing_alike =
        |sum: DVec3, area: DVec3| if sum.dot(area) < 0.0 { sum - area } else { sum + area };
    let facing = normal.unwrap_or_else(|| areas.clone().fold(DVec3::ZERO, add_facing_alike));
    let mut signs = areas.map(|area| area.dot(facing)).filter(|&size| size != 0.0).map(f64::signum);
    let sign = signs.next()?;
    signs.all(|other| other == sign).then_some(sign as i32)
}
