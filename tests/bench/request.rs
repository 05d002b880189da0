//! The requests of a crowd. Their customers' ids and their metadata vary, so that nothing is tuned to one input.

use std::{
    io::Write,
    sync::{Arc, LazyLock},
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use firstcome_tests::{ADMIN_KEY, TOKEN_SECRET};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// The lengths of a large number, of a short hash, of a Firebase id and of a UUID.
const ID_LENGTHS: [usize; 4] = [12, 16, 28, 36];
/// The sizes of the metadata's value, which are equally likely. Zero stands for an order without metadata.
const METADATA_BYTES: [usize; 8] = [0, 0, 0, 0, 0, 0, 10, 40];

#[derive(Clone)]
pub enum Caller {
    Admin,
    /// A customer's id is made from a random number, because ascending ids would make the indexes look faster than
    /// they are.
    Customer {
        number: u128,
        id_length: usize,
    },
    Token(Arc<str>),
    /// A visitor of the sale pages, with the token of their session or an empty text.
    Visitor(Arc<str>),
}

#[derive(Clone)]
pub struct Request {
    pub caller: Caller,
    pub path: String,
    /// The request is a `GET` if it has no body.
    pub body: Option<String>,
    pub idempotency_key: u128,
}

impl Request {
    /// Builds a `POST` from a new customer.
    pub fn post(path: impl Into<String>, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..Self::get(path) }
    }

    /// Builds a `GET` from a new customer.
    pub fn get(path: impl Into<String>) -> Self {
        let caller = Caller::Customer { number: rand::random(), id_length: any_of(&ID_LENGTHS) };
        Self { caller, path: path.into(), body: None, idempotency_key: rand::random() }
    }

    pub fn by(self, caller: Caller) -> Self {
        Self { caller, ..self }
    }

    pub fn order(skus: &[impl AsRef<str>]) -> Self {
        Self::order_with_metadata(skus, any_of(&METADATA_BYTES))
    }

    pub fn order_with_metadata(skus: &[impl AsRef<str>], bytes: usize) -> Self {
        let lines: Vec<_> = skus.iter().map(|sku| format!(r#"{{"sku":"{}","quantity":1}}"#, sku.as_ref())).collect();
        let metadata = match bytes {
            0 => String::new(),
            _ => format!(r#","metadata":{{"cart":"{}"}}"#, hex_digits(rand::random(), bytes)),
        };
        Self::post("/v1/orders", format!(r#"{{"lines":[{}]{metadata}}}"#, lines.join(",")))
    }

    /// Makes the request wait for its outcome.
    pub fn waiting(self) -> Self {
        Self { path: self.path + "?wait=30", ..self }
    }

    /// Builds the request with which the same customer reads the order or entry that this request created.
    pub fn read_back(&self, id: &str, suffix: &str) -> Self {
        let kind = if self.path.ends_with("/entries") { "entries" } else { "orders" };
        Self::get(format!("/v1/{kind}/{id}{suffix}")).by(self.caller.clone())
    }

    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        let Self { caller, path, body, idempotency_key } = self;
        let (method, token) = (if body.is_some() { "POST" } else { "GET" }, caller.credential());
        let header =
            if let Caller::Visitor(_) = caller { "cookie: firstcome_visitor=" } else { "authorization: Bearer " };
        write!(bytes, "{method} {path} HTTP/1.1\r\nhost: localhost\r\n{header}{token}\r\n").unwrap();
        match body {
            Some(body) => {
                let (key, length) = (idempotency_key, body.len());
                write!(bytes, "idempotency-key: {key:032x}\r\ncontent-type: application/json\r\n").unwrap();
                write!(bytes, "content-length: {length}\r\n\r\n{body}").unwrap();
            }
            None => bytes.extend(b"\r\n"),
        }
    }
}

impl Caller {
    fn credential(&self) -> String {
        match self {
            Self::Admin => ADMIN_KEY.into(),
            Self::Customer { number, id_length } => token(&hex_digits(*number, *id_length)),
            Self::Token(token) | Self::Visitor(token) => token.to_string(),
        }
    }
}

fn any_of(values: &[usize]) -> usize {
    values[rand::random_range(0..values.len())]
}

fn hex_digits(number: u128, length: usize) -> String {
    let mut digits = format!("{number:032x}").repeat(length.div_ceil(32));
    digits.truncate(length);
    digits
}

fn token(customer: &str) -> String {
    static KEY: LazyLock<Hmac<Sha256>> = LazyLock::new(|| Hmac::new_from_slice(TOKEN_SECRET.as_bytes()).unwrap());
    static HEADER: LazyLock<String> = LazyLock::new(|| URL_SAFE_NO_PAD.encode(r#"{"typ":"JWT","alg":"HS256"}"#) + ".");
    let mut token = HEADER.clone();
    URL_SAFE_NO_PAD.encode_string(format!(r#"{{"sub":"{customer}","exp":32503680000}}"#), &mut token);
    let signature = KEY.clone().chain_update(&token).finalize().into_bytes();
    token.push('.');
    URL_SAFE_NO_PAD.encode_string(signature, &mut token);
    token
}
