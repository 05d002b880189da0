use std::num::NonZeroU32;

use anyhow::{Context, anyhow, ensure};
use clap::{Args, Parser, Subcommand};
use firstcome_shared::runtime::{
    Links,
    settings::{DatabaseSettings, Secret, ServiceSettings},
};
use lettre::{AsyncSmtpTransport, Tokio1Executor, message::Mailbox};
use url::Url;

use crate::delivery::Mailer;

/// Settles orders, holds and claims, and runs the background jobs. Any number may run.
#[derive(Parser)]
#[command(name = "firstcome-worker", version, subcommand_negates_reqs = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub database: Option<DatabaseSettings>,

    #[command(flatten)]
    pub service: Option<ServiceSettings>,

    #[command(flatten)]
    pub mail: MailSettings,
}

#[derive(Subcommand)]
pub enum Command {
    /// Brings the schema up to date; safe to run twice at once
    Migrate {
        #[command(flatten)]
        database: DatabaseSettings,
    },
    /// Checks all books from the first entry, also during a sale. Exits 0 if they agree, 1 if not, 2 on an error
    Audit {
        #[command(flatten)]
        database: DatabaseSettings,

        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct MailSettings {
    /// The sender of mails, as `Shop <sale@shop.example>`; needed with a mail server
    #[arg(long, env = "FIRSTCOME_MAIL_FROM", value_name = "MAILBOX")]
    mail_from: Option<String>,

    /// Mails a second, over all workers
    #[arg(long, env = "FIRSTCOME_MAIL_RATE", default_value = "10", value_name = "RATE")]
    mail_rate: NonZeroU32,

    /// The API's token secret, which signs the links in mails; needed with a mail server
    #[arg(long, env = "FIRSTCOME_TOKEN_SECRET", hide_env_values = true, value_name = "SECRET")]
    token_secret: Option<Secret>,
}

impl MailSettings {
    /// `None` if there is no mail server.
    pub fn mailer(&self, service: &ServiceSettings) -> anyhow::Result<Option<Mailer>> {
        let Some(url) = service.smtp_url() else { return Ok(None) };
        let needed = |name| format!("FIRSTCOME_{name} must be set when FIRSTCOME_SMTP_URL is");
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url)
            .map_err(|_| anyhow!("FIRSTCOME_SMTP_URL must be an smtp:// or smtps:// URL"))?;
        ensure_password_is_protected(&url.parse()?)?;
        let from: Mailbox = (self.mail_from.as_ref().with_context(|| needed("MAIL_FROM"))?.trim().parse())
            .context("FIRSTCOME_MAIL_FROM must look like `Shop <sale@shop.example>`")?;
        let secret = self.token_secret.as_ref().with_context(|| needed("TOKEN_SECRET"))?.as_key("TOKEN_SECRET")?;
        let links = Links::new(service.public_url.as_ref().with_context(|| needed("PUBLIC_URL"))?, secret);
        Ok(Some(Mailer { transport: transport.build(), from, links, zone: service.time_zone, rate: self.mail_rate }))
    }
}

/// Without TLS, or with TLS that the other side may decline, anyone on the way could read it.
fn ensure_password_is_protected(url: &Url) -> anyhow::Result<()> {
    let has_tls = url.scheme() == "smtps" || url.query_pairs().any(|pair| pair == ("tls".into(), "required".into()));
    let stays_on_this_machine = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    ensure!(
        url.password().is_none() || has_tls || stays_on_this_machine,
        "FIRSTCOME_SMTP_URL has a password but does not require TLS; use smtps:// or add ?tls=required"
    );
    Ok(())
}
