//! Signing in with the code or the link from a mail. Mail scanners open links, so only a button uses a link.

use askama::Template;
use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use firstcome_core::domain::{Email, SignIn};
use firstcome_shared::ops::{
    self, Error,
    sale_pages::{MailRequest, Proof, SignedIn},
};

use super::{Reader, typed::Typed, visitor};
use crate::{
    http::{Network, Problem},
    pages::reader::Token,
};

const MAX_NEXT_BYTES: usize = 255;

#[derive(Clone, Copy)]
enum Step {
    Address,
    Code,
    Link,
}

#[derive(Template)]
#[template(path = "sale/sign_in.html")]
struct Page<'a> {
    reader: &'a Reader,
    step: Step,
    email: &'a str,
    next: &'a str,
    form_key: &'a str,
    warning: Option<String>,
}

impl<'a> Page<'a> {
    fn new(reader: &'a Reader, step: Step, typed: &'a Typed) -> Self {
        let (email, next, form_key) = (typed.get("email"), within_sale(typed.get("next")), typed.form_key());
        Self { reader, step, email, next, form_key, warning: None }
    }

    fn show(self) -> Response {
        self.reader.render(StatusCode::OK, &self)
    }

    /// `key` is the message key of the warning.
    fn refuse(self, status: StatusCode, key: &str) -> Response {
        self.reader.render(status, &Self { warning: Some(self.reader.text(key)), ..self })
    }

    fn fail(self, error: Error) -> Response {
        let (page, key) = match (&error, self.step) {
            (Error::NotFound(_), Step::Code) => return self.refuse(StatusCode::UNPROCESSABLE_ENTITY, "code-wrong"),
            (Error::NotFound(_), _) => (Self { step: Step::Address, ..self }, "link-used"),
            (Error::TooManyGuesses(_), _) => (self, "code-locked"),
            (Error::TooManySignIns(_), _) => (self, "too-many-sign-ins"),
            _ => (self, "try-again"),
        };
        page.refuse(Problem::from(error).logged().status(), key)
    }

    fn conclude(self, proved: ops::Result<SignedIn>, next: Option<&str>) -> Response {
        match proved {
            Ok(signed_in) => {
                let cookie = visitor::cookie(&self.reader.app, Some(signed_in.session));
                ([(header::SET_COOKIE, cookie)], self.reader.go_to(next.unwrap_or(&signed_in.next))).into_response()
            }
            Err(error) => self.fail(error),
        }
    }
}

/// Returns the path to open after signing in. A link must not lead a visitor on to any other page or site.
fn within_sale(next: &str) -> &str {
    let is_plain = next.len() <= MAX_NEXT_BYTES && next.bytes().all(|byte| byte.is_ascii_graphic());
    match Vec::from_iter(next.split('?').next().unwrap_or_default().split('/'))[..] {
        ["drops" | "campaigns", id, "join"] if is_plain && id.bytes().all(|byte| byte.is_ascii_alphanumeric()) => next,
        _ => "account",
    }
}

pub async fn page(reader: Reader, typed: Typed) -> Response {
    Page::new(&reader, Step::Address, &typed).show()
}

pub async fn submit(reader: Reader, Network(network): Network, typed: Typed) -> Response {
    let (app, page) = (&reader.app, Page::new(&reader, Step::Address, &typed));
    let Ok(email) = page.email.parse::<Email>() else {
        return page.refuse(StatusCode::UNPROCESSABLE_ENTITY, "email-invalid");
    };
    if typed.has("code") {
        // A pasted code can have spaces, and an East Asian keyboard can type wide digits.
        let code = Email::tidy(typed.get("code")).chars().filter(char::is_ascii_digit).collect();
        let (proved, next) = (app.sign_ins.prove(email, Proof::Code(code), page.form_key).await, page.next);
        return Page { step: Step::Code, ..page }.conclude(proved, Some(next));
    } else if !app.service.sends_mail() {
        return page.refuse(StatusCode::SERVICE_UNAVAILABLE, "no-mail");
    }
    let request = MailRequest { email, network, locale: reader.wording.language.locale(), next: page.next.into() };
    match app.sign_ins.ask_for_mail(request).await {
        Ok(()) => Page { step: Step::Code, ..page }.show(),
        Err(error) => page.fail(error),
    }
}

async fn open(reader: &Reader, token: &str, typed: &Typed) -> Result<SignIn, Response> {
    let found = match reader.app.links.open_sign_in(token) {
        Some(id) => reader.app.sign_ins.find(id).await,
        None => Err(Error::NotFound("sign-in")),
    };
    found.map_err(|error| match error {
        Error::NotFound(_) => Page::new(reader, Step::Address, typed).fail(error),
        error => reader.busy(error.into()),
    })
}

pub async fn link_page(
    reader: Reader,
    Token(token): Token,
    headers: HeaderMap,
    typed: Typed,
) -> Result<Response, Response> {
    let SignIn { id, email, next, used_by, .. } = open(&reader, &token, &typed).await?;
    let page = Page { email: &email.to_string(), next: &next, ..Page::new(&reader, Step::Link, &typed) };
    Ok(match used_by {
        None => page.show(),
        Some(_) if visitor::session(&reader.app, &headers) == Some(id) => reader.go_to(&next),
        Some(_) => page.fail(Error::NotFound("sign-in")),
    })
}

pub async fn use_link(reader: Reader, Token(token): Token, typed: Typed) -> Result<Response, Response> {
    let SignIn { id, email, next, .. } = open(&reader, &token, &typed).await?;
    let page = Page { email: &email.to_string(), next: &next, ..Page::new(&reader, Step::Link, &typed) };
    Ok(page.conclude(reader.app.sign_ins.prove(email.clone(), Proof::Link(id), typed.form_key()).await, None))
}

pub async fn sign_out(reader: Reader, headers: HeaderMap, _: Typed) -> Response {
    if let Some(session) = visitor::session(&reader.app, &headers)
        && let Err(error) = reader.app.sign_ins.sign_out(session).await
    {
        // The browser still loses its cookie, which is what matters on a shared device.
        Problem::from(error).logged();
    }
    ([(header::SET_COOKIE, visitor::cookie(&reader.app, None))], reader.go_to("sign-in")).into_response()
}
