//! A submitted form. Every action takes a [`Submission`], so no action can skip the login or the CSRF check.

use std::ops::Deref;

use axum::{
    extract::{FromRequest, FromRequestParts, Request},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use firstcome_core::{
    domain::{Creation, ErrorCode, Fingerprint},
    input::{FieldError, FieldErrors, Input, from_fields},
};
use firstcome_shared::ops::{self, Created};
use serde_json::{Map, Value};
use subtle::ConstantTimeEq;

use super::{
    answer::{Answer, ErrorPage, ensure_own_page, foreign_form, render},
    context::PageContext,
    form::{Field, Table, Typed, WAS},
    login,
    unsent::Unsent,
    wording::Done,
};
use crate::http::{App, Problem};

pub struct Submission(PageContext);

impl FromRequest<App> for Submission {
    type Rejection = Response;

    async fn from_request(request: Request, app: &App) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let page = PageContext::from_request_parts(&mut parts, app).await;
        let action = parts.uri.path_and_query().map_or("/admin", |action| action.as_str()).to_owned();
        let read = async {
            ensure_own_page(&parts.headers)?;
            Ok(Typed::parse(app.bodies.read(Request::from_parts(parts, body)).await?))
        };
        let submitted = read.await.map_err(ErrorPage::into_response)?;
        let Ok(page) = page else { return Err(login::before_sending(&action, &submitted)) };
        let reason = "This form did not come from your current session, so nothing was done.";
        if is_foreign(&page, &submitted) {
            let unsent = Unsent { reason, action: &action, csrf: page.session, typed: &submitted };
            return Err(render(StatusCode::FORBIDDEN, &unsent));
        }
        Self::accept(page, submitted).map_err(ErrorPage::into_response)
    }
}

fn is_foreign(page: &PageContext, submitted: &Typed) -> bool {
    submitted.exact("csrf").as_bytes().ct_ne(page.session.to_string().as_bytes()).into()
}

impl Deref for Submission {
    type Target = PageContext;

    fn deref(&self) -> &PageContext {
        &self.0
    }
}

impl Submission {
    pub fn accept(page: PageContext, submitted: Typed) -> Result<Self, ErrorPage> {
        if is_foreign(&page, &submitted) {
            return Err(foreign_form());
        }
        page.require_scope()?;
        Ok(Self(PageContext { submitted, ..page }))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.submitted.get(name)
    }

