//! The page that plays games back.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result};
use arena_analysis::Trace;
use arena_results::text;
use minijinja::context;
use serde::Serialize;

use super::game::PageGame;
use super::page::Page;

const PAGE: Page = Page {
    template: include_str!("templates/replay.html"),
    styles: &[],
    scripts: &[include_str!("scripts/replay.js")],
};

#[derive(Serialize)]
struct ReplayData {
    games: Vec<Vec<PageGame>>,
}

/// Traces of one game number go side by side, and several games get a chooser. All share one set of rules.
pub(crate) fn replay(traces: &[Trace], out: &mut dyn Write) -> Result<()> {
    let rules = &traces.first().context("there is no game to show")?.rules;
    let mut games = BTreeMap::<u64, Vec<PageGame>>::new();
    let mut labels = Vec::new();
    for trace in traces {
        games.entry(trace.record.game).or_default().push(PageGame::new(trace));
        let label = text::isolated(&trace.label);
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    let who = if labels.len() > 3 { format!("{} solvers", labels.len()) } else { labels.join(" vs ") };
    let title = match games.first_key_value() {
        Some((number, _)) if games.len() == 1 => format!("Game {number}: {who}"),
        _ => format!("{} games: {who}", games.len()),
    };
    PAGE.write(&title, rules, context! {}, ReplayData { games: games.into_values().collect() }, out)
}

#[cfg(test)]
mod tests {
    use arena_analysis::samples;
    use serde_json::Value;

    use super::*;

    fn page(traces: &[Trace]) -> (String, Value) {
        let mut out = Vec::new();
        replay(traces, &mut out).unwrap();
        let html = String::from_utf8(out).unwrap();
        let (data, _) = html.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap();
        let data = serde_json::from_str(data).unwrap();
        (html, data)
    }

    #[test]
    fn a_label_adds_no_markup() {
        let mut trace = samples::trace("6x6", 0, samples::hungry);
        let (plain, _) = page(std::slice::from_ref(&trace));
        trace.label = "</script><!--<b>".into();
        let (html, data) = page(&[trace]);
        assert_eq!(html.matches('<').count(), plain.matches('<').count());
        assert_eq!(data["games"][0][0]["label"], "</script><!--<b>");
    }

    #[test]
    fn traces_are_grouped_by_their_exact_game_number() {
        let traces = [u64::MAX, u64::MAX - 1, u64::MAX].map(|game| samples::trace("6x6", game, samples::hungry));
        let (_, data) = page(&traces);
        assert_eq!(data["games"][0].as_array().unwrap().len(), 1);
        assert_eq!(data["games"][1][1]["number"], "18446744073709551615");
    }
}
