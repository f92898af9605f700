use std::sync::atomic::AtomicU64;

use arena_game::{Fault, Moves, Outcome, Rules, verify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solver_api::{Board, Direction, Rng};

use super::{Heartbeat, JournalError, Reader, Snapshot, UNFINISHED, Writer};

fn rules() -> Rules {
    Rules::new(Board::new(10, 10).unwrap(), 1)
}

fn memory(words: impl IntoIterator<Item = u64>) -> Vec<AtomicU64> {
    words.into_iter().map(AtomicU64::new).collect()
}

#[test]
fn games_of_any_length_cross_a_small_journal_whole() {
    let words = memory([0; 16]);
    let mut rng = Rng::new(1);
    let games: Vec<Moves> =
        (0..300).map(|length| (0..length).map(|_| Direction::ALL[rng.below(4)]).collect()).collect();
    let (mut reader, mut numbers, mut read) = (Reader::new(rules()), 0.., Vec::new());
    let mut hand_over = |writer: &mut Writer| {
        assert_eq!(reader.read(&Snapshot::take(&words), &mut numbers, &mut read), Ok(()));
        writer.rewind();
    };
    let mut writer = Writer::new(&words);
    for (score, moves) in (0..100).cycle().zip(&games) {
        if !writer.has_room() {
            hand_over(&mut writer);
        }
        for direction in moves.iter() {
            if !writer.push(direction) {
                writer.suspend();
                hand_over(&mut writer);
            }
        }
        writer.finish(Outcome::Stalled.into(), score, 0);
    }
    hand_over(&mut writer);
    assert!(read.into_iter().map(|record| (record.score, record.moves)).eq((0..100).cycle().zip(games)));
}

#[test]
fn a_game_that_never_ends_is_corrupt_once_it_is_longer_than_the_rules_allow() {
    let mut reader = Reader::new(Rules { stall: 32, ..rules() });
    let mut one_more_word = || {
        let closed = vec![UNFINISHED, Moves::PER_WORD, 0, 0, 0];
        let snapshot = Snapshot { closed, open: Vec::new(), open_count: 0, open_fuel: 0 };
        reader.read(&snapshot, &mut (0..1), &mut Vec::new())
    };
    assert!((0..100).all(|_| one_more_word().is_ok()));
    assert_eq!(one_more_word(), Err(JournalError::Corrupt));
}

/// Any word, with small ones and those that mean something to the reader made likely.
fn word() -> impl Strategy<Value = u64> {
    prop_oneof![any::<u64>(), 0..12u64, 0..70u64, (0..4u64).prop_map(|n| n * Moves::PER_WORD), Just(UNFINISHED)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_overwritten_journal_yields_no_more_than_it_holds_and_a_game_that_keeps_to_the_rules(
        journals in prop::collection::vec(prop::collection::vec(word(), 64), 1..4),
    ) {
        let (mut reader, mut numbers, mut games, mut last) = (Reader::new(rules()), 0..5, Vec::new(), None);
        for journal in &journals {
            let words = memory(journal.iter().copied());
            prop_assert!(Heartbeat::of(&words).open < words.len());
            let snapshot = last.insert(Snapshot::take(&words));
            if reader.read(snapshot, &mut numbers, &mut games).is_err() {
                break;
            }
        }
        let unfinished = reader.unfinished_game(&last.unwrap(), 0, Fault::Crash);
        prop_assert_eq!(verify(&rules(), &unfinished), Ok(()));
        prop_assert!(games.len() <= 5 && games.iter().all(|game| game.score < 100));
        let moves: u64 = games.iter().chain([&unfinished]).map(|game| game.moves.len()).sum();
        prop_assert!(moves <= journals.len() as u64 * 64 * Moves::PER_WORD);
    }
}
