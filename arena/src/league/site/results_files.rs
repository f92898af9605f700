//! The games of a final that is over.

use arena_league::{BoardScores, Round, Standing, files};
use arena_results::{Header, IfExists, Writer};
use solver_api::Board;

use super::folder::SiteFile;

pub(super) const FOLDER: &str = "results";

pub(super) fn path(name: &str, board: Board) -> String {
    format!("{FOLDER}/{board}/{}.jsonl", files::slug(name))
}

/// The boards on which the entry has games to publish. There are none while the seed is secret.
pub(super) fn boards<'a>(round: &Round, row: &Standing<'a>) -> impl Iterator<Item = &'a BoardScores> + use<'a> {
    let is_public = round.published_seed().is_some() && row.place.is_some();
    row.scores.boards.iter().filter(move |scores| is_public && scores.ranked.totals.games > 0)
}

/// One file for each board, with the games that count, in order, whichever shards played them.
pub(super) fn of<'a>(round: &'a Round, row: &Standing<'a>) -> impl Iterator<Item = SiteFile<'a>> {
    let entry = row.entry;
    boards(round, row).map(move |BoardScores { board, ranked, .. }| {
        let totals = &ranked.totals;
        let inputs = format!("{:?}", (round.published_seed(), &entry.identity, totals));
        SiteFile::new(path(&entry.name, *board), &inputs, move |file| {
            let games = round.ranked_games(entry, *board);
            let Some(results) = games.results_below(totals.games)? else {
                anyhow::bail!("its games have been removed")
            };
            let solvers = results.solvers().to_vec();
            let header = Header {
                rules: games.rules.clone(),
                game_set: games.game_set(None),
                limits: round.settings.limits,
                solvers,
            };
            let (mut writer, _) = Writer::open(file, IfExists::Replace, &header, drop)?;
            for game in 0..totals.games {
                results.record(0, game)?.map_or(Ok(()), |record| writer.write(0, &record))?;
            }
            Ok(writer.flush()?)
        })
    })
}
