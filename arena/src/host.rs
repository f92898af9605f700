//! Connects the runner to this process's stderr and signals.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use arena_results::text;
use arena_runner::cargo::BuildHost;
use arena_runner::{Host, Runner, Warning};

use crate::{interrupt, stderr};

/// The bytes that all solvers together may print. The rest is dropped.
const MOST_PRINTED: usize = 4 << 20;

pub(crate) fn runner() -> Runner {
    Runner::new(Arc::new(ProcessHost::default()))
}

#[derive(Default)]
struct ProcessHost {
    printed: AtomicUsize,
}

impl Host for ProcessHost {
    fn warn(&self, warning: Warning) {
        stderr::warn(warning);
    }

    fn solver_printed(&self, line: &str) {
        let before = self.printed.fetch_add(line.len(), Ordering::Relaxed);
        if before + line.len() <= MOST_PRINTED {
            stderr::queue_line(&text::printable_lines(line.trim_end_matches(['\r', '\n'])));
        } else if before <= MOST_PRINTED {
            stderr::queue_line(&format!(
                "warning: solvers have printed {} MiB; the rest is dropped",
                MOST_PRINTED >> 20
            ));
        }
    }
}

impl BuildHost for ProcessHost {
    fn is_cancelled(&self) -> bool {
        interrupt::requested()
    }

    fn build_output(&self) -> Stdio {
        Stdio::inherit()
    }

    fn waiting_for_build(&self, folder: &Path) {
        stderr::tell(format_args!("waiting for another build in {}", text::printable_path(folder)));
    }
}
