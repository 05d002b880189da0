//! Every test here runs real processes on real servers. It is one binary because each would link all of Firstcome.

mod access;
mod bad_input;
mod batches;
mod books;
mod broker;
#[cfg(feature = "browser")]
mod browser;
mod campaigns;
mod connections;
mod console;
mod coupons;
mod customers;
mod events;
#[cfg(feature = "browser")]
mod example;
mod expiry;
mod exports;
mod fault_run;
mod feed;
mod gate;
mod holds;
mod idempotency;
mod invitations;
mod isolation;
mod layers;
mod leaderless;
mod leaks;
mod lifecycle;
mod limits;
mod mail;
mod mysql_trouble;
#[cfg(feature = "browser")]
mod nginx;
mod openapi;
mod orders;
mod outages;
mod pages;
mod pools;
mod prices;
mod products;
mod redis_trouble;
mod reports;
mod resolutions;
mod server_urls;
mod spellings;
mod starting;
mod status_link;
mod stopping;
mod telemetry;
mod topologies;
mod upgrade;
mod walkthrough;
mod webhook_flow;
mod webhooks;
mod wide_orders;
mod windows;
