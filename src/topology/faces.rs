//! The faces of a mesh, with their corners and texture coordinates.
//!
//! A triangle or quad has its corners in its record. A larger face has arrays of its own.

use std::ops::Range;
use std::sync::OnceLock;

use super::column::Column;
use super::records::Style;
use super::stable_vec::{StableVec, expose};
use super::{Error, MAX_COUNT, in_range};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::segments;

/// The most corners that fit in a face's record.
const MOST_INLINE: usize = 4;
/// The entry of `Faces::sizes` for a face whose record holds only its index in `Faces::large`.
const LARGE: u8 = u8::MAX;

type Texcoords = [f32; 2];

/// An array of zeros that is allocated on first use, by any reader, and that callers may point into.
struct LazyZeros<T>(OnceLock<Vec<T>>);

impl<T: bytemuck::Zeroable> LazyZeros<T> {
    #[inline]
    fn get(&self, len: usize) -> Result<&[T], OutOfMemory> {
        if let Some(items) = self.0.get() {
            return Ok(items);
        }
        let mut zeros = memory::zeroed(len)?;
        expose(&mut zeros);
        Ok(self.0.get_or_init(|| zeros))
    }

    #[inline]
    fn get_mut(&mut self, len: usize) -> Result<&mut [T], OutOfMemory> {
        self.get(len)?;
        Ok(self.0.get_mut().map_or(&mut [], |items| items))
    }
}

/// A face that has, or once had, more than `MOST_INLINE` corners.
struct LargeFace {
    face: usize,
    corners: Vec<i32>,
    textures: LazyZeros<Texcoords>,
}

/// The faces of a mesh.
#[derive(Default)]
pub struct Faces {
    records: StableVec<[i32; MOST_INLINE]>,
    /// How many corners each record holds, or `LARGE`.
    sizes: Column<u8>,
    large: Vec<LargeFace>,
    pub(super) styles: Column<Style>,
    pub(super) flags: Column<i32>,
    /// For each segment of `records`, the texture coordinates of its corners. Unused ones are zero.
    textures: Vec<LazyZeros<[Texcoords; MOST_INLINE]>>,
}

impl Faces {
    /// A flag: the last update moved one of the face's corners.
    pub const CHANGED: i32 = 1;

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `face`, if there is such a face.
    #[inline]
    pub(crate) fn checked(&self, face: usize) -> Result<usize, Error> {
        in_range("face", face, self.len())
    }

    /// The part and material of `face`.
    #[inline]
    pub fn style(&self, face: usize) -> Result<Style, Error> {
        Ok(self.styles.get(self.checked(face)?))
    }

    /// [`Self::CHANGED`], and any other bits that the caller has set for `face`.
    #[inline]
    pub fn flags(&self, face: usize) -> Result<i32, Error> {
        Ok(self.flags.get(self.checked(face)?))
    }

    /// The vertices of `face`, in order.
    #[inline]
    pub fn corners(&self, face: usize) -> Result<&[i32], Error> {
        Ok(self.corners_in(face, &self.records[self.checked(face)?]))
    }

    /// The vertices of each face.
    pub fn iter(&self) -> impl Iterator<Item = &[i32]> {
        self.records.iter().enumerate().map(|(face, record)| self.corners_in(face, record))
    }

