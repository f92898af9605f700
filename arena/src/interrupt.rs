//! Ctrl-C and SIGTERM. The first sets a flag that long-running work polls, and a second ends the process at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::status::Status;

/// Signals that are this close together count as one, because `timeout` sends its signal twice.
const SAME_SIGNAL: Duration = Duration::from_millis(25);

static FLAGS: OnceLock<Flags> = OnceLock::new();

#[derive(Default)]
struct Flags {
    requested: Arc<AtomicBool>,
    next_signal_exits: Arc<AtomicBool>,
}

/// From now on a first signal sets the flag instead of ending the process.
pub(crate) fn listen() {
    let flags = FLAGS.get_or_init(|| {
        let flags = Flags::default();
        for signal in [SIGINT, SIGTERM] {
            let exits = Arc::clone(&flags.next_signal_exits);
            signal_hook::flag::register_conditional_shutdown(signal, Status::Interrupted as i32, exits)
                .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&flags.requested)))
                .expect("these signals can be caught");
        }
        // Without the thread, a second signal does no more than the first.
        let _ = thread::Builder::new().spawn(|| exit_on_second_signal(FLAGS.wait()));
        flags
    });
    if !requested() {
        flags.next_signal_exits.store(false, Ordering::SeqCst);
    }
}

/// From now on a first signal ends the process too. This is for when nothing is left to save.
pub(crate) fn stop_listening() {
    if let Some(flags) = FLAGS.get().filter(|_| !requested()) {
        flags.next_signal_exits.store(true, Ordering::SeqCst);
    }
}

pub(crate) fn requested() -> bool {
    FLAGS.get().is_some_and(|flags| flags.requested.load(Ordering::Relaxed))
}

fn exit_on_second_signal(flags: &Flags) {
    while !requested() {
        thread::sleep(SAME_SIGNAL);
    }
    thread::sleep(SAME_SIGNAL);
    flags.next_signal_exits.store(true, Ordering::SeqCst);
}
