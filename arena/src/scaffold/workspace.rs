//! A workspace that takes the new crate in, because its `members` match the folder.
//!
//! A crate with a `[workspace]` of its own would break it, and so would a second package named `solver-api`.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;

use anyhow::Result;
use arena_runner::cargo;

use super::files::write_new;

const PROBE: &str = "[package]\nname = \"snake-arena-probe\"\nedition = \"2024\"\n\n[lib]\npath = \"none.rs\"\n";

pub(super) struct Workspace {
    /// Each member's name and folder.
    members: Vec<(String, PathBuf)>,
}

impl Workspace {
    /// Asks cargo, with a manifest that stands in `folder` for a moment. `folder` is canonical.
    pub fn claiming(folder: &Path) -> Result<Option<Self>> {
        if !folder.ancestors().any(|above| above.join("Cargo.toml").exists()) {
            return Ok(None);
        }
        let manifest = folder.join("Cargo.toml");
        write_new(&manifest, PROBE)?;
        let answer = cargo::workspace(folder, Stdio::null());
        fs::remove_file(manifest)?;

        let is_above = |root: &Path| fs::canonicalize(root).is_ok_and(|root| root != folder);
        Ok(answer.ok().filter(|workspace| is_above(workspace.workspace_root.as_ref())).map(|workspace| {
            let members = workspace.packages.iter().filter_map(|package| {
                Some((package.name.to_string(), fs::canonicalize(package.manifest_path.parent()?).ok()?))
            });
            Self { members: members.collect() }
        }))
    }

    pub fn names(&self) -> Vec<String> {
        self.members.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn folder_of(&self, package: &str) -> Option<&Path> {
        self.members.iter().find(|(name, _)| name == package).map(|(_, folder)| folder.as_path())
    }
}

/// The way from one canonical folder to another, as a TOML string.
pub(super) fn path_between(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(from, to)| from == to).count();
    let steps = from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared));
    let steps: Vec<_> = steps.map(|step| step.as_os_str().to_string_lossy()).collect();
    serde_json::Value::from(steps.join("/")).to_string()
}
