//! An SMTP server on loopback that keeps what it is sent.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use firstcome_local::Tls;
use mail_parser::{Message, MessageParser};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::task::AbortOnDropHandle;

use crate::{certificates::acceptor, eventually};

pub struct MailServer {
    pub url: String,
    state: Arc<Mutex<State>>,
    _accepting: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    mails: Vec<Mail>,
    /// For each refused address, the reply to `RCPT` and how often it was given.
    refusals: HashMap<String, (&'static str, usize)>,
    /// For each address whose mails are refused after their text, the reply and how often it was given.
    text_refusals: HashMap<String, (&'static str, usize)>,
    sender_refusal: Option<&'static str>,
    senders_refused: usize,
    /// How long the answer to a mail's text is delayed. The next two fields count the mails that wait for this answer
    /// now, and the most that have waited at the same time.
    delay: Duration,
    waiting: usize,
    most_waiting: usize,
    /// What a client must complete before it may send: STARTTLS, and then this `AUTH` command.
    login: Option<(TlsAcceptor, String)>,
}

#[derive(Clone, Debug)]
pub struct Mail {
    /// The recipients that the envelope names.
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

    /// Starts a server that accepts mail only after STARTTLS and this login.
    pub async fn with_login(tls: &Tls, user: &str, password: &str) -> Self {
        let (server, login) = (Self::start().await, STANDARD.encode(format!("\0{user}\0{password}")));
        server.state.lock().login = Some((acceptor(tls), format!("AUTH PLAIN {login}")));
        server
    }

    pub fn refuse_sender(&self, reply: &'static str) {
        self.state.lock().sender_refusal = Some(reply);
    }

    pub fn accept_sender(&self) {
        self.state.lock().sender_refusal = None;
    }

    pub fn times_sender_refused(&self) -> usize {
        self.state.lock().senders_refused
    }

    /// Makes the server store each mail immediately, but confirm it only after `delay`.
    pub fn answer_after(&self, delay: Duration) {
        self.state.lock().delay = delay;
    }

    pub fn most_at_once(&self) -> usize {
        self.state.lock().most_waiting
    }

    /// Refuses this recipient with `reply`, until `accept` is called.
    pub fn refuse(&self, address: &str, reply: &'static str) {
        self.state.lock().refusals.insert(address.to_owned(), (reply, 0));
    }

    /// Accepts this recipient, but answers the mail's text with `reply`, until `accept` is called.
    pub fn refuse_after_text(&self, address: &str, reply: &'static str) {
        self.state.lock().text_refusals.insert(address.to_owned(), (reply, 0));
    }

    pub fn accept(&self, address: &str) {
        let mut state = self.state.lock();
        state.refusals.remove(address);
        state.text_refusals.remove(address);
    }

    pub fn times_refused(&self, address: &str) -> usize {
        let state = self.state.lock();
        state.refusals.get(address).or(state.text_refusals.get(address)).unwrap().1
    }

    /// Returns the mails in order of arrival.
    pub fn mails(&self) -> Vec<Mail> {
        self.state.lock().mails.clone()
    }

    /// Returns the mails that have arrived since the last call, and forgets them.
    pub fn take_mails(&self) -> Vec<Mail> {
        std::mem::take(&mut self.state.lock().mails)
    }

    /// Waits for a mail whose only recipient is `address`, and whose subject starts with `subject`.
    pub async fn mail(&self, address: &str, subject: &str) -> Mail {
        let is_it = |mail: &Mail| mail.recipients == [address] && mail.subject().starts_with(subject);
        eventually(&format!("{address} has `{subject}`"), async || self.mails().into_iter().find(is_it)).await
    }
}

async fn converse(mut stream: TcpStream, state: Arc<Mutex<State>>) -> io::Result<()> {
    stream.write_all(b"220 ready\r\n").await?;
    let Some((acceptor, login)) = state.lock().login.clone() else { return take_mails(stream, &state).await };
    expect(&mut stream, "EHLO", "250-here\r\n250 STARTTLS\r\n").await?;
    expect(&mut stream, "STARTTLS", "220 go on\r\n").await?;
    let mut stream = acceptor.accept(stream).await?;
    expect(&mut stream, "EHLO", "250-here\r\n250 AUTH PLAIN\r\n").await?;
    expect(&mut stream, &login, "235 welcome\r\n").await?;
    take_mails(stream, &state).await
}

/// Answers `command` with `reply`. If another command arrives, it refuses that command and disconnects.
async fn expect(stream: &mut (impl AsyncRead + AsyncWrite + Unpin), command: &str, reply: &str) -> io::Result<()> {
    let line = BufReader::new(&mut *stream).lines().next_line().await?;
    if !line.is_some_and(|line| line.starts_with(command)) {
        stream.write_all(b"535 5.7.8 Log in properly\r\n").await?;
        return Err(io::ErrorKind::InvalidData.into());
    }
    stream.write_all(reply.as_bytes()).await
}

async fn take_mails(stream: impl AsyncRead + AsyncWrite, state: &Mutex<State>) -> io::Result<()> {
    let (reader, mut writer) = tokio::io::split(stream);
    let mut lines = BufReader::new(reader).lines();
    let mut recipients = Vec::new();
    while let Some(command) = lines.next_line().await? {
        let mut reply = "250 noted";
        if command.starts_with("MAIL FROM") {
            let mut state = state.lock();
            state.senders_refused += usize::from(state.sender_refusal.is_some());
            reply = state.sender_refusal.unwrap_or(reply);
        } else if let Some(address) = command.strip_prefix("RCPT TO:<").and_then(|rest| rest.strip_suffix('>')) {
            match state.lock().refusals.get_mut(address) {
                Some((refusal, times)) => (reply, *times) = (*refusal, *times + 1),
                None => recipients.push(address.to_owned()),
            }
        } else if command == "DATA" {
            writer.write_all(b"354 go on\r\n").await?;
            let mut raw = String::new();
            // A mail is not accepted if its sender dies before the final dot.
            while let Some(line) =
                Some(lines.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?).filter(|line| line != ".")
            {
                raw.extend([line.strip_prefix('.').unwrap_or(&line), "\r\n"]);
            }
            let recipients = std::mem::take(&mut recipients);
            let refusal = state.lock().refuse_text(&recipients);
            if let Some(refusal) = refusal {
                reply = refusal;
            } else {
                let message = MessageParser::new().parse(&raw).unwrap().into_owned();
                let delay = state.lock().keep(Mail { recipients, message });
                tokio::time::sleep(delay).await;
                state.lock().waiting -= 1;
            }
        }
        writer.write_all(format!("{reply}\r\n").as_bytes()).await?;
    }
    Ok(())
}

impl State {
    /// Returns the reply, if the text of a mail to these recipients is to be refused.
    fn refuse_text(&mut self, recipients: &[String]) -> Option<&'static str> {
        let (reply, times) = self.text_refusals.get_mut(recipients.first()?)?;
        *times += 1;
        Some(*reply)
    }

    /// Stores the mail, and returns how long to delay the answer.
    fn keep(&mut self, mail: Mail) -> Duration {
        self.mails.push(mail);
        self.waiting += 1;
        self.most_waiting = self.most_waiting.max(self.waiting);
        self.delay
    }
}
