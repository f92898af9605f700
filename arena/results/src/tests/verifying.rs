use std::collections::BTreeSet;

use arena_game::{Fault, MoveLog, verify};

use super::*;

fn games() -> impl Iterator<Item = GameRecord> {
    (0..400).map(play)
}

#[test]
fn honest_games_of_every_ending_pass() {
    games().for_each(|record| verify(&rules(), &record).unwrap());
    let endings: BTreeSet<_> = games().map(|record| record.outcome).collect();
    assert_eq!(endings, Outcome::ALL.into_iter().filter(|&it| !it.is_fault() && it != Outcome::Capped).collect());
}

#[test]
fn another_score_or_ending_is_caught() {
    for honest in games() {
        assert!(verify(&rules(), &GameRecord { score: honest.score + 1, ..honest.clone() }).is_err());
        for outcome in Outcome::ALL.into_iter().filter(|&outcome| outcome != honest.outcome && !outcome.is_fault()) {
            assert!(verify(&rules(), &GameRecord { outcome, ..honest.clone() }).is_err(), "{outcome:?} {honest:?}");
        }
    }
}

#[test]
fn a_move_after_the_end_is_caught() {
    for mut record in games() {
        record.moves.push(record.fatal.unwrap_or(Direction::Up));
        assert!(verify(&rules(), &record).is_err(), "{record:?}");
    }
}

#[test]
fn a_collision_needs_its_fatal_move() {
    for record in games().filter(|record| record.fatal.is_some()) {
        assert!(verify(&rules(), &GameRecord { fatal: None, ..record }).is_err());
    }
}

#[test]
fn a_fault_keeps_the_score_so_far() {
    for record in games().map(|record| GameRecord { outcome: Outcome::Fault(Fault::Crash), fatal: None, ..record }) {
        verify(&rules(), &record).unwrap();
        assert!(verify(&rules(), &GameRecord { score: record.score + 1, ..record }).is_err());
    }
}