    /// Calls `visit` with the index and the vertices of each face in `range`.
    #[inline]
    pub(super) fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(usize, &[i32])) {
        let mut face = range.start;
        for records in self.records.slices(range) {
            for record in records {
                visit(face, self.corners_in(face, record));
                face += 1;
            }
        }
    }

    #[inline]
    fn corners_in<'a>(&'a self, face: usize, record: &'a [i32; MOST_INLINE]) -> &'a [i32] {
        let size = self.sizes.get(face).into();
        record.get(..size).unwrap_or_else(|| &self.large[record[0] as usize].corners)
    }

    /// The index of `face` in `large`, if it is there.
    #[inline]
    fn large_index(&self, face: usize) -> Option<usize> {
        (self.sizes.get(face) == LARGE).then(|| self.records[face][0] as usize)
    }

    /// The vertex at one `corner` of `face`.
    #[inline]
    pub fn corner(&self, face: usize, corner: usize) -> Result<i32, Error> {
        let corners = self.corners(face)?;
        Ok(corners[in_range("corner", corner, corners.len())?])
    }

    /// The texture coordinates at one `corner` of `face`.
    #[inline]
    pub fn texture(&self, face: usize, corner: usize) -> Result<&Texcoords, Error> {
        let count = self.corners(face)?.len();
        in_range("corner", corner, count)?;
        let (segment, offset) = segments::locate(face);
        Ok(match self.large_index(face) {
            Some(index) => &self.large[index].textures.get(count)?[corner],
            None => &self.textures[segment].get(segments::indices(segment).len())?[offset][corner],
        })
    }

    #[inline]
    pub(super) fn textures_mut(&mut self, face: usize) -> Result<&mut [Texcoords], Error> {
        let count = self.corners(face)?.len();
        let (segment, offset) = segments::locate(face);
        Ok(match self.large_index(face) {
            Some(index) => self.large[index].textures.get_mut(count)?,
            None => &mut self.textures[segment].get_mut(segments::indices(segment).len())?[offset]
                [..count],
        })
    }

    /// The texture coordinates that go with the record of `face`, unless none was ever made.
    fn inline_textures(&mut self, face: usize) -> Option<&mut [Texcoords; MOST_INLINE]> {
        let (segment, offset) = segments::locate(face);
        Some(&mut self.textures[segment].0.get_mut()?[offset])
    }

    pub(super) fn corners_mut(&mut self, face: usize) -> Result<&mut [i32], Error> {
        let count = self.corners(face)?.len();
        Ok(match self.large_index(face) {
            Some(index) => &mut self.large[index].corners,
            None => &mut self.records[face][..count],
        })
    }

    #[cold]
    fn reserve(&mut self, total: usize) -> Result<(), Error> {
        if total > MAX_COUNT {
            return Err(Error::TooMany("faces"));
        }
        let more = (segments::locate(total).0 + 1).saturating_sub(self.textures.len());
        self.textures.try_extend((0..more).map(|_| LazyZeros(OnceLock::new())))?;
        Ok(self.records.reserve(total)?)
    }

    /// Makes ready to [`append`](Self::append) a face of this `style`, with `size` corners in its record.
    #[inline(always)]
    pub(super) fn prepare(&mut self, size: u8, style: Style) -> Result<(), Error> {
        let len = self.len();
        if len == self.records.capacity().min(MAX_COUNT) {
            self.reserve(len + 1)?;
        }
        self.sizes.set_from(len, size)?;
        Ok(self.styles.set_from(len, style)?)
    }

    /// Appends the face that was prepared, and returns its index.
    #[inline(always)]
    pub(super) fn append(&mut self, corners: &[i32]) -> usize {
        self.records.push(std::array::from_fn(|place| corners.get(place).copied().unwrap_or(0)));
        self.len() - 1
    }

    /// Gives each of the last `count` faces, none of them large, the next of `corners`. There must be
    /// one to spare.
    #[inline]
    pub(super) fn set_last_corners(&mut self, count: usize, mut corners: &[i32]) {
        for face in self.len() - count..self.len() {
            self.records[face].copy_from_slice(&corners[..MOST_INLINE]);
            corners = &corners[self.sizes.get(face).into()..];
        }
    }

    /// Appends a face whose texture coordinates are zero.
    #[inline]
    pub(super) fn push(&mut self, corners: &[i32], style: Style) -> Result<(), Error> {
        if corners.len() <= MOST_INLINE {
            self.prepare(corners.len() as u8, style)?;
            self.append(corners);
        } else {
            self.prepare(LARGE, style)?;
            let (face, textures) = (self.len(), LazyZeros(OnceLock::new()));
            self.large.try_push(LargeFace { face, corners: memory::copied(corners)?, textures })?;
            self.append(&[self.large.len() as i32 - 1]);
        }
        Ok(())
    }

    /// Drops faces, or appends faces with no corners, until there are `len`.
    pub(super) fn resize(&mut self, len: usize) -> Result<(), Error> {
        if len > self.len() {
            self.reserve(len)?;
            self.prepare(0, Style::default())?;
            (self.len()..len).for_each(|_| _ = self.append(&[]));
        }
        self.truncate(len);
        Ok(())
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for face in len..self.len() {
            self.inline_textures(face).map(std::mem::take);
            if let Some(index) = self.large_index(face) {
                self.large.swap_remove(index);
                if let Some(moved) = self.large.get(index) {
                    self.records[moved.face][0] = index as i32;
                }
            }
        }
        self.records.truncate(len);
        self.sizes.truncate(len);
        self.styles.truncate(len);
        self.flags.truncate(len);
    }

    /// Gives `face` `len` corners. New ones are vertex 0, with texture coordinates of zero.
    pub(super) fn resize_corners(&mut self, face: usize, len: usize) -> Result<(), Error> {
        let old_len = self.corners(face)?.len();
        if len > MAX_COUNT {
            return Err(Error::TooMany("corners in a face"));
        }
        if let Some(index) = self.large_index(face) {
            return Ok(self.large[index].resize(len)?);
        }
        self.sizes.get_mut(face)?;
        if len > MOST_INLINE {
            let corners = memory::copied(self.corners(face)?)?;
            let textures = match self.inline_textures(face) {
                Some(inline) => memory::copied(&inline[..old_len])?.into(),
                None => OnceLock::new(),
            };
            let mut large = LargeFace { face, corners, textures: LazyZeros(textures) };
            large.resize(len)?;
            self.large.try_push(large)?;
            self.records[face][0] = self.large.len() as i32 - 1;
        } else {
            self.records[face][old_len..].fill(0);
            if let Some(inline) = self.inline_textures(face) {
                inline[len..].fill([0.0; 2]);
            }
        }
        *self.sizes.get_mut(face)? = if len > MOST_INLINE { LARGE } else { len as u8 };
        Ok(())
    }
}

impl LargeFace {
    /// Changes nothing if it fails. The arrays move only if they grow.
    fn resize(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.corners.try_reserve(len.saturating_sub(self.corners.len()))?;
        if let Some(textures) = self.textures.0.get_mut() {
            textures.try_fill_to([0.0; 2], len)?;
            textures.truncate(len);
            expose(textures);
        }
        self.corners.resize(len, 0);
        Ok(())
    }
}
