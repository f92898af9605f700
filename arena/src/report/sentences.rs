//! Comparisons in plain words.

use arena_analysis::{Comparison, Interval, Metric, Verdict};

use super::numbers;
use super::summary::Report;

/// This is as many as four solvers have pairs.
const MOST_SENTENCES: usize = 6;

impl Report {
    /// The first of the [sentences](Self::sentences), and where the others are.
    pub fn short_verdicts(&self) -> Vec<String> {
        let mut sentences = self.sentences();
        if sentences.len() > MOST_SENTENCES {
            sentences.truncate(MOST_SENTENCES);
            sentences.push("The verdicts on all other pairs are in --format json.".into());
        }
        sentences
    }

    /// The verdicts behind the ranking, from its top down.
    pub(super) fn sentences(&self) -> Vec<String> {
        self.telling_pairs().into_iter().map(|pair| self.sentence(pair)).collect()
    }

    /// The rules, and what the intervals promise.
    pub fn caption(&self) -> String {
        let board = self.rules.board;
        let seed = self.rules.seed;
        let mut caption = format!("{}×{} board, seed {seed}", board.width(), board.height());
        caption += &self.rules.unusual().listed(", ");
        if self.is_sealed() {
            caption += ", sealed";
        }
        let pairs = numbers::grouped(self.comparisons.len() as u64);
        caption += &match (self.ranking.len() > 1, self.comparisons.len() > 1, self.sequential) {
            (false, _, _) | (true, false, false) => ".".into(),
            (true, false, true) => ". The verdict allows for stopping early.".into(),
            (true, true, false) => format!(". Verdicts allow for comparing {pairs} pairs."),
            (true, true, true) => format!(". Verdicts allow for comparing {pairs} pairs and for stopping early."),
        };
        if self.rules.suite().is_some() && self.ranking.len() > 1 {
            caption += " Verdicts are about these positions alone.";
        }
        caption
    }

    fn sentence(&self, pair: Comparison) -> String {
        let b_leads = pair.difference.is_some_and(|difference| advantage(pair.metric, difference) < 0.0);
        let pair = pair.led_by(if b_leads { pair.b } else { pair.a });
        let [a, b] = [pair.a, pair.b].map(|solver| self.solvers[solver].label());
        if pair.verdict == Verdict::Undecided {
            return format!("{a} against {b} is undecided: {}.", doubt(pair, &a));
        }
        let share = numbers::percent(pair.a_better as f64 / pair.games as f64, 0);
        let is_partial = [pair.a, pair.b].iter().any(|&solver| self.solvers[solver].totals.games != pair.games);
        let games = if is_partial { format!("the {} in common", numbers::games(pair.games)) } else { "games".into() };
        match pair.metric {
            Metric::Score => format!("{a} beats {b} by {}; better in {share} of {games}.", margin(pair)),
            Metric::Moves => format!("{a} beats {b} by {}; quicker to win in {share} of {games}.", margin(pair)),
        }
    }
}

/// How much better `a` is, given `a - b`.
fn advantage(metric: Metric, difference: f64) -> f64 {
    // Adding to zero turns -0 into 0.
    match metric {
        Metric::Score => 0.0 + difference,
        Metric::Moves => 0.0 - difference,
    }
}

/// Why a pair has no verdict, and what would bring one. `leader` is `a`, which is not behind.
fn doubt(pair: Comparison, leader: &str) -> String {
    let games = numbers::games(pair.games);
    let so_far = match (pair.games, pair.a_better + pair.b_better, pair.metric) {
        (0, _, _) => "they have no game in common".into(),
        (1, _, _) => "one game is too few to tell".into(),
        (_, 0, Metric::Score) => format!("they scored the same in all {games}"),
        (_, 0, Metric::Moves) => format!("they won all {games} in the same number of moves"),
        _ if pair.difference == Some(0.0) => format!("they are level after {games}"),
        _ => format!("{leader} leads by {}", margin(pair)),
    };
    match pair.games_to_settle {
        Some(games) => format!("{so_far}; about {} would settle it", numbers::games(games)),
        None => so_far,
    }
}

/// `5.7 points (95%: 5.3 to 6.1)`, with the decimals that it takes to tell the figures from each other and from zero.
fn margin(pair: Comparison) -> String {
    let lead = advantage(pair.metric, pair.difference.unwrap_or(0.0));
    let unit = if pair.metric == Metric::Score { "points" } else { "moves" };
    let places = numbers::places_to_show(lead, 1);
    let Some(Interval { low, high }) = pair.interval else { return format!("{lead:.places$} {unit}") };
    let (low, high) = if pair.metric == Metric::Score { (low + 0.0, high) } else { (0.0 - high, -low) };
    let places = numbers::places_to_show((high - low) / 2.0, places);
    let low_places = numbers::places_to_show(low, places);
    format!("{lead:.places$} {unit} (95%: {low:.low_places$} to {high:.places$})")
}
