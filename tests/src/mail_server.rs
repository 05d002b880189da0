//! An SMTP server on loopback that keeps what it is sent.

use std::{collections::HashMap, io, sync::Arc};

use mail_parser::{Message, MessageParser};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};
use tokio_util::task::AbortOnDropHandle;

use crate::eventually;

pub struct MailServer {
    pub url: String,
    state: Arc<Mutex<State>>,
    _accepting: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    mails: Vec<Mail>,
    /// By address: the reply code, and how often it was given.
    refusals: HashMap<String, (u16, usize)>,
}

#[derive(Clone, Debug)]
pub struct Mail {
    /// As the envelope names them.
    pub recipients: Vec<String>,
    pub message: Message<'static>,
}

impl Mail {
    pub fn subject(&self) -> &str {
        self.message.subject().unwrap()
    }

    pub fn text(&self) -> String {
        self.message.body_text(0).unwrap().into_owned()
    }

    pub fn html(&self) -> String {
        self.message.body_html(0).unwrap().into_owned()
    }
}

impl MailServer {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("smtp://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::default());
        let shared = state.clone();
        let accepting = tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(converse(stream, shared.clone()));
            }
        });
        Self { url, state, _accepting: AbortOnDropHandle::new(accepting) }
    }

    /// Answers this recipient with this reply code, until `accept`.
    pub fn refuse(&self, address: &str, code: u16) {
        self.state.lock().refusals.insert(address.to_owned(), (code, 0));
    }

    pub fn accept(&self, address: &str) {
        self.state.lock().refusals.remove(address);
    }

    pub fn times_refused(&self, address: &str) -> usize {
        self.state.lock().refusals[address].1
    }

    /// In order of arrival.
    pub fn mails(&self) -> Vec<Mail> {
        self.state.lock().mails.clone()
    }

    /// Waits for a mail to this address alone whose subject starts so.
    pub async fn mail(&self, address: &str, subject: &str) -> Mail {
        let is_it = |mail: &Mail| mail.recipients == [address] && mail.subject().starts_with(subject);
        eventually(&format!("{address} has `{subject}`"), async || self.mails().into_iter().find(is_it)).await
    }
}

async fn converse(stream: TcpStream, state: Arc<Mutex<State>>) -> io::Result<()> {
    let (reader, mut writer) = stream.into_split();
    let mut lines = BufReader::new(reader).lines();
    let mut recipients = Vec::new();
    writer.write_all(b"220 ready\r\n").await?;
    while let Some(command) = lines.next_line().await? {
        let mut code = 250;
        if let Some(address) = command.strip_prefix("RCPT TO:<").and_then(|rest| rest.strip_suffix('>')) {
            match state.lock().refusals.get_mut(address) {
                Some((refusal, times)) => (code, *times) = (*refusal, *times + 1),
                None => recipients.push(address.to_owned()),
            }
        } else if command == "DATA" {
            writer.write_all(b"354 go on\r\n").await?;
            let mut raw = String::new();
            while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                raw.extend([line.strip_prefix('.').unwrap_or(&line), "\r\n"]);
            }
            let message = MessageParser::new().parse(&raw).unwrap().into_owned();
            state.lock().mails.push(Mail { recipients: std::mem::take(&mut recipients), message });
        }
        writer.write_all(format!("{code} noted\r\n").as_bytes()).await?;
    }
    Ok(())
}
