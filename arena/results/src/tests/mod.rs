//! Files made by the writer, or edited by hand, against what the reader makes of them.

mod damage;
mod merging;
mod verifying;

use std::fs;
use std::ops::Range;

use anyhow::Result;
use arena_game::{Game, GameRecord, Moves, Outcome, Rules};
use solver_api::{Board, Direction};

use crate::{GameSet, Header, IfExists, Limits, Results, SolverEntry, Writer};

fn rules() -> Rules {
    Rules { stall: 8, ..Rules::new(Board::new(3, 2).unwrap(), 5) }
}

fn solver(label: &str, identity: &str) -> SolverEntry {
    let [label, name, version, identity, argument] = [label, "mine", "1.0.0", identity, "./mine"].map(String::from);
    SolverEntry { label, name, version, options: [].into(), defaults: [].into(), identity, argument, fuel_meter: None }
}

/// An honest game by a player so careless that every ending occurs.
fn play(game: u64) -> GameRecord {
    let mut state = Game::new(&rules(), game);
    let mut rng = solver_api::Rng::new(game);
    let mut moves = Moves::default();
    let mut player = |view: &solver_api::View| match rng.choose(view.legal_moves())? {
        legal if rng.below(20) > 0 => Some(legal),
        _ => Some(Direction::from_turns(rng.below(4) as u32)),
    };
    let Ok(ending) = arena_game::play(&mut state, &mut player, &mut moves);
    GameRecord { nanos: game + 1, ..GameRecord::new(&state, moves, ending) }
}

fn file_of(solvers: &[SolverEntry], records: impl Iterator<Item = GameRecord>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let header =
        Header { rules: rules(), game_set: GameSet::first(1000), limits: Limits::default(), solvers: solvers.into() };
    let (mut writer, _) = Writer::open(&path, IfExists::Refuse, &header, drop).unwrap();
    for record in records {
        (0..solvers.len()).for_each(|solver| writer.write(solver, &record).unwrap());
    }
    drop(writer);
    fs::read_to_string(path).unwrap()
}

fn file(solvers: &[SolverEntry], games: Range<u64>) -> String {
    file_of(solvers, games.map(play))
}

/// Each solver's label and games.
type Contents = Vec<(String, Vec<GameRecord>)>;

fn read(bytes: impl AsRef<[u8]>) -> Result<Contents> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes)?;
    let results = Results::open(&[file.path().into()], drop)?;
    let games =
        |solver| results.summaries(solver).map(|(game, _)| results.record(solver, game).unwrap().unwrap()).collect();
    Ok(results.solvers().iter().enumerate().map(|(solver, entry)| (entry.label.clone(), games(solver))).collect())
}

fn contents<const N: usize>(solvers: [(&str, Range<u64>); N]) -> Contents {
    solvers.map(|(label, games)| (label.into(), games.map(play).collect())).into()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = format!("{:#}", read(bytes).unwrap_err());
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn every_outcome_and_length_of_game_reads_back() {
    let label = "\"quoted\"\n\\ é \u{1f40d}";
    let records = (0..200).map(|game| GameRecord {
        game,
        outcome: Outcome::ALL[game as usize % Outcome::ALL.len()],
        score: game as u32 % 6,
        moves: (0..(game * game) as u32).map(|n| Direction::from_turns(n * n / 3)).collect(),
        fatal: (game % 5 > 0).then(|| Direction::from_turns(game as u32)),
        message: (game % 3 == 0).then(|| format!("{label}{}", crate::header::OPENING)),
        nanos: u64::MAX - game,
        fuel: (game << 56).try_into().ok(),
    });
    assert_eq!(read(file_of(&[solver(label, "a")], records.clone())).unwrap(), [(label.into(), records.collect())]);
}
