//! Every test here runs real processes on real servers. It is one binary because each would link all of Firstcome.

mod access;
mod bad_input;
mod broker;
#[cfg(feature = "browser")]
mod browser;
mod console;
mod events;
#[cfg(feature = "browser")]
mod example;
mod fault_run;
mod leaks;
mod mail;
mod outages;
mod starting;
mod status_link;
mod stopping;
mod telemetry;
mod topologies;
mod walkthrough;
mod webhooks;
