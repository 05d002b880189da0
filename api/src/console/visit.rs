//! An operator's request. Every page takes a [`Visit`] and every action a [`Sent`], so none can skip the login.

use askama::Template;
use axum::{
    extract::{FromRequest, FromRequestParts, Request, State},
    http::{HeaderMap, Method, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use firstcome_shared::domain::{Fingerprint, RecordId, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use subtle::ConstantTimeEq;

use super::{
    form::{Field, Form, Locale, Typed},
    passes::{Pass, Purpose},
    render,
    wording::Done,
};
use crate::{
    app::App,
    http::{Body, Input, List, Problem, Result, body::fault, fields::PageLimit, list::Paging},
};

pub const PAGE_ROWS: i64 = 50;

pub struct Visit {
    pub app: App,
    pub path: String,
    pub query: Typed,
    /// Why the search or the form that led here was refused.
    pub problem: Option<Problem>,
    session: Pass,
    sent: Typed,
}

impl FromRequestParts<App> for Visit {
    type Rejection = Redirect;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Redirect> {
        let Some(session) = app.passes.find(Purpose::Session, &parts.headers) else {
            let next = parts.uri.path_and_query().filter(|_| parts.method == Method::GET);
            let next = next.map_or("/admin", |next| next.as_str());
            return Err(Redirect::to(&format!("/admin/login?{}", Typed::default().with("next", Some(next)))));
        };
        let (path, query) = (parts.uri.path().to_owned(), Typed::parse(parts.uri.query().unwrap_or_default()));
        Ok(Self { app: app.clone(), path, query, problem: None, session, sent: Typed::default() })
    }
}

/// The hidden fields of every form.
#[derive(Template)]
#[template(path = "console/parts/proof.html")]
pub struct Proof<'a> {
    csrf: &'a str,
    once: RecordId,
}

impl askama::filters::HtmlSafe for Proof<'_> {}

/// A page that is only the form of a new product, campaign or webhook.
#[derive(Template)]
#[template(path = "console/new.html")]
struct NewPage<'a> {
    visit: &'a Visit,
    thing: &'static str,
    form: Form,
}

impl Visit {
    pub fn state(&self) -> State<App> {
        State(self.app.clone())
    }

    pub fn locale(&self) -> Locale {
        Locale { zone: self.app.settings.service.time_zone, currency: self.app.settings.currency }
    }

    pub fn render(&self, page: &impl Template) -> Result<Response> {
        Ok(render(self.problem.as_ref().map_or(StatusCode::OK, Problem::status), page))
    }

    pub fn render_new(&self, thing: &'static str, form: Form) -> Result<Response> {
        self.render(&NewPage { visit: self, thing, form })
    }

    pub fn proof(&self) -> Proof<'_> {
        // A form that failed with a 503 may have taken effect, so sending it again must count as a repeat.
        let once = self.sent_once().unwrap_or_else(|| RecordId::generate(Timestamp::local_now()));
        Proof { csrf: &self.session.id, once }
    }

    fn sent_once(&self) -> Option<RecordId> {
        self.sent.get("once")?.parse().ok()
    }

    /// Shows the fields of `current`, or what was typed if this is the form that was just refused.
    pub fn form(&self, fields: Vec<Field>, current: impl serde::Serialize) -> Form {
        if fields.iter().any(|field| self.sent.has(field.name)) {
            return Form::new(fields, &self.sent, self.problem.as_ref(), self.locale());
        }
        let typed = Typed::of(&fields, &serde_json::to_value(current).unwrap_or_default(), self.locale());
        Form::new(fields, &typed, None, self.locale())
    }

    pub fn search_form(&self, fields: Vec<Field>) -> Form {
        Form::new(fields, &self.query, self.problem.as_ref(), self.locale()).for_search()
    }

    pub fn paging(&self) -> Paging {
        Paging { limit: Some(PageLimit(PAGE_ROWS)), after: self.query.get("after").map(str::to_owned) }
    }

    /// The query, as the search of a JSON route.
    pub fn search<T: DeserializeOwned>(&self, fields: &[Field]) -> Result<T> {
        self.query.read(fields, self.locale(), |mut values| {
            values.extend([("limit".into(), PAGE_ROWS.into()), ("after".into(), self.query.get("after").into())]);
            serde_path_to_error::deserialize(Value::Object(values)).map_err(|it| Problem::invalid(vec![fault(&it)]))
        })
    }

    /// A faulty search finds nothing, and its form says why.
    pub fn or_nothing<T>(&mut self, found: Result<List<T>>) -> Result<List<T>> {
        match found {
            Err(problem) if problem.0.code == "invalid" => {
                self.problem = Some(problem);
                Ok(List::whole(Vec::new()))
            }
            found => found,
        }
    }

    pub fn wants_csv(&self) -> bool {
        self.query.get("format") == Some("csv")
    }
}

/// A form that an operator sent from one of this session's pages.
pub struct Sent(pub Visit);

fn foreign_form() -> Problem {
    let detail = "This form did not come from your session, so nothing was done. Open its page again.";
    Problem::new(StatusCode::FORBIDDEN, "forbidden", detail)
}

/// `SameSite` lets a sibling subdomain through, and the login has no session to bind a token to.
pub fn ensure_own_page(headers: &HeaderMap) -> Result<()> {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    if is_foreign { Err(foreign_form()) } else { Ok(()) }
}

impl FromRequest<App> for Sent {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let visit = Visit::from_request_parts(&mut parts, app).await.map_err(Redirect::into_response)?;
        ensure_own_page(&parts.headers).map_err(Problem::into_response)?;
        let body = app.bodies.read(Request::from_parts(parts, body)).await;
        let sent = Typed::parse(body.map_err(Problem::into_response)?);
        let is_own = sent.get("csrf").unwrap_or_default().as_bytes().ct_eq(visit.session.id.as_bytes()).into();
        if is_own { Ok(Self(Visit { sent, ..visit })) } else { Err(foreign_form().into_response()) }
    }
}

impl Sent {
    pub fn state(&self) -> State<App> {
        self.0.state()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.sent.get(name)
    }

    /// The form, as the body of a JSON route.
    pub fn body<T: Input>(&self, fields: &[Field]) -> Result<Body<T>> {
        self.0.sent.read(fields, self.0.locale(), Body::from_fields)
    }

    /// An id that is the same whenever this form is sent with these values. Its time is when the form was shown.
    pub fn once(&self) -> Result<RecordId> {
        let shown = self.0.sent_once().ok_or_else(foreign_form)?;
        let mut bytes = Fingerprint::of(&self.0.sent.to_string()).0;
        bytes[..6].copy_from_slice(&shown.to_bytes()[..6]);
        Ok(RecordId::from_bytes(bytes))
    }

    /// Goes to `path` if the action was done, and otherwise shows the `page` with the form again.
    pub async fn conclude<T, F: Future<Output = Result<Response>>>(
        self,
        outcome: Result<T>,
        (path, done): (&str, Done),
        page: impl FnOnce(Visit) -> F,
    ) -> Result<Response> {
        match outcome.map(drop) {
            Ok(()) => Ok(done.at(path)),
            Err(problem) => page(self.refused(problem)).await,
        }
    }

    pub fn refused(self, problem: Problem) -> Visit {
        Visit { problem: Some(problem), ..self.0 }
    }
}

/// The body that a button stands for.
pub fn setting<T: Input>(name: &str, value: impl Into<Value>) -> Result<Body<T>> {
    Body::from_fields(Map::from_iter([(name.to_owned(), value.into())]))
}
