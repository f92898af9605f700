//! Running a program in a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{self, Pid, Signal};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

const ENTER_FULL_SCREEN: &str = "\x1b[?1049h";
const LEAVE_FULL_SCREEN: &str = "\x1b[?1049l\x1b[?25h";
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pty {
    child: Child,
    keyboard: File,
    modes_before: LocalModes,
    chunks: Receiver<Vec<u8>>,
    output: Vec<u8>,
}

impl Pty {
    /// In a window of 80 columns and 24 rows.
    pub fn run(mut command: Command) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = rustix::fs::open(OsStr::from_bytes(name.as_bytes()), flags, Mode::empty()).unwrap();
        termios::tcsetwinsize(&terminal, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let modes_before = termios::tcgetattr(&terminal).unwrap().local_modes;

        let end = || terminal.try_clone().unwrap();
        command.stdin(end()).stdout(end()).stderr(end()).env("TERM", "xterm-256color");
        let take_control = || Ok(process::setsid().and_then(|_| process::ioctl_tiocsctty(rustix::stdio::stdin()))?);
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        #[allow(unsafe_code)]
        let child = unsafe { command.pre_exec(take_control) }.spawn().unwrap();

        let (mut screen, (sender, chunks)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut chunk) {
                let Ok(()) = sender.send(chunk[..length].to_vec()) else { break };
            }
        });
        Self { child, keyboard, modes_before, chunks, output: Vec::new() }
    }

    /// Waits until `word` is written. Only what changes on the screen is, so it should be new and without spaces.
    #[track_caller]
    pub fn shows(self, word: &str) -> Self {
        self.shows_times(word, 1)
    }

    #[track_caller]
    pub fn shows_times(mut self, word: &str, times: usize) -> Self {
        let deadline = Instant::now() + PATIENCE;
        while self.text().matches(word).count() < times {
            assert!(self.read(deadline), "{word:?} never came in {:?}", self.text());
        }
        self
    }

    pub fn press(mut self, keys: &str) -> Self {
        assert!(!self.modes().contains(LocalModes::ICANON), "the terminal is not raw");
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(self, columns: u16, rows: u16) -> Self {
        let size = Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&self.keyboard, size).unwrap();
        self
    }

    pub fn signal(self, signal: Signal) -> Self {
        process::kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// Closes the terminal when the program next writes to it, and gives the program's exit status.
    #[track_caller]
    pub fn hang_up(mut self) -> Option<i32> {
        (self.keyboard, self.chunks) = (File::open("/dev/null").unwrap(), mpsc::channel().1);
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it outlived its terminal");
            thread::sleep(Duration::from_millis(10));
        }
        self.child.wait().unwrap().code()
    }

    /// Asserts that the program took over the terminal, gave it back and exited so. Gives what it printed afterwards.
    #[track_caller]
    pub fn restored_with(mut self, status: i32) -> String {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline) {}
        let text = self.text();
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{text:?}");
        assert_eq!(self.modes(), self.modes_before);
        let (_, full_screen) = text.rsplit_once(ENTER_FULL_SCREEN).expect("it never took the screen");
        full_screen.rsplit_once(LEAVE_FULL_SCREEN).expect("it kept the screen").1.replace("\r\n", "\n")
    }

    fn modes(&self) -> LocalModes {
        termios::tcgetattr(&self.keyboard).unwrap().local_modes
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into()
    }

    /// False once the program has closed the terminal.
    #[track_caller]
    fn read(&mut self, deadline: Instant) -> bool {
        let chunk = self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        assert!(chunk != Err(RecvTimeoutError::Timeout) && Instant::now() < deadline, "stuck after {:?}", self.text());
        chunk.map(|chunk| self.output.extend(chunk)).is_ok()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
