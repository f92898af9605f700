//! The result for people. Its last line is the argument to paste.

use std::array;
use std::io::{self, Write};

use arena_analysis::{Interval, Verdict};
use arena_game::Rules;
use arena_results::text::printable;
use arena_tune::{Best, Confirmation, Tuning};
use console::{Alignment, pad_str};
use unicode_width::UnicodeWidthStr;

use super::subject::Subject;
use crate::report::numbers;
use crate::shell;

pub(super) fn write(tuning: &Tuning, subject: &Subject, rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
    let Some(best) = &tuning.best else { return writeln!(out, "No setting has played enough games to be judged.") };
    write_table(best, subject, out)?;
    let settings = format!("{} setting{}", tuning.settings, if tuning.settings == 1 { "" } else { "s" });
    let games = numbers::games(tuning.games);
    writeln!(out, "\nThe effect estimates the merit between an option's best and worst values.")?;
    writeln!(
        out,
        "Tried {settings} in {games} on {}, with seed {}{}.\n",
        rules.board,
        rules.seed,
        rules.unusual().listed(", ")
    )?;
    for name in subject.options_at_an_end(&best.setting) {
        writeln!(out, "The best `{}` is at an end of its range, so a wider range may do better.\n", printable(name))?;
    }
    if let Some(figures) = tuning.confirmation.as_ref().and_then(figures) {
        writeln!(out, "{figures}")?;
    }
    writeln!(out, "{}", conclusion(tuning.confirmation.as_ref()))?;
    writeln!(out, "{}", shell::quote(&subject.argument(&best.setting)))
}

/// The option that matters most comes first.
fn write_table(best: &Best, subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    let values = subject.values(&best.setting);
    let mut options: Vec<_> = subject.names().iter().zip(&best.effects).collect();
    options.sort_by(|a, b| b.1.total_cmp(a.1));
    let row = |(name, effect): (&String, &f64)| {
        [name.as_str(), subject.given_value(name), &values[name], &format!("{effect:.1}")]
            .map(|cell| printable(cell).into_owned())
    };
    let headings = ["option", "given", "best", "effect"].map(String::from);
    let rows: Vec<_> = [headings].into_iter().chain(options.into_iter().map(row)).collect();
    let widths: [usize; 4] = array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    for row in &rows {
        let alignment = |column| if column == 0 { Alignment::Left } else { Alignment::Right };
        let cells: [_; 4] = array::from_fn(|column| pad_str(&row[column], widths[column], alignment(column), None));
        writeln!(out, "{}", cells.join("  "))?;
    }
    Ok(())
}

fn figures(confirmation: &Confirmation) -> Option<String> {
    let Interval { low, high } = confirmation.interval.filter(|_| confirmation.games > 0)?;
    let places = numbers::places_to_show(low.abs().min(high.abs()), 2);
    Some(format!(
        "Best against given, on {} that the search never saw:\n{:+.places$} merit (95% interval {low:+.places$} to {high:+.places$}).",
        numbers::games(confirmation.games),
        confirmation.difference,
    ))
}

fn conclusion(confirmation: Option<&Confirmation>) -> &'static str {
    let Some(confirmation) = confirmation else { return "The best setting so far, which is not confirmed:" };
    match confirmation.verdict {
        Verdict::A => "The gain is confirmed. Use:",
        Verdict::B if confirmation.best_faulted => "No gain: keep the solver as given. The search's best faulted:",
        Verdict::B => "No gain: keep the solver as given. The search's best was worse:",
        Verdict::Undecided if confirmation.games == 0 => "No gain: the best setting is the one given:",
        Verdict::Undecided => "No gain was shown: keep the solver as given. The search's best was:",
    }
}
