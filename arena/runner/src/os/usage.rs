use std::time::Duration;

/// A sample of what a worker is doing, together with the processes that run its solver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    /// How long its threads have run on a core.
    pub cpu: Duration,
    /// How many of them would be running if the machine were otherwise idle. It is 0 if all are asleep or stopped.
    pub parallel_threads: u32,
    pub resident_bytes: u64,
    /// Whether all are asleep, and a process that the worker started is waiting to read from the worker.
    pub awaits_input: bool,
    /// Whether one of the processes is a Java virtual machine.
    pub has_jvm: bool,
}

impl Usage {
    /// For a system that tells nothing of threads. They count as asleep, and so all the time that passes is charged.
    #[allow(dead_code, reason = "Linux tells more")]
    pub fn of_memory_alone(resident_bytes: u64) -> Self {
        Self { cpu: Duration::ZERO, parallel_threads: 0, resident_bytes, awaits_input: false, has_jvm: false }
    }
}
