//! Every test here runs real processes on real servers. It is one binary because each would link all of Firstcome.

#[cfg(feature = "browser")]
mod browser;
mod console;
mod fault_run;
mod leaks;
mod walkthrough;
