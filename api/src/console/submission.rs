//! A form that an operator sent. Every action takes a [`Submission`], so none can skip the login or the CSRF check.

use std::ops::Deref;

use axum::{
    extract::{FromRequest, FromRequestParts, Request},
    http::HeaderMap,
    response::{IntoResponse, Redirect, Response},
};
use firstcome_core::{
    domain::{ErrorCode, Fingerprint, RecordId},
    input::{Faults, Input},
};
use firstcome_shared::ops;
use subtle::ConstantTimeEq;

use super::{
    answer::{Answer, ErrorPage},
    context::PageContext,
    form::{Field, Typed},
    wording::Done,
};
use crate::http::{App, Problem, body::from_fields};

pub struct Submission(PageContext);

fn foreign_form() -> ErrorPage {
    let detail = "This form did not come from your session, so nothing was done. Open its page again.";
    Problem::new(ErrorCode::Forbidden, detail).into()
}

/// `SameSite` lets a sibling subdomain through, and the login has no session to bind a token to.
pub fn ensure_own_page(headers: &HeaderMap) -> Result<(), ErrorPage> {
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    if is_foreign { Err(foreign_form()) } else { Ok(()) }
}

impl FromRequest<App> for Submission {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let mut page = PageContext::from_request_parts(&mut parts, app).await.map_err(Redirect::into_response)?;
        let read = async {
            ensure_own_page(&parts.headers)?;
            page.submitted = Typed::parse(app.bodies.read(Request::from_parts(parts, body)).await?);
            let csrf = page.submitted.get("csrf").unwrap_or_default();
            if csrf.as_bytes().ct_eq(page.csrf_token.as_bytes()).into() { Ok(Self(page)) } else { Err(foreign_form()) }
        };
        read.await.map_err(ErrorPage::into_response)
    }
}

impl Deref for Submission {
    type Target = PageContext;

    fn deref(&self) -> &PageContext {
        &self.0
    }
}

impl Submission {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.submitted.get(name)
    }

    /// The form, as the input of an operation.
    pub fn input<T: Input>(&self, fields: &[Field]) -> Result<T, Faults> {
        self.submitted.read(fields, self.locale(), from_fields)
    }

    /// An id that is the same whenever this form is sent with these values. Its time is when the form was shown.
    pub fn once(&self) -> Result<RecordId, ErrorPage> {
        let shown = self.submitted_once().ok_or_else(foreign_form)?;
        let mut bytes = Fingerprint::of(&self.submitted.to_string()).0;
        bytes[..6].copy_from_slice(&shown.to_bytes()[..6]);
        Ok(RecordId::from_bytes(bytes))
    }

    /// Goes to `path` if the action was done, and otherwise shows the page with the form again.
    pub async fn conclude<T, F: Future<Output = Answer>>(
        self,
        outcome: ops::Result<T>,
        (path, done): (&str, Done),
        show: impl FnOnce(PageContext) -> F,
    ) -> Answer {
        match outcome.map(drop) {
            Ok(()) => Ok(done.at(path)),
            Err(error) => show(self.refused(error)).await,
        }
    }

    pub fn refused(self, error: impl Into<Problem>) -> PageContext {
        PageContext { problem: Some(error.into().logged()), ..self.0 }
    }
}
