//! The launcher, tried from outside.

mod first_run;
mod supervision;

use std::process::Command;
use std::time::{Duration, Instant};

/// Generous, since a passing test never waits it out. It covers installing the servers.
const PATIENCE: Duration = Duration::from_secs(600);

fn eventually<T>(what: &str, limit: Duration, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + limit;
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "waited {limit:?} for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    command
}

/// A zombie has ended, although nobody has asked how.
fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}

fn assert_ends(pid: &str) {
    eventually(&format!("process {pid} to end"), Duration::from_secs(30), || (!is_running(pid)).then_some(()));
}
