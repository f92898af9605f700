//! Taking over the terminal, and giving it back.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, panic};

use anyhow::{Context, Result, ensure};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};
use ratatui::crossterm::{cursor, execute, terminal};

use super::page::Page;
use crate::cli::Status;
use crate::interrupt;

const FRAME: Duration = Duration::from_millis(16);
/// How long a signal may go unnoticed.
const IDLE: Duration = Duration::from_millis(100);

/// Something that fills the screen. It reads no clock and no keyboard of its own.
pub(crate) trait App {
    fn page(&self) -> Page<'_>;
    /// Breaks to quit.
    fn press(&mut self, key: KeyCode) -> Result<ControlFlow<()>>;
    fn pass(&mut self, time: Duration) -> Result<()>;
    /// Whether passing time may change the page.
    fn is_moving(&self) -> bool;
}

pub(crate) fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn require_terminal(command: &str, remedy: &str) -> Result<()> {
    ensure!(has_terminal(), "`{command}` needs a terminal for its input and output; {remedy}");
    Ok(())
}

/// Runs `app` until it quits, fails or is interrupted.
pub(crate) fn show(app: &mut impl App) -> Result<Status> {
    interrupt::listen();
    let has_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let _full_screen = FullScreen::enter().context("cannot set up the terminal")?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::stdout()))?;
    let (mut is_stale, mut fits, mut clock) = (true, true, Instant::now());
    while !interrupt::requested() {
        if is_stale {
            terminal.draw(|frame| fits = app.page().draw(frame.buffer_mut(), has_colour))?;
        }
        // Time stands still for a game that cannot be seen.
        let is_moving = fits && app.is_moving();
        let mut wait = if is_moving { FRAME } else { IDLE };
        is_stale = is_moving;
        while event::poll(wait)? {
            (is_stale, wait) = (true, Duration::ZERO);
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            match (key.modifiers.contains(KeyModifiers::CONTROL), key.code) {
                (true, KeyCode::Char('c')) => return Ok(Status::Interrupted),
                (false, code) if app.press(code)?.is_break() => return Ok(Status::Done),
                _ => {}
            }
        }
        let time = std::mem::replace(&mut clock, Instant::now()).elapsed();
        if is_moving {
            app.pass(time.min(IDLE))?;
        }
    }
    Ok(Status::Interrupted)
}

static IS_FULL_SCREEN: AtomicBool = AtomicBool::new(false);

/// Raw input and the alternate screen, until this is dropped or any thread panics.
struct FullScreen;

impl FullScreen {
    fn enter() -> io::Result<Self> {
        // Unwinding would come too late: the message would vanish with the alternate screen.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                Self::leave();
                report(panic);
            }));
        });
        let entered = Self;
        IS_FULL_SCREEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)?;
        Ok(entered)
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

#[cfg(all(test, unix))]
#[allow(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../../tests/cli/pty.rs"]
mod pty;

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::pty::Pty;
    use super::*;

    /// No command panics on demand, so this test runs itself again inside a terminal.
    #[test]
    fn the_terminal_is_restored_before_a_panic_is_reported() {
        const INSIDE: &str = "SNAKE_ARENA_TEST_PANIC";
        if env::var_os(INSIDE).is_some() {
            let _full_screen = FullScreen::enter().unwrap();
            panic!("on purpose");
        }
        let mut itself = Command::new(env::current_exe().unwrap());
        itself.args(["--nocapture", "the_terminal_is_restored_before_a_panic_is_reported"]).env(INSIDE, "1");
        assert!(Pty::run(itself).restored_with(101).contains("on purpose"));
    }
}
