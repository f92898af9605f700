//! Reading a module's answers from its memory. No address that it gives is taken on trust.

use std::array;

use arena_game::Fault;
use solver_api::{Board, Tile};

use crate::protocol::{CallError, WireMark};
use crate::solver::{OptionInfo, SolverInfo};
use crate::worker::seam::{LONGEST_TEXT, MARKS_PER_TILE, shortened};

const MOST_OPTIONS: u32 = 1000;

#[derive(Debug, thiserror::Error)]
#[error("gave an address outside its memory")]
pub(super) struct BadAddress;

impl From<BadAddress> for CallError {
    fn from(error: BadAddress) -> Self {
        Self::Stopped(Fault::Crash, error.to_string())
    }
}

#[derive(Clone, Copy)]
pub(super) struct ModuleMemory<'a>(pub &'a [u8]);

impl<'a> ModuleMemory<'a> {
    pub fn bytes(self, address: u32, size: u32) -> Result<&'a [u8], BadAddress> {
        self.0.get(address as usize..).and_then(|rest| rest.get(..size as usize)).ok_or(BadAddress)
    }

    /// As much as is kept of the text that ends with a zero byte. The address 0 stands for no text.
    pub fn text(self, address: u32) -> Result<String, BadAddress> {
        self.text_up_to(LONGEST_TEXT + 1, address).map(shortened)
    }

    fn text_up_to(self, longest: usize, address: u32) -> Result<&'a [u8], BadAddress> {
        if address == 0 {
            return Ok(&[]);
        }
        let rest = self.0.get(address as usize..).filter(|rest| !rest.is_empty()).ok_or(BadAddress)?;
        Ok(&rest[..rest.iter().take(longest).take_while(|&&byte| byte != 0).count()])
    }

    /// What the module says of itself, and the default of each option in full.
    pub fn description(self, address: u32) -> Result<(SolverInfo, Vec<Vec<u8>>), CallError> {
        let [name, version, description, debug_build, count, options] = words(self.bytes(address, 24)?);
        if count > MOST_OPTIONS {
            return Err(CallError::Refused(format!("it declares more than {MOST_OPTIONS} options")));
        }
        let option = |[name, default, help]: [u32; 3]| -> Result<_, BadAddress> {
            Ok(OptionInfo { name: self.text(name)?, default: self.text(default)?, help: self.text(help)? })
        };
        let whole_default = |[_, default, _]: [u32; 3]| self.text_up_to(usize::MAX, default).map(Vec::from);
        let info = SolverInfo {
            name: self.text(name)?,
            version: self.text(version)?,
            description: self.text(description)?,
            options: self.structs(options, count)?.map(option).collect::<Result<_, _>>()?,
            debug_build: debug_build != 0,
        };
        Ok((info, self.structs(options, count)?.map(whole_default).collect::<Result<_, _>>()?))
    }

    /// Those of the listed marks that are kept.
    pub fn marks(self, list: u32, board: Board) -> Result<Vec<WireMark>, BadAddress> {
        if list == 0 {
            return Ok(Vec::new());
        }
        let [count, first] = words(self.bytes(list, 8)?);
        let marks = self.structs::<6>(first, count)?;
        let on_board = marks.filter(|&[_, x, y, ..]| board.contains(Tile::new(x.cast_signed(), y.cast_signed())));
        let read = |[kind, x, y, text, low, high]: [u32; 6]| {
            let number = (u64::from(high) << 32 | u64::from(low)).cast_signed();
            Ok(WireMark { kind, tile: (x.cast_signed(), y.cast_signed()), number, text: self.text(text)? })
        };
        on_board.take(MARKS_PER_TILE * board.area()).map(read).collect()
    }

    /// An array of `count` structs, each of `N` words.
    fn structs<const N: usize>(self, address: u32, count: u32) -> Result<impl Iterator<Item = [u32; N]>, BadAddress> {
        let size = count.checked_mul(4 * N as u32).ok_or(BadAddress)?;
        Ok(self.bytes(address, size)?.chunks_exact(4 * N).map(words))
    }
}

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}
