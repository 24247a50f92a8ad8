//! Appending to a caller's TDPACK list, all or nothing.

use std::ffi::c_int;

use glam::Vec3;

use super::boundary::{Failure, Outcome};
use super::pointers;
use crate::triangle_list::Triangle;

/// Free records at the end of a list, which count as in use once they are filled.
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
    /// a coordinate is not finite. Call it inside `with_default_float_mode`.
    pub fn fill(
        self,
        triangles: impl Iterator<Item = [Vec3; 3]> + Clone,
        style: c_int,
    ) -> Outcome<()> {
        if !triangles.clone().all(|corners| corners.iter().all(|corner| corner.is_finite())) {
            return Err("a coordinate overflows float".into());
        }
        for (record, corners) in self.records.iter_mut().zip(triangles) {
            *record = Triangle { corners, style: style as f32 };
        }
        *self.used += self.records.len() as c_int;
        Ok(())
    }
}
