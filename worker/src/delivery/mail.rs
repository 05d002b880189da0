//! Mail over SMTP, at the configured pace.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use chrono_tz::Tz;
use firstcome_core::domain::{ChannelId, Delivery, Email, Sent};
use firstcome_shared::{
    ops::{self, Service, leases},
    runtime::Links,
};
use lettre::{
    Address, AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor,
    message::{
        Mailbox, MultiPart,
        header::{HeaderName, HeaderValue},
    },
};
use tokio::{
    sync::Mutex,
    time::{Interval, MissedTickBehavior, interval, timeout},
};

use super::{
    letters::Content,
    sender::{SEND_TIMEOUT, Sender},
};

const CONCURRENCY: usize = 4;

pub struct Mailer {
    pub transport: AsyncSmtpTransport<Tokio1Executor>,
    pub from: Mailbox,
    pub links: Links,
    pub zone: Tz,
    pub rate: NonZeroU32,
}

struct PacedMailer {
    service: Service,
    mailer: Mailer,
    pace: Mutex<Interval>,
}

pub async fn run(service: Service, mailer: Mailer) {
    // A result waits behind at most half a second's worth of invitations.
    let window = (mailer.rate.get() as usize / 2).clamp(1, 256);
    let sender = Sender { medium: "mail", channels: ChannelId::MAIL.into(), concurrency: CONCURRENCY, window };
    let mut pace = interval((Duration::from_secs(1) / mailer.rate.get()).max(Duration::from_micros(1)));
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mailer = Arc::new(PacedMailer { service: service.clone(), mailer, pace: Mutex::new(pace) });
    let stop = &service.supervisor.stop;
    let work = || sender.run(&service, stop, |delivery| mailer.clone().send(delivery));
    leases::hold(&service, "mail", stop, work).await;
}

impl PacedMailer {
    async fn send(self: Arc<Self>, delivery: Delivery) -> Sent {
        let Ok(letter) = serde_json::from_str(&delivery.payload) else { return Sent::GiveUp("unreadable".into()) };
        let (to, news) = match ops::letters::read(&self.service, letter).await {
            Ok(Some(found)) => found,
            Ok(None) => return Sent::Delivered("no longer wanted".into()),
            Err(error) => return Sent::TryAgain(error.to_string()),
        };
        let message = match self.address(&delivery, &to, &Content::new(&news, &self.mailer.links, self.mailer.zone)) {
            Ok(message) => message,
            Err(error) => return Sent::GiveUp(error.to_string()),
        };
        self.pace.lock().await.tick().await;
        // lettre itself times out only the connect.
        match timeout(SEND_TIMEOUT, self.mailer.transport.send(message)).await {
            Ok(Ok(response)) => Sent::Delivered(format!("SMTP {}", response.code())),
            Ok(Err(error)) => match error.status().map(u16::from) {
                // These refuse this address or message. Others, such as a failed login, can be mended.
                Some(code @ (501 | 550..=553)) => Sent::GiveUp(format!("SMTP {code}")),
                Some(code) => Sent::TryAgain(format!("SMTP {code}")),
                None => Sent::TryAgain(error.to_string()),
            },
            Err(_) => Sent::TryAgain("timed out".into()),
        }
    }

    fn address(&self, delivery: &Delivery, to: &Email, content: &Content) -> anyhow::Result<Message> {
        let from = &self.mailer.from;
        let (text, html) = content.render_both()?;
        Ok(Message::builder()
            .from(from.clone())
            .to(to.mailbox().parse::<Address>()?.into())
            .raw_header(subject(&content.subject))
            // The same on every attempt, so that a mailbox can drop a repeat.
            .message_id(Some(format!("<{}@{}>", delivery.id, from.email.domain())))
            .multipart(MultiPart::alternative_plain_html(text, html))?)
    }
}

/// lettre leaves ASCII as it is, but a mail reader would take `=?` in a name for the start of an encoded word.
fn subject(text: &str) -> HeaderValue {
    const NAME: HeaderName = HeaderName::new_from_ascii_str("Subject");
    /// So many of the widest still fit a header's line.
    const CHARACTERS_A_WORD: usize = 9;
    if !text.contains("=?") {
        return HeaderValue::new(NAME, text.into());
    }
    let characters: Vec<_> = text.chars().collect();
    let encode = |word: &[char]| format!("=?utf-8?b?{}?=", STANDARD.encode(String::from_iter(word)));
    let words: Vec<_> = characters.chunks(CHARACTERS_A_WORD).map(encode).collect();
    HeaderValue::dangerous_new_pre_encoded(NAME, text.into(), words.join("\r\n "))
}
