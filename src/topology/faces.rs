//! The faces of a mesh, with their corners and texture coordinates.

use std::sync::OnceLock;

use super::pool::{Pool, Run};
use super::records::{Face, Style};
use super::stable_vec::{StableVec, addressable};
use super::{Error, MAX_COUNT, in_range, out_of_range};
use crate::base::memory;

/// The faces of a mesh.
#[derive(Default)]
pub struct Faces {
    pub(super) records: StableVec<Face>,
    pub(super) corners: Pool<i32>,
    /// For each chunk of `corners`, a parallel array of texture coordinates, allocated on first use.
    textures: Vec<OnceLock<Vec<[f32; 2]>>>,
}

impl Faces {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Face `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Result<&Face, Error> {
        self.records.get(index).ok_or(out_of_range("face", index, self.len()))
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Face> {
        self.records.iter()
    }

    /// The vertices of `face`, in order.
    #[inline]
    pub fn corners(&self, face: &Face) -> &[i32] {
        self.corners.get(face.corners)
    }

    /// The vertex at one `corner` of `face`.
    #[inline]
    pub fn corner(&self, face: &Face, corner: usize) -> Result<i32, Error> {
        let corners = self.corners(face);
        Ok(corners[in_range("corner", corner, corners.len())?])
    }

    /// The texture coordinates at one `corner` of `face`.
    #[inline]
    pub fn texture(&self, face: &Face, corner: usize) -> Result<&[f32; 2], Error> {
        let run = face.corners;
        in_range("corner", corner, run.len as usize)?;
        Ok(&self.texture_chunk(run.chunk as usize)?[run.range()][corner])
    }

    fn texture_chunk(&self, chunk: usize) -> Result<&[[f32; 2]], Error> {
        if let Some(textures) = self.textures[chunk].get() {
            return Ok(textures);
        }
        let zeros = memory::zeroed(self.corners.chunk_sizes().nth(chunk).unwrap_or(0))?;
        Ok(self.textures[chunk].get_or_init(|| addressable(zeros)))
    }

    /// The texture coordinates of `run`, unless they are all zero because none was ever made.
    #[inline]
    fn allocated_textures(&mut self, run: Run) -> Option<&mut [[f32; 2]]> {
        Some(&mut self.textures.get_mut(run.chunk as usize)?.get_mut()?[run.range()])
    }

    pub(super) fn textures_mut(&mut self, index: usize) -> Result<&mut [[f32; 2]], Error> {
        let run = self.get(index)?.corners;
        if run.len > 0 {
            self.texture_chunk(run.chunk as usize)?;
        }
        Ok(self.allocated_textures(run).unwrap_or_default())
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Result<&mut Face, Error> {
        let index = in_range("face", index, self.len())?;
        Ok(&mut self.records[index])
    }

    pub(super) fn corners_mut(&mut self, index: usize) -> Result<&mut [i32], Error> {
        Ok(self.corners.get_mut(self.get(index)?.corners))
    }

    #[cold]
    fn reserve(&mut self, total: usize) -> Result<(), Error> {
        if total > MAX_COUNT {
            return Err(Error::TooMany("faces"));
        }
        Ok(self.records.reserve(total)?)
    }

    #[inline]
    fn reserve_corners(&mut self, count: usize) -> Result<(), Error> {
        self.corners.reserve(count)?;
        let chunks = self.corners.chunk_sizes().len();
        if self.textures.len() < chunks {
            self.textures.try_reserve(chunks - self.textures.len())?;
            self.textures.resize_with(chunks, OnceLock::new);
        }
        Ok(())
    }

    /// Appends a face whose texture coordinates are zero.
    #[inline]
    pub(super) fn push(&mut self, corners: &[i32], style: Style) -> Result<(), Error> {
        if self.len() == self.records.capacity().min(MAX_COUNT) {
            self.reserve(self.len() + 1)?;
        }
        self.reserve_corners(corners.len())?;
        let run = self.corners.store(corners);
        self.push_record(run, style);
        Ok(())
    }

    /// Whether `count` faces, with this many `corners` in all, can be appended with no more memory.
    #[inline]
    pub(super) fn has_room(&self, count: usize, corners: usize) -> bool {
        self.len() + count <= self.records.capacity().min(MAX_COUNT)
            && self.corners.has_room(corners)
    }

    /// [`Self::push`], for a face for which there is room. Returns its index.
    #[inline]
    pub(super) fn append(&mut self, corners: &[i32], style: Style) -> usize {
        let run = self.corners.append(corners);
        self.push_record(run, style);
        self.len() - 1
    }

    #[inline]
    fn push_record(&mut self, corners: Run, style: Style) {
        self.records.push(Face { style, flags: 0, corners });
    }

    /// Zeroes texture coordinates that go out of use, so that new corners start with zeros.
    fn clear_textures(&mut self, run: Run, kept: usize) {
        if let Some(textures) = self.allocated_textures(run) {
            textures.iter_mut().skip(kept).for_each(|texture| *texture = [0.0; 2]);
        }
    }

    /// Drops faces, or appends faces with no corners, until there are `len`.
    pub(super) fn resize(&mut self, len: usize) -> Result<(), Error> {
        self.reserve(len)?;
        self.truncate(len);
        for _ in self.len()..len {
            self.push_record(Run::default(), Style::default());
        }
        Ok(())
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for index in len..self.len() {
            let run = std::mem::take(&mut self.records[index].corners);
            self.clear_textures(run, 0);
            self.corners.release(run);
        }
        self.records.truncate(len);
    }

    /// Gives face `index` `len` corners. New ones are vertex 0, with texture coordinates of zero.
    pub(super) fn resize_corners(&mut self, index: usize, len: usize) -> Result<(), Error> {
        let old = self.get(index)?.corners;
        if len > MAX_COUNT {
            return Err(Error::TooMany("corners in a face"));
        }
        let mut carried = Vec::new();
        if len > old.room as usize {
            self.reserve_corners(old.room_for(len))?;
            carried = memory::copied(self.allocated_textures(old).unwrap_or_default())?;
            // The face may move to any chunk, and copying its texture coordinates must not then fail.
            if !carried.is_empty() {
                (0..self.textures.len())
                    .try_for_each(|chunk| self.texture_chunk(chunk).map(drop))?;
            }
        }
        self.records[index].corners = self.corners.resize(old, len)?;
        self.clear_textures(old, if carried.is_empty() { len } else { 0 });
        if !carried.is_empty() {
            self.textures_mut(index)?[..carried.len()].copy_from_slice(&carried);
        }
        Ok(())
    }
}
