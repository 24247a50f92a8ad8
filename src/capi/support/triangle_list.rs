//! Appending to a caller's TDPACK list, all or nothing.
//!
//! The argument names are TDPACK's: `rtri` is the array of triangle records, `mtri` its capacity, and
//! `*ntri` the number in use.

use std::ffi::c_int;

use glam::DVec3;

use super::boundary::{Failure, Outcome};
use super::pointers;
use crate::geometry::float_rounding::{FloatRounding, TOLERANCE};
use crate::triangle_list::Triangle;

/// Unused records at the end of a caller's list. `*ntri` is advanced only once they are filled.
pub struct Room<'a> {
    records: &'a mut [Triangle],
    used: &'a mut c_int,
}

impl Room<'_> {
    /// Finds room for `count` more triangles in `rtri`, of whose `mtri` records `*ntri` are in use.
    ///
    /// If `rtri` is NULL the caller only wants their number: this adds it to `*ntri` and gives `None`.
    ///
    /// # Safety
    /// `rtri` is NULL or holds `mtri` records, `ntri` is NULL or points to an `int`, and nothing else
    /// uses either while the result lives.
    pub unsafe fn reserve(
        rtri: *mut f32,
        mtri: c_int,
        ntri: *mut c_int,
        count: usize,
    ) -> Outcome<Option<Self>> {
        // SAFETY: the caller's promise.
        let used = unsafe { pointers::reference_mut(ntri, "ntri") }?;
        let start = usize::try_from(*used)
            .map_err(|_| Failure::from(format_args!("*ntri is negative ({used})")))?;
        let end = c_int::try_from(start.saturating_add(count)).map_err(|_| {
            Failure::from(format_args!("{count} more triangles would overflow *ntri ({used})"))
        })?;
        if rtri.is_null() {
            *used = end;
            return Ok(None);
        }
        if end > mtri {
            return Err(format_args!(
                "{count} more triangles do not fit: *ntri is {used} and mtri is {mtri}"
            )
            .into());
        }
        // SAFETY: the caller's promise covers `mtri` records, and `end` is no more than that.
        let records =
            unsafe { pointers::slice_mut(rtri.cast::<Triangle>(), end as usize, "rtri") }?;
        Ok(Some(Self { records: &mut records[start..], used }))
    }

    /// Writes `triangles`, which are as many as were reserved, and advances `*ntri`. Writes nothing if
    /// floats would overflow or distort them. Call it inside `with_default_float_mode`.
    pub fn fill(
        self,
        triangles: impl Iterator<Item = [DVec3; 3]> + Clone,
        style: c_int,
    ) -> Outcome<()> {
        let rounding = FloatRounding::of(triangles.clone().flatten());
        if rounding.shift == f64::INFINITY {
            return Err("a coordinate overflows float".into());
        }
        if rounding.distortion() > TOLERANCE {
            return Err(format_args!(
                "the triangles are too far from the origin for TDPACK's floats, which would move a \
                 corner by {:.2e} where their whole extent is {:.2e}: subtract their centre first",
                rounding.shift,
                rounding.extent()
            )
            .into());
        }
        for (record, corners) in self.records.iter_mut().zip(triangles) {
            *record = Triangle { corners: corners.map(DVec3::as_vec3), style: style as f32 };
        }
        *self.used += self.records.len() as c_int;
        Ok(())
    }
}
