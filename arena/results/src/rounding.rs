//! Seeds that have passed through a tool that holds numbers as floating point.

use crate::bounds::EXACT_IN_JSON;

pub(crate) const ROUNDED_SEED: &str =
    "tools such as jq round a number above 2⁵³, so put the run's own seed back in the header, or use the original file";
pub(crate) const ROUNDED_ONE: &str = " (a tool such as jq may have rounded one, as it is above 2⁵³)";

/// Whether `seed` is what such a tool would print: the exact value of a floating-point number, or its shortest spelling.
pub(crate) fn looks_rounded(seed: u64) -> bool {
    let float = seed as f64;
    seed >= EXACT_IN_JSON && [format!("{float:.0}"), float.to_string()].contains(&seed.to_string())
}

/// Whether one of two different seeds may be the other, rounded.
pub(crate) fn are_confusable(one: u64, other: u64) -> bool {
    one as f64 == other as f64
}
