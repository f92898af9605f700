//! Learning how far a child has got from the state of its pipes.

use std::os::fd::{AsFd, AsRawFd};
use std::process::{ChildStdin, ChildStdout};

use libc::{F_GETPIPE_SZ, F_SETPIPE_SZ, POLLIN, POLLOUT, pollfd};
use rustix::io::ioctl_fionread;

/// How many bytes can be read from `pipe` without waiting.
pub(crate) fn unread_bytes(pipe: impl AsFd) -> usize {
    ioctl_fionread(pipe).map_or(0, |bytes| bytes as usize)
}

/// Waits until a child has read all its input, or never will, and then returns true. It returns false sooner if the
/// child writes, since the child may be unable to go on until that is read.
pub(crate) fn await_reading(input: &ChildStdin, output: &ChildStdout) -> bool {
    if unread_bytes(input) == 0 {
        return true;
    }
    let watch = |fd, events| pollfd { fd, events, revents: 0 };
    let mut pipes = [watch(input.as_raw_fd(), POLLOUT), watch(output.as_raw_fd(), POLLIN)];
    // SAFETY: `fcntl` is given no pointer, and `poll` is given a part of `pipes` with its length.
    unsafe {
        let size = libc::fcntl(input.as_raw_fd(), F_GETPIPE_SZ);
        // A pipe of the least size is ready for writing only when it is empty. One that holds more cannot shrink.
        if libc::fcntl(input.as_raw_fd(), F_SETPIPE_SZ, 1) > 0 {
            libc::poll(pipes.as_mut_ptr(), 2, -1);
            libc::fcntl(input.as_raw_fd(), F_SETPIPE_SZ, size);
        } else {
            libc::poll(pipes[1..].as_mut_ptr(), 1, 1);
        }
    }
    pipes[0].revents != 0 || pipes[1].revents & !POLLIN != 0
}
