use std::net::{IpAddr, SocketAddr};

use anyhow::ensure;
use axum::http::HeaderValue;
use clap::Parser;
use firstcome_core::domain::{Currency, Invalid, web_url};
use firstcome_shared::runtime::settings::{DatabaseSettings, Secret, ServiceSettings};
use ipnet::IpNet;
use url::Url;

/// The claim that lists a customer's groups in the API's own tokens. It is also the default for all other tokens.
pub const GROUPS_CLAIM: &str = "groups";

/// Takes orders, cart holds and coupon claims over HTTP, and serves the operator's console.
#[derive(Parser)]
#[command(name = "firstcome-api", version)]
pub struct Settings {
    #[command(flatten)]
    pub database: DatabaseSettings,

    #[command(flatten)]
    pub service: ServiceSettings,

    /// The admin's bearer key, for the shop's back end and the console; 32 bytes or more
    #[arg(long, env = "FIRSTCOME_ADMIN_KEY", hide_env_values = true, value_name = "KEY")]
    pub admin_key: Secret,

    /// The secret that signs customers' tokens (HS256) and links; 32 bytes or more
    #[arg(long, env = "FIRSTCOME_TOKEN_SECRET", hide_env_values = true, value_name = "SECRET")]
    pub token_secret: Secret,

    /// The previous token secret, which still verifies tokens and links but signs nothing
    #[arg(long, env = "FIRSTCOME_TOKEN_SECRET_PREVIOUS", hide_env_values = true, value_name = "SECRET")]
    pub token_secret_previous: Option<Secret>,

    /// The URL of an identity provider's key set (JWKS); the provider's RS256 and ES256 tokens are then accepted too
    #[arg(long, env = "FIRSTCOME_JWKS_URL", value_name = "URL", value_parser = key_set_url)]
    pub jwks_url: Option<Url>,

    /// The issuer that every token must have in `iss`; required with a key set
    #[arg(long, env = "FIRSTCOME_TOKEN_ISSUER", value_name = "ISSUER")]
    pub token_issuer: Option<String>,

    /// Comma-separated audiences; every token must have one of them in `aud` or `client_id`; required with a key set
    #[arg(long, env = "FIRSTCOME_TOKEN_AUDIENCE", value_name = "AUDIENCES", value_delimiter = ',')]
    #[arg(value_parser = trimmed)]
    pub token_audience: Vec<String>,

    /// The claim that names a customer's groups, such as cognito:groups; or a path to it, such as /app_metadata/groups
    #[arg(long, env = "FIRSTCOME_GROUPS_CLAIM", default_value = GROUPS_CLAIM, value_name = "NAME")]
    #[arg(value_parser = trimmed)]
    pub groups_claim: String,

    /// The ISO 4217 code of the currency of all prices, such as USD
    #[arg(long, env = "FIRSTCOME_CURRENCY", value_name = "CODE")]
    pub currency: Currency,

    /// The address and port on which the API listens
    #[arg(long, env = "FIRSTCOME_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    pub listen: SocketAddr,

    /// The rate limit for one customer on this replica, in requests per second; excess requests get 429; 0 for no limit
    #[arg(long, env = "FIRSTCOME_CUSTOMER_RATE", default_value_t = 50, value_name = "RATE")]
    pub customer_rate: u32,

    /// Comma-separated addresses or ranges, such as 10.0.0.0/8, of the proxies whose `X-Forwarded-For` is believed
    #[arg(long, env = "FIRSTCOME_TRUSTED_PROXIES", value_name = "RANGES", value_delimiter = ',', value_parser = range)]
    pub trusted_proxies: Vec<IpNet>,

    /// The most sign-in mails that one network may ask for in a minute, over all replicas
    #[arg(long, env = "FIRSTCOME_SIGN_INS_PER_NETWORK", default_value_t = 120, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub sign_ins_per_network: u32,

    /// The most sign-in mails in a minute, over all replicas
    #[arg(long, env = "FIRSTCOME_SIGN_INS_IN_ALL", default_value_t = 30_000, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub sign_ins_in_all: u32,

    /// The number of pending requests at which new requests get 503
    #[arg(long, env = "FIRSTCOME_MAX_PENDING", default_value_t = 200_000, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub max_pending: u32,

    /// The most open connections on this replica, including event streams; excess connections get 503
    #[arg(long, env = "FIRSTCOME_MAX_CONNECTIONS", default_value_t = 16_384, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub max_connections: u32,

    /// The URL to which the waiting page sends a successful customer; {id} and {kind} are filled in
    #[arg(long, env = "FIRSTCOME_RETURN_URL", value_name = "URL", value_parser = return_url)]
    pub return_url: Option<String>,

    /// Comma-separated origins from which browsers may call the API
    #[arg(long, env = "FIRSTCOME_CORS_ORIGINS", value_name = "ORIGINS", value_delimiter = ',', value_parser = origin)]
    pub cors_origins: Vec<Option<HeaderValue>>,

    /// The URL of RabbitMQ's dashboard, to which the console links
    #[arg(long, env = "FIRSTCOME_DASHBOARD_URL", value_name = "URL", value_parser = web_url)]
    pub dashboard_url: Option<Url>,
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<()> {
        let admin_key = self.admin_key.as_key("ADMIN_KEY")?;
        ensure!(
            admin_key.bytes().all(|byte| byte.is_ascii_graphic()),
            "FIRSTCOME_ADMIN_KEY is sent in a header, so it must be ASCII without spaces or line breaks"
        );
        ensure!(
            self.service.public_url.is_some() || !self.listen.ip().is_unspecified(),
            "FIRSTCOME_PUBLIC_URL must be set when listening on {}, because links cannot use that address",
            self.listen.ip()
        );
        ensure!(
            self.jwks_url.is_none() || self.token_issuer.is_some() && !self.token_audience.is_empty(),
            "FIRSTCOME_JWKS_URL needs FIRSTCOME_TOKEN_ISSUER and FIRSTCOME_TOKEN_AUDIENCE, because a provider also \
             signs tokens for other applications"
        );
        self.token_secret_previous.as_ref().map(|secret| secret.as_key("TOKEN_SECRET_PREVIOUS")).transpose()?;
        self.token_secret.as_key("TOKEN_SECRET").map(drop)
    }
}

/// Requires HTTPS, because an attacker who could alter the key set in transit could impersonate any customer.
fn key_set_url(text: &str) -> Result<Url, Invalid> {
    let url = web_url(text)?;
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if url.scheme() == "https" || is_local {
        Ok(url)
    } else {
        Err(Invalid("must start with https://, unless its host is localhost"))
    }
}

fn range(text: &str) -> Result<IpNet, Invalid> {
    let range = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    range.map_err(|_| Invalid("must be an address, or a range such as 10.0.0.0/8"))
}

fn trimmed(text: &str) -> Result<String, Invalid> {
    match text.trim() {
        "" => Err(Invalid("must not be empty")),
        text => Ok(text.to_owned()),
    }
}

fn return_url(template: &str) -> Result<String, Invalid> {
    web_url(&template.replace("{id}", "id").replace("{kind}", "kind")).map(|_| template.trim().to_owned())
}

/// Parses one origin of the list. Returns `None` for an empty item.
fn origin(text: &str) -> Result<Option<HeaderValue>, Invalid> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    let origin = web_url(text)?.origin().ascii_serialization();
    origin.parse().map(Some).map_err(|_| Invalid("must be an origin such as https://shop.example"))
}
