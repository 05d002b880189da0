//! Renders a mail from its data, as text and as HTML.

use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use firstcome_core::domain::{DeliveryId, Email, Kind, Locale};
use firstcome_shared::{
    ops::notifications::mail::MailData,
    runtime::{Links, clock, settings::ServiceSettings},
    wording::{Language, Summary, Wording},
};
use lettre::{
    Address, Message,
    message::{
        Mailbox, MultiPart,
        header::{HeaderName, HeaderValue},
    },
};

/// Renders mails. It holds the settings that all of a shop's mails share.
pub struct MailRenderer {
    pub from: Mailbox,
    pub links: Links,
    pub settings: ServiceSettings,
}

struct Content<'a> {
    settings: &'a ServiceSettings,
    wording: Wording,
    summary: Summary,
    /// The key of the button's label in the message catalogue, and the button's URL.
    button: (&'static str, String),
    unsubscribe: Option<String>,
}

#[derive(Template)]
#[template(path = "mail.txt")]
struct Text<'a> {
    mail: &'a Content<'a>,
}

#[derive(Template)]
#[template(path = "mail.html")]
struct Html<'a> {
    mail: &'a Content<'a>,
}

impl MailRenderer {
    /// Returns the recipient's address for the SMTP envelope, and the complete mail with its headers.
    pub fn write(
        &self,
        id: DeliveryId,
        to: &Email,
        locale: Option<&Locale>,
        data: &MailData,
    ) -> anyhow::Result<(Address, Vec<u8>)> {
        let (mail, to) = (&self.content(to, locale, data), to.mailbox().parse::<Address>()?);
        let mut message = Message::builder()
            .from(self.from.clone())
            .to(to.clone().into())
            .raw_header(subject(&mail.summary.subject))
            // The Message-ID is the same on every attempt, so that a mailbox can discard a duplicate.
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())));
        if let Some(url) = &mail.unsubscribe {
            // These headers follow RFC 8058. The URL is ASCII and must stay on one line, so lettre must not encode it.
            let plain = |name, value: String| {
                HeaderValue::dangerous_new_pre_encoded(HeaderName::new_from_ascii_str(name), value.clone(), value)
            };
            message = message
                .raw_header(plain("List-Unsubscribe", format!("<{url}>")))
                .raw_header(plain("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()));
        }
        let body = MultiPart::alternative_plain_html(Text { mail }.render()?, Html { mail }.render()?);
        Ok((to, message.multipart(body)?.formatted()))
    }

    fn content(&self, to: &Email, locale: Option<&Locale>, data: &MailData) -> Content<'_> {
        let wording = self.settings.wording(locale.and_then(Language::of));
        let status_url = |record| self.links.mailed_status_url(record, to, clock::now());
        let (summary, button, unsubscribe) = match data {
            MailData::Outcome(situation) => {
                let label = match situation.record.kind {
                    Kind::Claim => "see-coupon",
                    Kind::Entry => "see-entry",
                    Kind::Hold => "see-hold",
                    Kind::Order => "see-order",
                };
                (wording.mailed_record(situation), (label, status_url(situation.record.id)), None)
            }
            MailData::SignIn(id) => {
                (wording.sign_in(self.links.sign_in_code(*id)), ("sign-in", self.links.sign_in_url(*id)), None)
            }
            MailData::Message(entry, message) => {
                (wording.message(entry, message), ("see-entry", status_url(entry.record.id)), None)
            }
            MailData::Invitation(invitee) => {
                let id = invitee.invitation.id;
                let button = ("see-invitation", self.links.invitation_url(id));
                (wording.invitation(invitee), button, Some(self.links.unsubscribe_url(id)))
            }
        };
        Content { settings: &self.settings, wording, summary, button, unsubscribe }
    }
}

/// Builds the Subject header, and encodes it here if it contains `=?`, because lettre leaves ASCII text unencoded, and
/// a mail client would read `=?` in a name as the start of an encoded word.
fn subject(text: &str) -> HeaderValue {
    const NAME: HeaderName = HeaderName::new_from_ascii_str("Subject");
    /// An encoded word of this many characters fits a header line, even if each character takes four bytes.
    const CHARACTERS_PER_WORD: usize = 9;
    if !text.contains("=?") {
        return HeaderValue::new(NAME, text.into());
    }
    let characters: Vec<_> = text.chars().collect();
    let encode = |word: &[char]| format!("=?utf-8?b?{}?=", STANDARD.encode(String::from_iter(word)));
    let words: Vec<_> = characters.chunks(CHARACTERS_PER_WORD).map(encode).collect();
    HeaderValue::dangerous_new_pre_encoded(NAME, text.into(), words.join("\r\n "))
}
