//! What the user sees of a league: its flags, its standings as text and as data, and its site. `arena_league` plays it.

mod data;
mod flags;
mod host;
mod site;
mod text;

use std::io::Write;

use anyhow::Result;
use arena_league::Standings;

pub(crate) use self::flags::SettingsFlags;
pub(crate) use self::host::TerminalHost;
pub(crate) use self::site::{ARCHIVED_FOLDER, SiteFolder, check_site, is_site};
pub(crate) use self::text::some_names;
use crate::report::{self, TextFormat};
use crate::stderr;

/// `played` is the number of games that this call played.
pub(crate) fn print(standings: &Standings, played: u64, format: TextFormat, out: &mut dyn Write) -> Result<()> {
    let document = match format {
        TextFormat::Table => report::sections_as_text(&text::sections(standings)),
        TextFormat::Markdown => report::sections_as_markdown(&text::sections(standings)),
        TextFormat::Csv => data::csv(standings)?,
        TextFormat::Json => data::json(standings, Some(played))?,
    };
    if matches!(format, TextFormat::Csv | TextFormat::Json) {
        text::warnings(standings).iter().for_each(stderr::warn);
    }
    Ok(out.write_all(document.as_bytes())?)
}

/// Tells the organiser if the final has been held open, and returns whether it has.
pub(crate) fn tell_if_final_waits(standings: &Standings) -> bool {
    let Some(names) = text::some_names(standings.awaited().map(|row| &row.entry.name)) else { return false };
    stderr::warn(format_args!(
        "the final stays open, and its seed secret, since {names} cannot start, which may be this machine's doing. Mend \
         that and call again, or add --end-anyway to end the final as it stands."
    ));
    true
}
