//! Laying out boards and text in a window of any size.

use arena_game::Rules;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Widget, Wrap};
use solver_api::Board;

use super::board::{FAINT, LINE, Scale, Scene};

/// The least room for a pane's text: beside the board if the window is wide enough, else below it.
const TEXT_BESIDE: Size = Size::new(30, 6);
const TEXT_BELOW: Size = Size::new(24, 7);
/// The heading, the status and the keys.
const OTHER_ROWS: u16 = 3;

/// One player's board, and what there is to say about it.
pub(crate) struct Pane<'a> {
    pub title: String,
    pub scene: Scene<'a>,
    pub text: Vec<Line<'a>>,
}

/// A bar that stands for a whole game.
pub(crate) struct Progress {
    pub made: u64,
    pub end: u64,
    pub turning_points: Vec<u64>,
}

/// All that is on the screen.
pub(crate) struct Content<'a> {
    pub rules: &'a Rules,
    pub game: u64,
    /// As many as fit are drawn.
    pub panes: Vec<Pane<'a>>,
    pub status: String,
    pub progress: Option<Progress>,
    /// Keys and what they do. Those that do not fit are left off, from the end.
    pub keys: Vec<(&'static str, &'static str)>,
    /// More of the same, in a box over the boards, unless empty.
    pub help: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy)]
struct Arrangement {
    scale: Scale,
    is_text_beside: bool,
}

impl Arrangement {
    fn best_first() -> impl Iterator<Item = Self> {
        Scale::LARGEST_FIRST
            .into_iter()
            .flat_map(|scale| [true, false].map(|is_text_beside| Self { scale, is_text_beside }))
    }

    fn framed(self, board: Board) -> Size {
        let Size { width, height } = self.scale.size(board);
        Size::new(width + 2, height + 2)
    }

    fn window(self, board: Board, panes: usize) -> Size {
        let Size { width, height } = self.framed(board);
        let (width, height) = match self.is_text_beside {
            true => (width + 2 + TEXT_BESIDE.width, height.max(TEXT_BESIDE.height)),
            false => (width.max(TEXT_BELOW.width), height + TEXT_BELOW.height),
        };
        Size::new((width + 1).saturating_mul(u16::try_from(panes).unwrap_or(u16::MAX)), height + OTHER_ROWS)
    }
}

impl Content<'_> {
    /// Draws the content and returns true, or says that the window is too small.
    pub fn draw(self, buffer: &mut Buffer, has_colour: bool) -> bool {
        let choice = self.arrange(buffer.area.as_size());
        match choice {
            Some((arrangement, count)) => self.draw_as(arrangement, count, buffer, has_colour),
            None => self.ask_for_room(buffer),
        }
        if !has_colour {
            for cell in &mut buffer.content {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        }
        choice.is_some()
    }

    /// Two panes are worth a denser drawing. More are shown only where that costs no detail.
    fn arrange(&self, room: Size) -> Option<(Arrangement, usize)> {
        let best = |count| {
            let fits = |size: Size| size.width <= room.width && size.height <= room.height;
            Some((Arrangement::best_first().find(|it| fits(it.window(self.rules.board, count)))?, count))
        };
        let has_symbols = |(it, _): &(Arrangement, usize)| matches!(it.scale, Scale::Large | Scale::Normal);
        let many = (3..=self.panes.len()).rev().filter_map(best).find(has_symbols);
        many.or_else(|| (1..=self.panes.len().min(2)).rev().find_map(best))
    }

    fn ask_for_room(&self, buffer: &mut Buffer) {
        let board = self.rules.board;
        let scale = if board.area() <= 400 { Scale::Normal } else { Scale::Dots };
        let Size { width, height } = Arrangement { scale, is_text_beside: true }.window(board, 1);
        let message = format!(
            "The window is too small for a {board} board. Enlarge it to {width} columns and {height} rows, or press q."
        );
        Paragraph::new(message).wrap(Wrap { trim: true }).render(buffer.area, buffer);
    }

    fn draw_as(self, arrangement: Arrangement, count: usize, buffer: &mut Buffer, has_colour: bool) {
        let Rules { board, seed, .. } = self.rules;
        let [row, rest] = [Constraint::Length(1), Constraint::Fill(1)];
        let [heading, middle, status, keys] = Layout::vertical([row, rest, row, row]).areas(buffer.area);

        let mut title =
            Line::from(vec![format!("game {}", self.game).bold(), format!(" · seed {seed} · {board}").into()]);
        if count < self.panes.len() {
            title.push_span(format!(" · {} more: press tab", self.panes.len() - count).fg(FAINT));
        }
        title.push_span(self.rules.unusual().listed(" · "));
        title.render(heading, buffer);

        let width = middle.width / count as u16;
        for (index, pane) in (0..count as u16).zip(self.panes) {
            let area = Rect { x: middle.x + index * width, width: width - 1, ..middle };
            pane.draw(arrangement, area, buffer, has_colour);
        }

        let mut line = Line::from(self.status);
        let room = usize::from(status.width).saturating_sub(line.width() + 2);
        line.extend(self.progress.iter().flat_map(|progress| progress.bar(room)));
        line.render(status, buffer);

        let mut line = Line::default();
        for (key, effect) in self.keys {
            if line.width() + key.chars().count() + 1 + effect.len() <= keys.width.into() {
                line.extend([key.bold(), format!(" {effect}  ").fg(FAINT)]);
            }
        }
        line.render(keys, buffer);

        if !self.help.is_empty() {
            draw_help(self.help, middle, buffer);
        }
    }
}

impl Pane<'_> {
    fn draw(self, arrangement: Arrangement, area: Rect, buffer: &mut Buffer, has_colour: bool) {
        let Size { width, height } = arrangement.framed(self.scene.game.position().board());
        let framed = Rect { width, height, ..area };
        let frame = Block::bordered().border_type(BorderType::Rounded).border_style(FAINT);
        arrangement.scale.draw(&self.scene, frame.inner(framed), buffer, has_colour);
        frame.render(framed, buffer);

        let rest = match arrangement.is_text_beside {
            true => Rect { x: framed.right() + 2, width: area.width - width - 2, ..area },
            false => Rect { y: framed.bottom(), height: area.height - height, ..area },
        };
        let text: Vec<_> = [self.title.bold().into()].into_iter().chain(self.text).collect();
        Paragraph::new(text).wrap(Wrap { trim: true }).render(rest, buffer);
    }
}

impl Progress {
    fn bar(&self, width: usize) -> impl Iterator<Item = Span<'static>> {
        let column = move |made: u64| (made.min(self.end) * width.saturating_sub(1) as u64 / self.end.max(1)) as usize;
        let cells = (0..width).map(move |here| match here {
            _ if here == column(self.made) => "●".into(),
            _ if self.turning_points.iter().any(|&turning_point| column(turning_point) == here) => "◆".fg(LINE),
            _ if here < column(self.made) => "━".into(),
            _ => "─".fg(FAINT),
        });
        [" ".into()].into_iter().chain(cells)
    }
}

fn draw_help(help: &[(&str, &str)], area: Rect, buffer: &mut Buffer) {
    let entry =
        |&(keys, effect): &(&str, &str)| Line::from(vec![format!("{keys:12}").bold(), effect.to_owned().into()]);
    let lines: Vec<_> = help.iter().map(entry).collect();
    let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16;
    let area = area.centered(Constraint::Length(width + 4), Constraint::Length(lines.len() as u16 + 2));
    Clear.render(area, buffer);
    let frame = Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1)).title(" Keys ");
    Paragraph::new(lines).block(frame).render(area, buffer);
}
