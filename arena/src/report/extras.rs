//! The sections that `--profile`, `--why` and `--baseline` add.

use super::section::Section;
use super::summary::Report;

impl Report {
    /// The gate's verdict comes last, where the reader of a log looks first.
    pub fn sections(&self) -> Vec<Section> {
        self.profile_section().into_iter().chain(self.loss_sections()).chain(self.gate_section()).collect()
    }
}
