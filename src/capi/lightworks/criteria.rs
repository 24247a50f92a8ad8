//! The meshing criteria of one refinement, and the triangulator's options that they stand for.
//!
//! A criterion that is not set is left to the global refinement, and then to its default.

use std::sync::Arc;

use parking_lot::Mutex;

use super::types::*;
use crate::capi::support::boundary::Outcome;
use crate::triangulate::{Method, Options, Swapping};

const METHODS: [(LtEnum, Option<Method>); 4] = [
    (LI_TRIANGULATE_DEFAULT, None),
    (LI_TRIANGULATE_SIMPLE, Some(Method::Simple)),
    (LI_TRIANGULATE_POLY_COUNT, Some(Method::TriangleCount)),
    (LI_TRIANGULATE_MAX_EDGE_LENGTH, Some(Method::MaxEdgeLength)),
];

const SWAPPINGS: [(LtEnum, Swapping); 3] = [
    (LI_EDGE_SWAP_NONE, Swapping::None),
    (LI_EDGE_SWAP_NEW, Swapping::New),
    (LI_EDGE_SWAP_ALL, Swapping::All),
];

/// The entry of `family` for `constant`. The names of the family start with `prefix`.
fn lookup<T: Copy>(family: &[(LtEnum, T)], prefix: &str, constant: LtEnum) -> Outcome<(LtEnum, T)> {
    let found = family.iter().find(|(known, _)| *known == constant).copied();
    found.ok_or_else(|| format!("{constant} is not an {prefix} value").into())
}

/// The method that `constant` names; `None` for the default.
#[inline]
pub fn method(constant: LtTriangulate) -> Outcome<Option<Method>> {
    Ok(lookup(&METHODS, "LI_TRIANGULATE_", constant)?.1)
}

/// The values of one refinement. Constants are kept beside their meanings, to be read back.
#[derive(Clone, Copy, Default)]
pub struct Criteria {
    method: Option<(LtEnum, Option<Method>)>,
    swapping: Option<(LtEnum, Swapping)>,
    pre_split: Option<bool>,
    max_edge_length: Option<f64>,
    triangle_count: Option<u32>,
}

/// A refinement's criteria, which outlive its handle while they are attached or global.
pub type SharedCriteria = Arc<Mutex<Criteria>>;

fn unknown<T>(criterion: LtMeshingCriterion) -> Outcome<T> {
    Err(format!("{criterion} is not an LI_MESH_CRIT_ value").into())
}

impl Criteria {
    /// Sets `criterion` to `value`, or unsets it.
    pub fn set(&mut self, criterion: LtMeshingCriterion, value: Option<&LtData>) -> Outcome<()> {
        let integer = || value.map(LtData::as_integer).transpose();
        let constant = || integer().map(|integer| integer.map(u32::cast_signed));
        match criterion {
            LI_MESH_CRIT_METHOD => {
                self.method = constant()?
                    .map(|constant| lookup(&METHODS, "LI_TRIANGULATE_", constant))
                    .transpose()?;
            }
            LI_MESH_CRIT_EDGE_SWAPPING => {
                self.swapping = constant()?
                    .map(|constant| lookup(&SWAPPINGS, "LI_EDGE_SWAP_", constant))
                    .transpose()?;
            }
            LI_MESH_CRIT_MAX_EDGE_VERTS => self.pre_split = integer()?.map(|flag| flag != 0),
            LI_MESH_CRIT_MAX_EDGE_LENGTH => match value.map(LtData::as_number).transpose()? {
                Some(length) if length.is_nan() || length <= 0.0 => {
                    return Err(
                        format!("the maximum edge length must be above 0, not {length}").into()
                    );
                }
                length => self.max_edge_length = length,
            },
            LI_MESH_CRIT_POLY_COUNT => self.triangle_count = integer()?,
            _ => return unknown(criterion),
        }
        Ok(())
    }

    /// The value of `criterion`, if it is set.
    pub fn get(&self, criterion: LtMeshingCriterion) -> Outcome<Option<LtData>> {
        Ok(match criterion {
            LI_MESH_CRIT_METHOD => {
                self.method.map(|(constant, _)| LtData::of_integer(constant as u32))
            }
            LI_MESH_CRIT_EDGE_SWAPPING => {
                self.swapping.map(|(constant, _)| LtData::of_integer(constant as u32))
            }
            LI_MESH_CRIT_MAX_EDGE_VERTS => {
                self.pre_split.map(|flag| LtData::of_integer(flag.into()))
            }
            LI_MESH_CRIT_MAX_EDGE_LENGTH => self.max_edge_length.map(LtData::of_number),
            LI_MESH_CRIT_POLY_COUNT => self.triangle_count.map(LtData::of_integer),
            _ => return unknown(criterion),
        })
    }

    /// Overrides `options` with the criteria that are set.
    #[inline]
    pub fn apply(&self, options: &mut Options) {
        options.method = self.method.and_then(|(_, method)| method).unwrap_or(options.method);
        options.swapping = self.swapping.map_or(options.swapping, |(_, swapping)| swapping);
        options.pre_split = self.pre_split.unwrap_or(options.pre_split);
        options.max_edge_length = self.max_edge_length.unwrap_or(options.max_edge_length);
        options.triangle_count = self.triangle_count.unwrap_or(options.triangle_count);
    }
}
