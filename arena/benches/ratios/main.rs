//! The arena's speed and memory, as ratios within one run: `cargo bench --bench ratios`.

mod league;
mod measure;
mod program;
#[path = "../../../solvers/random/src/lib.rs"]
mod random;
mod rows;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use self::rows::{Goal, Row};

#[derive(Parser)]
struct Args {
    /// The speed baseline, a program that takes `GAMES SIDE`
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    /// The `snake` program of twanvl/snake
    #[arg(long, value_name = "PATH")]
    peer: Option<PathBuf>,
    /// The `snake-arena` of an earlier release
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// A folder with `champion` and `shortest`, as `snake-arena build --portable` writes them
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    /// How many times to go through the rows
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Only the rows whose names hold this text
    filter: Option<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
    /// Acts as a solver program, for the row on a program's turn
    #[arg(long, hide = true)]
    play: bool,
    #[arg(long, hide = true, requires = "play")]
    transcript: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if args.play {
        return program::play(args.transcript.as_deref());
    }
    let scratch = tempfile::tempdir()?;
    let mut rows = rows::all(args.baseline.as_deref(), args.peer.as_deref(), args.earlier.as_deref(), scratch.path())?;
    rows.extend(rows::portable(args.modules.as_deref()));
    rows.extend(league::rows(scratch.path())?);
    rows.retain(|row| row.name.contains(args.filter.as_deref().unwrap_or_default()));
    let (rows, left_out): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.lacks().is_none());

    // The two sides of a ratio run back to back, and in turns first, so that a drifting machine favours neither.
    let mut samples = vec![Vec::new(); rows.len()];
    for round in 1..=args.rounds {
        eprintln!("round {round} of {}", args.rounds);
        for (row, samples) in rows.iter().zip(&mut samples) {
            for _ in 0..row.repeats {
                let mut pair = [0.0; 2];
                for side in if samples.len() % 2 == 0 { [0, 1] } else { [1, 0] } {
                    pair[side] = row.sides[side].measure()?;
                }
                samples.push(pair);
            }
        }
    }

    println!("| measure | medians | ratio | range | goal |\n|---|---|---|---|---|");
    rows.iter().zip(&samples).for_each(|(row, samples)| println!("{}", line(row, samples)));
    for row in left_out {
        println!("left out for want of {}: {}", row.lacks().unwrap_or_default(), row.name);
    }
    Ok(())
}

fn line(row: &Row, samples: &[[f64; 2]]) -> String {
    let ratios = sorted(samples.iter().map(|[a, b]| a / b));
    let (ratio, low, high) = (median(&ratios), ratios[0], ratios[ratios.len() - 1]);
    let [a, b] = [0, 1].map(|side| row.sides[side].show(median(&sorted(samples.iter().map(|pair| pair[side])))));
    let (goal, met) = match row.goal {
        Goal::AtLeast(bound) => (format!("≥ {bound}"), ratio >= bound),
        Goal::AtMost(bound) => (format!("≤ {bound}"), ratio <= bound),
        Goal::Control => ("control".into(), true),
    };
    let verdict = if met { "" } else { ", missed" };
    format!("| {} | {a} / {b} | **{ratio:.2}** | {low:.2} to {high:.2} | {goal}{verdict} |", row.name)
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn median(sorted: &[f64]) -> f64 {
    f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}
