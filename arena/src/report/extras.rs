//! The sections that `--start FILE`, `--profile`, `--why` and `--baseline` add.

use super::section::Section;
use super::summary::Report;

impl Report {
    /// The gate's verdict comes last, where the reader of a log looks first.
    pub fn sections(&self) -> Vec<Section> {
        let positions = self.position_sections().into_iter();
        positions.chain(self.profile_section()).chain(self.loss_sections()).chain(self.gate_section()).collect()
    }
}
