//! Empties the outbox, at least once and outside any stock's lock.
//!
//! Each webhook, and mail, has a lane of its own on one worker. That bounds what a receiver is sent at once, however
//! many workers run, and a slow receiver delays nobody else.

mod lane;
mod letters;
mod mail;
mod webhook;

use firstcome_shared::runtime::Service;
pub use mail::Mailer;

pub fn start(service: &Service, mailer: Option<Mailer>) -> anyhow::Result<()> {
    service.tasks.spawn(webhook::supervise(service.clone(), webhook::client()?));
    if let Some(mailer) = mailer {
        service.tasks.spawn(mail::run(service.clone(), mailer));
    }
    Ok(())
}
