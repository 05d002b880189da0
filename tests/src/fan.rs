//! A visitor of the sale pages, whose browser keeps a cookie and runs no scripts.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use crate::{Client, Mail, MailServer, Reply, eventually};

pub fn address(line1: &str) -> Value {
    json!({ "name": "Ada Example", "line1": line1, "city": "Springfield", "postal_code": "12345", "country": "US" })
}

pub fn sign_in_code(mail: &Mail) -> Option<String> {
    mail.subject().strip_suffix(" is your sign-in code").map(str::to_owned)
}

#[derive(Clone)]
pub struct Fan {
    pub client: Client,
    pub cookie: String,
}

impl Fan {
    pub fn new(client: &Client) -> Self {
        Self { client: client.clone(), cookie: String::new() }
    }

    pub async fn signed_in(client: &Client, server: &MailServer, email: &str) -> Self {
        let mut fan = Self::new(client);
        let code = sign_in_code(&fan.ask_for_mail(server, email).await).unwrap();
        let reply = fan.post("/sign-in", &json!({ "email": email, "code": code })).await;
        fan.keep_cookie(&reply);
        fan
    }

    /// Asks for a sign-in mail, and returns it.
    pub async fn ask_for_mail(&self, server: &MailServer, email: &str) -> Mail {
        let earlier = server.mails().len();
        self.post("/sign-in", &json!({ "email": email })).await.expect(200);
        let is_it = |mail: &Mail| mail.recipients == [email] && sign_in_code(mail).is_some();
        eventually("the sign-in mail arrives", async || server.mails().into_iter().skip(earlier).find(is_it)).await
    }

    pub fn keep_cookie(&mut self, reply: &Reply) {
        assert_eq!(reply.status, 303, "{}", reply.text);
        self.cookie = reply.header("set-cookie").unwrap().split(';').next().unwrap().to_owned();
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.client.request(Method::GET, path).header("cookie", &self.cookie)).await
    }

    /// `fields` is an object of strings.
    pub fn form(&self, path: &str, fields: &Value) -> RequestBuilder {
        let pairs = fields.as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap()));
        let body = Serializer::new(String::new()).extend_pairs(pairs).finish();
        self.client.request(Method::POST, path).header("cookie", &self.cookie).body(body)
    }

    pub async fn post(&self, path: &str, fields: &Value) -> Reply {
        Reply::to(self.form(path, fields)).await
    }

    /// Waits until the page has these words, and returns its HTML.
    pub async fn see(&self, path: &str, words: &str) -> String {
        let read = async || Some(self.get(path).await.text).filter(|html| html.contains(words));
        eventually(&format!("{path} has `{words}`"), read).await
    }
}

impl Reply {
    /// Returns the path that a page's relative redirect leads to.
    #[track_caller]
    pub fn next_page(&self) -> String {
        assert_eq!(self.status, 303, "{}", self.text);
        format!("/{}", self.header("location").unwrap().trim_start_matches(['.', '/']))
    }
}
