//! The pages to publish: static files that work from a disk or any host, and fetch nothing.

mod commands;
mod entry_page;
mod folder;
mod frame;
mod leaderboard;
mod reference;
mod results_files;
mod verify;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use arena_league::{Folders, Site, SiteError, Standings, files};

pub(crate) use self::folder::ARCHIVED_FOLDER;
use self::folder::SiteFile;
use self::frame::{ARCHIVE, Frame, STANDINGS};
pub(crate) use self::verify::{check_site, is_site};
use super::data;

pub(crate) struct SiteFolder {
    folder: PathBuf,
    jobs: usize,
}

impl SiteFolder {
    /// Fails if to publish `folder` would publish the seed or the entries, or if it holds another site.
    pub fn claim(folder: &Path, Folders { entries, state }: &Folders, jobs: usize) -> Result<Self> {
        let real = files::real_path(folder)?;
        let shown = folder.display();
        ensure!(
            !state.starts_with(&real) && !real.starts_with(state),
            "the site {shown} and the state, which holds the secret seed, must lie apart; give --site another folder"
        );
        ensure!(!entries.starts_with(&real), "the site {shown} would hold the entries; give --site another folder");
        folder::claim(&real)?;
        Ok(Self { folder: real, jobs })
    }

    /// Writes the files that have changed, and removes those that it wrote earlier and no longer needs.
    fn update(&self, standings: &Standings) -> Result<()> {
        let frame = Frame::new(standings);
        let ranked = standings.rows.iter().filter(|row| row.place.is_some()).count();
        let mut files = Vec::new();
        for row in &standings.rows {
            files.extend(results_files::of(standings.round, row));
            files.push(entry_page::file(&frame, standings.round, row, ranked));
        }
        files.extend(reference::pages(&frame, standings)?);
        files.extend(leaderboard::pages(&frame, standings)?);
        files.push(SiteFile::with_text(STANDINGS.into(), data::json(standings, None)?));
        let suite = standings.round.settings.rules.variant.start.suite();
        files.extend(suite.map(|suite| SiteFile::with_text(suite.file().into(), suite.to_string())));
        let archive = standings.round.published_seed().map(|_| SiteFile::archive(ARCHIVE.into(), &self.folder, &files));
        folder::update(&self.folder, &files, archive.as_ref(), self.jobs)
    }
}

impl Site for SiteFolder {
    fn final_seed(&self) -> Result<Option<u64>, SiteError> {
        let text = files::read_text(&self.folder.join(STANDINGS))?.unwrap_or_default();
        Ok(serde_json::from_str::<serde_json::Value>(&text).ok().and_then(|it| it["seed"].as_u64()))
    }

    fn write(&self, standings: &Standings) -> Result<(), SiteError> {
        Ok(self.update(standings)?)
    }
}
