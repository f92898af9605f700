//! Puts a template, its styles, its scripts and its data into one file.

use std::io::Write;

use anyhow::Result;
use arena_game::Rules;
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use serde::Serialize;
use sha2::{Digest, Sha256};
use solver_api::Board;

use crate::report::Table;
use crate::report::numbers::board_name;

/// What the player needs, on any page. A script comes after those that it imports.
const SCRIPTS: &[&str] = &[
    include_str!("scripts/data.js"),
    include_str!("scripts/dom.js"),
    include_str!("scripts/numbers.js"),
    include_str!("scripts/track.js"),
    include_str!("scripts/marks.js"),
    include_str!("scripts/board.js"),
    include_str!("scripts/panel.js"),
    include_str!("scripts/timeline.js"),
    include_str!("scripts/player.js"),
];
const STYLES: &[&str] =
    &[include_str!("styles/page.css"), include_str!("styles/board.css"), include_str!("styles/player.css")];

/// A kind of page: the template of its main part, and what it needs besides the player.
pub(super) struct Page {
    pub template: &'static str,
    pub styles: &'static [&'static str],
    pub scripts: &'static [&'static str],
}

impl Page {
    /// A page about one batch, whose caption gives its rules. The template escapes `text`.
    /// The scripts get `data`, which serialises as an object, with the board added.
    pub fn write(
        &self,
        title: &str,
        rules: &Rules,
        text: Value,
        data: impl Serialize,
        out: &mut dyn Write,
    ) -> Result<()> {
        let Rules { board, seed, stall, ref variant } = *rules;
        let others = variant.unusual_with_stall(Some(stall)).listed(" · ");
        let caption = format!("{} board · seed {seed}{others}", board_name(board));
        let html = self.render(title, &caption, text, Data { board: board.into(), rest: data })?;
        Ok(writeln!(out, "{html}")?)
    }

    /// Like [`Self::write`], for a page that is not about one board and seed. One without scripts has no player either.
    /// If `text` has a `site`, that follows the title in the browser's tab.
    pub fn render(&self, title: &str, caption: &str, text: Value, data: impl Serialize) -> Result<String> {
        let (player, script) = match self.scripts {
            [] => Default::default(),
            _ => (fill(include_str!("templates/player.html"), context! {})?, self.script()),
        };
        fill(
            include_str!("templates/page.html"),
            context! {
                site => text.get_attr("site").ok().filter(Value::is_true),
                main => fill(self.template, context! { player, ..text })?,
                title,
                caption,
                version => env!("CARGO_PKG_VERSION"),
                style => [STYLES, self.styles].concat().concat(),
                script_hash => BASE64_STANDARD.encode(Sha256::digest(&script)),
                script,
                data => script_safe_json(&data)?,
            },
        )
    }

    /// The modules as one. Each import is a single line and no two modules declare the same name, so imports can go.
    fn script(&self) -> String {
        let lines = SCRIPTS.iter().chain(self.scripts).flat_map(|module| module.lines());
        lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
    }
}

/// Fills `template`, and escapes each value that it does not call `safe`.
pub(super) fn fill(template: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    Ok(environment.render_str(template, values)?)
}

/// The markup of a table. `name` is what a screen reader calls it.
pub(crate) fn table(name: &str, table: &Table) -> Result<String> {
    fill(include_str!("templates/table.html"), context! { name, table })
}

#[derive(Serialize)]
struct Data<T> {
    board: Size,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
pub(super) struct Size {
    width: i32,
    height: i32,
}

impl From<Board> for Size {
    fn from(board: Board) -> Self {
        Self { width: board.width(), height: board.height() }
    }
}

/// JSON that cannot close its `<script>` element, or open a comment in it.
fn script_safe_json(data: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', r"\u003c"))
}
