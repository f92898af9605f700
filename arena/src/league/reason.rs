//! Why an entry cannot play, in words that can be published.

use std::error::Error;
use std::iter;
use std::path::{MAIN_SEPARATOR, Path};

use arena_runner::AdmissionError;

use crate::report::excerpt;

/// The cause of `error`. It leaves out which file is meant, since the entry's name says that, and the organiser's `folders`.
pub(super) fn of(error: &AdmissionError, folders: &[&Path]) -> String {
    let causes: Vec<_> = iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string).collect();
    let text = if causes.is_empty() { error.to_string() } else { causes.join(": ") };
    without_folders(text, folders)
}

pub(super) fn without_folders(text: String, folders: &[&Path]) -> String {
    let remove = |text: String, folder: &&Path| text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "");
    excerpt(&folders.iter().fold(text, remove))
}
