use axum::{Json, extract::State, http::StatusCode};
use firstcome_core::{
    domain::KeyId,
    input::{NewKey, NoFields},
};
use firstcome_shared::ops::{
    keys,
    paging::{List, Paging},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    http::{Admin, App, Body, Id, Query, Result},
    views::KeyView,
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(create_key, list_keys)).routes(routes!(delete_key))
}

/// Make a key
///
/// The answer shows it, once.
#[utoipa::path(post, path = "/v1/keys", tag = "keys", security(("admin" = ["admin"])),
    request_body = NewKey, responses((status = 201, body = KeyView)))]
async fn create_key(
    Admin(actor): Admin,
    State(app): State<App>,
    Body(new): Body<NewKey>,
) -> Result<(StatusCode, Json<KeyView>)> {
    let (key, text) = keys::create(&app.service, &actor, rand::random(), new).await?;
    Ok((StatusCode::CREATED, Json(KeyView { key: Some(text), ..key.into() })))
}

/// List keys, newest first
#[utoipa::path(get, path = "/v1/keys", tag = "keys", security(("admin" = ["admin"])),
    params(Paging), responses((status = 200, body = List<KeyView>)))]
async fn list_keys(
    Admin(actor): Admin,
    State(app): State<App>,
    Query(paging): Query<Paging>,
) -> Result<Json<List<KeyView>>> {
    Ok(Json(keys::list(&app.service, &actor, &paging).await?.map(KeyView::from)))
}

/// Delete a key
///
/// It and its console sessions stop working on every replica within 5 seconds.
#[utoipa::path(delete, path = "/v1/keys/{id}", tag = "keys", security(("admin" = ["admin"])),
    params(("id" = KeyId, Path)), responses((status = 204)))]
async fn delete_key(
    Admin(actor): Admin,
    State(app): State<App>,
    Id(id): Id<KeyId>,
    _: Body<NoFields>,
) -> Result<StatusCode> {
    keys::delete(&app.service, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
