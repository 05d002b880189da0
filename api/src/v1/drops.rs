use axum::extract::State;
use firstcome_core::{
    domain::DropId,
    input::{DrawValue, DropPatch, NewDrop},
};
use firstcome_shared::ops::{
    drops::{
        self, draws,
        results::{self, DropResults},
    },
    paging::CatalogueSearch,
};

use super::prelude::*;
use crate::{
    export,
    views::{DrawView, DropView},
};

pub fn routes() -> Routes {
    routes!("drops": create_drop, list_drops, get_drop, get_drop_results, patch_drop, delete_drop, get_draw, give_draw_its_value,
        list_draw_entries)
}

/// Create a drop
///
/// A drop is a set of products that are sold together, with one sale window, one per-customer limit and one line. It
/// may have its own prices and caps. A product can be in several drops, if their selling periods do not overlap.
#[utoipa::path(post, path = "/v1/drops", responses((status = 201, body = DropView)))]
async fn create_drop(call: ForCatalogue, Creating(once, new): Creating<NewDrop>) -> Result<Response> {
    let found = drops::create(&call.service, &call.actor, once.by(&call.actor), new).await?;
    Ok(created(StatusCode::CREATED, found.map(|found| DropView::new(&call, &call.actor, &found))))
}

/// List drops, newest first
#[utoipa::path(get, path = "/v1/drops", responses((status = 200, body = List<DropView>)))]
async fn list_drops(call: Staff, query: Listing<CatalogueSearch>) -> Reply<List<DropView>> {
    let drops = drops::list(&call.service, &call.actor, &query.search, &query.paging).await?;
    Ok(Json(drops.map(|found| DropView::new(&call, &call.actor, &found))))
}

/// Read a drop
#[utoipa::path(get, path = "/v1/drops/{id}", responses((status = 200, body = DropView)))]
async fn get_drop(call: Caller, Id(id): Id<DropId>) -> Reply<DropView> {
    let found = match call.actor.is_staff() {
        true => drops::get(&call.service, id).await?,
        false => drops::get_visible(&call.service, id).await?,
    };
    Ok(Json(DropView::new(&call, &call.actor, &found)))
}

/// Read what a drop has sold, and the demand that it could not meet
#[utoipa::path(get, path = "/v1/drops/{id}/results", responses((status = 200, body = DropResults)))]
async fn get_drop_results(call: Staff, Id(id): Id<DropId>) -> Reply<DropResults> {
    Ok(Json(results::of(&call.service, &call.actor, id).await?))
}

/// Change, postpone, pause or archive a drop
///
/// Once a drop has entries or has begun to sell, some changes are restricted. `starts_at` can only move later,
/// `entries_open_at` cannot change, `limit_per_customer` can only rise, and SKUs can only be added. A cap can be lowered
/// to what is held and sold.
#[utoipa::path(patch, path = "/v1/drops/{id}", responses((status = 200, body = DropView)))]
async fn patch_drop(call: ForCatalogue, Id(id): Id<DropId>, Body(patch): Body<DropPatch>) -> Reply<DropView> {
    Ok(Json(DropView::new(&call, &call.actor, &*drops::update(&call.service, &call.actor, id, patch).await?)))
}

/// Read a drop's draw
#[utoipa::path(get, path = "/v1/drops/{id}/draw", security(()), responses((status = 200, body = DrawView)))]
async fn get_draw(State(app): State<App>, Id(id): Id<DropId>) -> Reply<DrawView> {
    Ok(Json(DrawView::new(&app, &drops::get_visible(&app.service, id).await?.drop)))
}

/// Give a closed draw the value that its `public_source` has published
///
/// A worker then makes the draw. The response waits up to three seconds for the worker.
#[utoipa::path(post, path = "/v1/drops/{id}/draw", responses((status = 200, body = DrawView)))]
async fn give_draw_its_value(call: Admin, Id(id): Id<DropId>, Body(value): Body<DrawValue>) -> Reply<DrawView> {
    draws::give_value(&call.service, &call.actor, id, &value).await?;
    get_draw(State(call.app.clone()), Id(id)).await
}

/// Read a closed draw's list
///
/// The list is plain text that contains the ids of the draw's entries, sorted, with one id per line.
#[utoipa::path(get, path = "/v1/drops/{id}/draw/entries", security(()),
    responses((status = 200, body = String, content_type = "text/plain"),
        (status = 409, description = "The draw is still open.",
            body = crate::http::problem::Document, content_type = "application/problem+json")))]
async fn list_draw_entries(State(app): State<App>, Id(id): Id<DropId>) -> Result<Response> {
    Ok(export::draw_list(app, id).await?)
}

/// Delete a drop that has no entries, orders or holds
///
/// A drop that has entries, orders or holds can be archived instead.
#[utoipa::path(delete, path = "/v1/drops/{id}", responses((status = 204)))]
async fn delete_drop(call: ForCatalogue, Id(id): Id<DropId>, _: NoBody) -> Result<StatusCode> {
    drops::delete(&call.service, &call.actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
