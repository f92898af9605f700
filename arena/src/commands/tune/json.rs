//! The result for programs. Every field is a promise, and is listed in `docs/tuning.md`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use arena_analysis::Verdict;
use arena_game::{ReportedVariant, Rules};
use arena_tune::Tuning;
use serde::Serialize;

use super::subject::Subject;
use crate::report::printable_json_line;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    width: i32,
    height: i32,
    seed: u64,
    stall: u64,
    rules: ReportedVariant,
    best: Option<BTreeMap<String, String>>,
    argument: Option<String>,
    games: u64,
    confirmation: Option<ConfirmationObject>,
    effects: Option<BTreeMap<&'a String, &'a f64>>,
    settings: usize,
    lost_settings: usize,
}

#[derive(Serialize)]
struct ConfirmationObject {
    metric: &'static str,
    difference: f64,
    low: Option<f64>,
    high: Option<f64>,
    verdict: Verdict,
    games: u64,
}

pub(super) fn write(tuning: &Tuning, subject: &Subject, rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
    let best = tuning.best.as_ref();
    let document = Document {
        version: VERSION,
        width: rules.board.width(),
        height: rules.board.height(),
        seed: rules.seed,
        stall: rules.stall,
        rules: rules.variant.reported(),
        best: best.map(|best| subject.values(&best.setting)),
        argument: best.map(|best| subject.argument(&best.setting)),
        games: tuning.games,
        confirmation: tuning.confirmation.map(|confirmation| ConfirmationObject {
            metric: "merit",
            difference: confirmation.difference,
            low: confirmation.interval.map(|interval| interval.low),
            high: confirmation.interval.map(|interval| interval.high),
            verdict: confirmation.verdict,
            games: confirmation.games,
        }),
        effects: best.map(|best| subject.names().iter().zip(&best.effects).collect()),
        settings: tuning.settings,
        lost_settings: tuning.lost_settings,
    };
    out.write_all(printable_json_line(&document)?.as_bytes())
}
