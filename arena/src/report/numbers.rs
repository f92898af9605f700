//! Figures as people read them.

use solver_api::Board;

/// `12,345`, for sentences. Tables keep bare digits, which scripts can read.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 game`, `2,000 games`.
pub(crate) fn games(count: u64) -> String {
    format!("{} game{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1 move`, `2000 moves`. The digits are bare, as the flags that take a move want them.
pub(crate) fn moves(count: u64) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

/// A score, a merit or a mean of moves.
pub(crate) fn tenths(value: f64) -> String {
    format!("{value:.1}")
}

/// `10×10`. Flags and data have `10x10`.
pub(crate) fn board_name(board: Board) -> String {
    format!("{}×{}", board.width(), board.height())
}

/// The first `most` of `items`, and `…` for any others. There is no list without items.
pub(crate) fn first_few(most: usize, items: impl Iterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.take(most + 1).collect();
    if let Some(extra) = items.get_mut(most) {
        *extra = "…".into();
    }
    (!items.is_empty()).then(|| items.join(", "))
}

/// The decimal places, at least `fewest`, that show the first digit of `size`.
pub(crate) fn places_to_show(size: f64, fewest: usize) -> usize {
    if size == 0.0 { fewest } else { (-size.abs().log10().floor() as usize).clamp(fewest, 9) }
}

/// A share from 0 to 1, with at least `fewest` decimal places. Only none reads `0%`, and only all `100%`.
pub(super) fn percent(share: f64, fewest: usize) -> String {
    let gap = share.min(1.0 - share);
    let places = if gap == 0.0 { 0 } else { places_to_show(100.0 * gap * (1.0 + 1e-6), fewest) };
    format!("{:.places$}%", 100.0 * share)
}

/// To three figures, in the unit that suits.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [("ns", 1e9), ("µs", 1e6), ("ms", 1e3)];
    let (unit, scale) = units.into_iter().find(|(_, scale)| seconds * scale < 999.5).unwrap_or(("s", 1.0));
    format!("{} {unit}", three_figures(seconds * scale))
}

/// To three figures, as `--fuel` takes it: `950`, `41.2k`, `3.10G`.
pub(crate) fn fuel(fuel: f64) -> String {
    if fuel < 999.5 {
        return format!("{fuel:.0}");
    }
    let units = [("k", 1e3), ("M", 1e6), ("G", 1e9)];
    let (unit, size) = units.into_iter().find(|(_, size)| fuel / size < 999.5).unwrap_or(("T", 1e12));
    format!("{}{unit}", three_figures(fuel / size))
}

fn three_figures(value: f64) -> String {
    let places = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.places$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([1, 999, 1000, 12_000_045].map(games), ["1 game", "999 games", "1,000 games", "12,000,045 games"]);
    }

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shares = [0.0, 0.00002, 0.714, 0.999, 0.99996, 1.0];
        assert_eq!(shares.map(|share| percent(share, 0)), ["0%", "0.002%", "71%", "99.9%", "99.996%", "100%"]);
    }

    #[test]
    fn fuel_keeps_three_figures_across_units() {
        assert_eq!([7.0, 999.6, 41_234.0, 3.1e9, 2e15].map(fuel), ["7", "1.00k", "41.2k", "3.10G", "2000T"]);
    }

    #[test]
    fn a_duration_keeps_three_figures_across_units() {
        let seconds = [4.2e-7, 9.996e-7, 4.123e-5, 0.009_999, 61.0];
        assert_eq!(seconds.map(duration), ["420 ns", "1.00 µs", "41.2 µs", "10.0 ms", "61.0 s"]);
    }
}
