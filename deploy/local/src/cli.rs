//! The `firstcome` command.

use std::process::ExitCode;

/// Runs the program that the first argument names. The API and the worker are inside this binary, so it never
/// depends on a sibling file that is missing or stale.
pub fn main() -> ExitCode {
    let arguments = || std::env::args_os().skip(1);
    match arguments().next() {
        Some(name) if name == "api" => firstcome_api::main(arguments()),
        Some(name) if name == "worker" => firstcome_worker::main(arguments()),
        _ => {
            eprintln!("usage: firstcome api|worker [OPTIONS]");
            ExitCode::FAILURE
        }
    }
}
