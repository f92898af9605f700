//! Taking over the terminal, and giving it back.

use std::io::{self, IsTerminal};
use std::mem::{self, ManuallyDrop};
use std::ops::ControlFlow;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{panic, thread};

use anyhow::{Context, Result, ensure};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};
use ratatui::crossterm::{cursor, execute, terminal};

use super::layout::Content;
use crate::interrupt;
use crate::status::Status;

const FRAME: Duration = Duration::from_millis(16);
/// The most time that one frame stands for, however long the machine took over it.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// Something that fills the screen. It reads no clock and no keyboard of its own.
pub(crate) trait App {
    fn content(&self) -> Content<'_>;
    /// Breaks to quit.
    fn press(&mut self, key: KeyCode) -> Result<ControlFlow<()>>;
    fn pass(&mut self, time: Duration) -> Result<()>;
    /// Whether passing time may change the content.
    fn is_moving(&self) -> bool;
}

pub(crate) fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && !crate::terminal::is_dumb()
}

pub(crate) fn require_terminal(command: &str, remedy: &str) -> Result<()> {
    ensure!(has_terminal(), "`{command}` needs a terminal for its input and output; {remedy}");
    Ok(())
}

/// Runs `app` until it quits, fails or is interrupted. Losing the terminal counts as an interruption.
pub(crate) fn show(app: &mut impl App) -> Result<Status> {
    interrupt::listen();
    let has_colour = crate::terminal::has_colour();
    let _full_screen = FullScreen::enter().context("cannot set up the terminal")?;
    // Its `Drop` only shows the cursor, as `FullScreen` does, and panics if the terminal is gone.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    // Crossterm starts to listen at its first poll, and would miss a resize between the first frame and then.
    event::poll(Duration::ZERO)?;
    let mut is_stale = true;
    let mut fits = true;
    let mut clock = Instant::now();
    while !interrupt::requested() {
        if is_stale {
            terminal.draw(|frame| fits = app.content().draw(frame.buffer_mut(), has_colour))?;
        }
        // Time stands still for a game that cannot be seen.
        let is_moving = fits && app.is_moving();
        is_stale = is_moving;
        // The wait is not left to `poll`, which spins for ever on a terminal that has hung up.
        thread::sleep(FRAME);
        if !io::stdin().is_terminal() {
            break;
        }
        while event::poll(Duration::ZERO)? {
            is_stale = true;
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            match (key.modifiers.contains(KeyModifiers::CONTROL), key.code) {
                (true, KeyCode::Char('c')) => return Ok(Status::Interrupted),
                (false, code) if app.press(code)?.is_break() => return Ok(Status::Done),
                _ => {}
            }
        }
        let time = mem::replace(&mut clock, Instant::now()).elapsed();
        if is_moving {
            app.pass(time.min(LONGEST_FRAME))?;
        }
    }
    Ok(Status::Interrupted)
}

static IS_FULL_SCREEN: AtomicBool = AtomicBool::new(false);

/// Raw input and the alternate screen, until this is dropped or any thread panics.
struct FullScreen;

impl FullScreen {
    fn enter() -> io::Result<Self> {
        let guard = Self::guard();
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)?;
        Ok(guard)
    }

    fn guard() -> Self {
        // Unwinding would come too late: the message would vanish with the alternate screen.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                Self::leave();
                report(panic);
            }));
        });
        IS_FULL_SCREEN.store(true, Ordering::SeqCst);
        Self
    }

    /// A terminal that refuses is gone, so there is nobody to tell.
    fn leave() {
        if IS_FULL_SCREEN.swap(false, Ordering::SeqCst) {
            let _ = terminal::disable_raw_mode();
            let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        }
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        Self::leave();
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// No command panics on demand, so this test runs itself again, with both its outputs in one file.
    #[test]
    fn the_terminal_is_restored_once_and_before_a_panic_is_reported() {
        const INSIDE: &str = "SNAKE_ARENA_TEST_PANIC";
        if std::env::var_os(INSIDE).is_some() {
            let _full_screen = FullScreen::guard();
            panic!("on purpose");
        }
        let log = tempfile::NamedTempFile::new().unwrap();
        let output = || log.as_file().try_clone().unwrap();
        let mut itself = Command::new(std::env::current_exe().unwrap());
        itself.args(["--nocapture", "the_terminal_is_restored_once"]).env(INSIDE, "1");
        itself.stdout(output()).stderr(output()).status().unwrap();
        let text = std::fs::read_to_string(log).unwrap();
        let parts: Vec<_> = text.split("\x1b[?1049l").collect();
        assert!(matches!(parts[..], [_, after] if after.contains("on purpose")), "{text:?}");
    }
}