    /// Reads the hidden field of a button that turns something on or off.
    pub fn is_true(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    /// Reads the Pause, Resume, Archive or Bring back button of a product or a campaign. Returns the patch's `active`
    /// and `archived`, and the notice to show afterwards.
    pub fn catalogue_switch(&self) -> (Option<bool>, Option<bool>, Done) {
        let (active, archived) = (self.is_true("active"), self.is_true("archived"));
        match self.path.ends_with("/archived") {
            true => (None, Some(archived), if archived { Done::PutAway } else { Done::BroughtBack }),
            false => (Some(active), None, if active { Done::Resumed } else { Done::Paused }),
        }
    }

    /// Parses the form into the input of an operation.
    pub fn input<T: Input>(&self, fields: &[Field]) -> Result<T, FieldErrors> {
        self.read(fields, from_fields)
    }

    /// Like [`Self::input`], but `check` can rearrange the values before it parses them.
    pub fn read<T>(
        &self,
        fields: &[Field],
        check: impl FnOnce(Map<String, Value>) -> Result<T, FieldErrors>,
    ) -> Result<T, FieldErrors> {
        self.refuse_all_but(fields)?;
        self.submitted.read(fields, self.notation(), check)
    }

    /// Refuses values that are not among `fields`, because the page would otherwise ignore them and report a success.
    fn refuse_all_but(&self, fields: &[Field]) -> Result<(), FieldErrors> {
        let is_read = |name: &str| ["csrf", "once", WAS].contains(&name) || fields.iter().any(|it| it.name == name);
        let unread = self.submitted.pairs().filter(|&(name, value)| !value.trim().is_empty() && !is_read(name));
        FieldErrors::check(
            unread.map(|(name, _)| FieldError::new(name, "is not used by this form, so nothing was done")),
        )
    }

    /// Parses a form that edits `current` into a patch, which contains only the fields that the operator changed.
    pub fn patch<T: Input>(&self, fields: &[Field], current: impl serde::Serialize) -> Result<T, FieldErrors> {
        self.read_changes(fields, current, |mut values, changed| {
            values.retain(|name, _| changed.contains(name));
            from_fields(values)
        })
    }

    /// Like [`Self::patch`], but `check` gets all values, and the names of those that the operator changed.
    pub fn read_changes<T>(
        &self,
        fields: &[Field],
        current: impl serde::Serialize,
        check: impl FnOnce(Map<String, Value>, &[String]) -> Result<T, FieldErrors>,
    ) -> Result<T, FieldErrors> {
        self.refuse_all_but(fields)?;
        let changes = self.submitted.changes(fields, &self.as_typed(fields, current), self.notation());
        match changes.merged.read(fields, self.notation(), |values| check(values, &changes.names)) {
            Ok(patch) => FieldErrors::check(changes.conflicts).map(|()| patch),
            Err(FieldErrors(field_errors)) => Err(FieldErrors([field_errors, changes.conflicts].concat())),
        }
    }

    /// Returns the idempotency key. The same form with the same values has the same key, so a double click acts once.
    pub fn once(&self) -> Result<Creation, ErrorPage> {
        self.submitted_once().ok_or_else(foreign_form)?;
        // The values include the CSRF token, and a random id that the form got when it was shown.
        let key = Fingerprint::of(&(&self.path, self.submitted.to_string()));
        Ok(Creation { key, fingerprint: key })
    }

    /// Redirects to the page of the created item. After an error, shows the page with the form again.
    pub async fn after_creating<T, F: Future<Output = Answer>>(
        self,
        created: ops::Result<Created<T>>,
        path: impl FnOnce(&T) -> String,
        show: impl FnOnce(PageContext) -> F,
    ) -> Answer {
        let path = created.as_ref().map(|created| path(&created.thing)).unwrap_or_default();
        self.conclude(created, (&path, Done::Created), show).await
    }

    /// Redirects to `path` if the action succeeded. After an error, shows the page with the form again.
    pub async fn conclude<T, F: Future<Output = Answer>>(
        self,
        outcome: ops::Result<T>,
        (path, done): (&str, Done),
        show: impl FnOnce(PageContext) -> F,
    ) -> Answer {
        match outcome.map(drop) {
            Ok(()) => Ok(done.at(path)),
            Err(error) => self.show_again(error, show).await,
        }
    }

    /// Shows the form's page again with the error. If that page is unavailable too, the typed values are kept on a page
    /// that needs no database.
    pub async fn show_again<F: Future<Output = Answer>>(
        self,
        error: ops::Error,
        show: impl FnOnce(PageContext) -> F,
    ) -> Answer {
        let problem = Problem::from(error).logged();
        let address = format!("{}?{}", self.path, self.query);
        let (action, reason) = (address.trim_end_matches('?'), &*problem.0.detail);
        let unsent = render(problem.status(), &Unsent { reason, action, csrf: self.session, typed: &self.submitted });
        match show(PageContext { problem: Some(problem), ..self.0 }).await {
            Err(page) if page.problem.0.code == ErrorCode::Unavailable => Ok(unsent),
            shown => shown,
        }
    }

    /// Redirects to `list`. "Not found" counts as a success, because a double click's second request gets that error.
    pub fn after_deleting(&self, deleted: ops::Result<()>, list: &str) -> Answer {
        match deleted {
            Ok(()) | Err(ops::Error::NotFound(_)) => Ok(Done::Deleted.at(list)),
            Err(error) => Err(error.into()),
        }
    }

    /// Whether the operator has asked for more rows, and not for the form's action.
    pub fn wants_more_rows(&self) -> bool {
        self.submitted.has(Table::MORE)
    }

    /// Returns the context with the submitted values, to show the form again.
    pub fn unsaved(self) -> PageContext {
        self.0
    }

    /// Returns the context without the submitted values, for an action that answers with a page instead of a redirect.
    pub fn done(self) -> PageContext {
        PageContext { submitted: Typed::default(), ..self.0 }
    }
}
