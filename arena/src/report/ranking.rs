//! The order of the solvers, said so as to claim no more than the verdicts do.

use arena_analysis::{Comparison, Verdict};

use super::summary::{FEW_SOLVERS, Report};

impl Report {
    /// The solver that beats every other in the ranking, if there are others.
    pub fn winner(&self) -> Option<usize> {
        match self.tiers()[..] {
            [&[winner], _, ..] => Some(winner),
            _ => None,
        }
    }

    /// The ranking as `a > b ≈ c > d, e, f`, with each label passed through `format_label`. None for fewer than two solvers.
    ///
    /// Neither a verdict nor the lack of one is transitive, so each sign holds for every pair that it spans.
    pub fn ranking_line(&self, format_label: impl Fn(&str) -> String) -> Option<String> {
        let spell = |tier: &[usize]| {
            let is_level = pairs(tier).all(|(a, b)| self.comparison(a, b).verdict == Verdict::Undecided);
            let labels: Vec<_> = tier.iter().map(|&solver| format_label(&self.solvers[solver].label())).collect();
            labels.join(if is_level { " ≈ " } else { self.list_separator() })
        };
        (self.ranking.len() > 1).then(|| self.tiers().into_iter().map(spell).collect::<Vec<_>>().join(" > "))
    }

    /// What goes between the labels of a list. A comma will not do if labels hold commas.
    pub(super) fn list_separator(&self) -> &'static str {
        if self.solvers.iter().any(|solver| solver.entry.label.contains(',')) { "; " } else { ", " }
    }

    /// The pairs that get a sentence, the higher solver as `a`. Among many, each solver is compared with the next, and
    /// against the nearest that it beats.
    pub(super) fn telling_pairs(&self) -> Vec<Comparison> {
        if self.ranking.len() <= FEW_SOLVERS {
            return pairs(&self.ranking).map(|(a, b)| self.comparison(a, b)).collect();
        }
        let mut telling = Vec::new();
        for (place, &solver) in self.ranking.iter().enumerate() {
            let mut below = self.ranking[place + 1..].iter().map(|&other| self.comparison(solver, other));
            let Some(next) = below.next() else { break };
            telling.push(next);
            if next.verdict != Verdict::A {
                telling.extend(below.find(|pair| pair.verdict == Verdict::A));
            }
        }
        telling
    }

    /// The ranking, cut wherever every solver above beats every solver below.
    fn tiers(&self) -> Vec<&[usize]> {
        let mut tiers = Vec::new();
        let mut start = 0;
        let mut end = 0;
        for (place, &solver) in self.ranking.iter().enumerate() {
            let is_unbeaten = |&other: &usize| self.comparison(solver, self.ranking[other]).verdict != Verdict::A;
            end = end.max((place + 1..self.ranking.len()).rfind(is_unbeaten).unwrap_or(place));
            if end == place {
                tiers.push(&self.ranking[start..=end]);
                start = end + 1;
            }
        }
        tiers
    }

    fn comparison(&self, a: usize, b: usize) -> Comparison {
        let index = self.comparisons.partition_point(|pair| (pair.a, pair.b) < (a.min(b), a.max(b)));
        self.comparisons[index].led_by(a)
    }
}

/// Every two of `solvers`, the earlier first.
fn pairs(solvers: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    solvers.iter().enumerate().flat_map(|(place, &a)| solvers[place + 1..].iter().map(move |&b| (a, b)))
}
