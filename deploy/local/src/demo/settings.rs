//! What the API and the workers are told. Whatever the user has set comes first, unless it could reach a real shop.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};

use crate::{Mailpit, Servers, setting};

pub struct Settings {
    /// Where the launcher reaches the API.
    pub api_url: String,
    pub admin_key: String,
    pub token_secret: String,
    /// `FIRSTCOME_…` variables, without that prefix.
    pub variables: Vec<(&'static str, String)>,
}

impl Settings {
    pub fn new(servers: &Servers, namespace: Option<String>, send_mail: bool) -> Result<Self> {
        let listen = match setting("LISTEN") {
            Some(address) => address.parse().context("FIRSTCOME_LISTEN must be an address such as 127.0.0.1:8080")?,
            None => SocketAddr::from((Ipv4Addr::LOCALHOST, servers.site().port(8080)?)),
        };
        let api_url = format!("http://{}", reachable(listen));
        let secrets = servers.site().secrets();
        let admin_key = setting("ADMIN_KEY").unwrap_or_else(|| secrets.admin_key.clone());
        let token_secret = setting("TOKEN_SECRET").unwrap_or_else(|| secrets.token_secret.clone());

        let defaults = [
            ("DATABASE_URL", Some(servers.database_url().to_owned())),
            ("AMQP_URL", Some(servers.amqp_url().to_owned())),
            ("REDIS_URL", Some(servers.redis_url().to_owned())),
            ("MAIL_FROM", servers.mailpit().map(|_| "Firstcome <shop@example.com>".to_owned())),
            ("DASHBOARD_URL", servers.rabbitmq().map(|rabbitmq| rabbitmq.dashboard().url)),
            ("LISTEN", Some(listen.to_string())),
            ("PUBLIC_URL", Some(api_url.clone())),
            ("ADMIN_KEY", Some(admin_key.clone())),
            ("TOKEN_SECRET", Some(token_secret.clone())),
            ("CURRENCY", Some("USD".to_owned())),
        ];
        let variables = defaults.into_iter().filter_map(|(name, default)| Some((name, setting(name).or(default)?)));
        // A blank value hides the one that the programs would inherit.
        let smtp_url = (!send_mail).then(|| servers.mailpit().map(Mailpit::smtp_url).unwrap_or_default());
        let forced = [("NAMESPACE", namespace), ("SMTP_URL", smtp_url)];
        let forced = forced.into_iter().filter_map(|(name, value)| Some((name, value?)));
        Ok(Self { api_url, admin_key, token_secret, variables: variables.chain(forced).collect() })
    }
}

/// A server that listens everywhere is reached on loopback.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}
