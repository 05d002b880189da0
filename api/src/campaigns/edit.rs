//! A campaign's settings, and the start of its pool.

use axum::{Json, extract::State, http::StatusCode};
use firstcome_shared::{
    domain::{Campaign, CampaignId, Discount, PoolStatus, Sku, Stock, StockId, Terms, Timestamp},
    store::{self, campaigns, pool},
};
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{CampaignView, get_campaign, not_found};
use crate::{
    app::App,
    http::{
        Admin, Body, Caller, FieldError, Id, Input, Problem, Result,
        fields::{
            DiscountAmount, Name, Object, Percent, Quota, clearable, count_fault, raw_window_fault, window_fault,
        },
    },
};

const MAX_DISCOUNT_SKUS: usize = 500;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCampaign {
    name: Name,
    starts_at: Timestamp,
    ends_at: Timestamp,
    quota: Quota,
    invitation_required: bool,
    /// True by default.
    active: Option<bool>,
    #[schema(value_type = Option<NewDiscount>)]
    discount: Option<Object<NewDiscount>>,
}

/// A field that is left out keeps its value.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CampaignPatch {
    name: Option<Name>,
    starts_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    /// Never below `issued`. Raising it tops up the pool.
    quota: Option<Quota>,
    invitation_required: Option<bool>,
    active: Option<bool>,
    /// Fixed once a coupon is out.
    #[serde(default, deserialize_with = "clearable")]
    #[schema(value_type = Option<NewDiscount>)]
    discount: Option<Option<Object<NewDiscount>>>,
}

/// Either `percent` or `amount`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewDiscount {
    percent: Option<Percent>,
    amount: Option<DiscountAmount>,
    #[schema(min_items = 1, max_items = 500)]
    skus: Option<Vec<Sku>>,
    valid_until: Option<Timestamp>,
}

impl Input for NewCampaign {
    fn further_faults(fields: &Map<String, Value>) -> Option<FieldError> {
        raw_window_fault(fields)
    }
}

impl Input for CampaignPatch {
    fn further_faults(fields: &Map<String, Value>) -> Option<FieldError> {
        raw_window_fault(fields)
    }
}

fn discount(given: Option<Object<NewDiscount>>) -> Option<Discount> {
    let Object(NewDiscount { percent, amount, skus, valid_until }) = given?;
    Some(Discount { percent: percent.map(|it| it.0), amount: amount.map(|it| it.0), skus, valid_until })
}

/// What is wrong between the fields of a campaign as it would be stored.
fn faults(campaign: &Campaign) -> Vec<FieldError> {
    let Campaign { quota, discount, stock, .. } = campaign;
    let mut faults = Vec::from_iter(window_fault(stock.terms.starts_at, stock.terms.ends_at));
    if *quota < stock.sold {
        faults.push(FieldError::new("quota", format!("must not be below the {} coupons already issued", stock.sold)));
    }
    if let Some(discount) = discount {
        if discount.percent.is_some() == discount.amount.is_some() {
            faults.push(FieldError::new("discount", "must have either a percent or an amount"));
        }
        faults.extend(
            discount.skus.as_ref().and_then(|skus| count_fault("discount.skus", skus.len(), MAX_DISCOUNT_SKUS)),
        );
    }
    faults
}

/// Create a campaign
#[utoipa::path(post, path = "/v1/campaigns", tag = "campaigns", security(("admin" = [])),
    request_body = NewCampaign, responses((status = 201, body = CampaignView)))]
pub async fn create_campaign(
    _: Admin,
    State(app): State<App>,
    Body(new): Body<NewCampaign>,
) -> Result<(StatusCode, Json<CampaignView>)> {
    Ok((StatusCode::CREATED, add_campaign(&app, None, new).await?))
}

/// A repeat with the same `id` adds nothing, and gives the same campaign.
pub async fn add_campaign(app: &App, id: Option<CampaignId>, new: NewCampaign) -> Result<Json<CampaignView>> {
    let (starts_at, ends_at) = (Some(new.starts_at), Some(new.ends_at));
    let mut campaign = Campaign {
        id: CampaignId::first_at(Timestamp::default()),
        name: new.name.0,
        quota: new.quota.0,
        invitation_required: new.invitation_required,
        discount: discount(new.discount),
        pool: PoolStatus::None,
        opened: false,
        stock: Stock::empty(
            StockId(0),
            Terms { active: new.active.unwrap_or(true), starts_at, ends_at, limit: Some(1) },
        ),
    };
    Problem::check(faults(&campaign))?;
    match campaigns::insert(&app.service.store, id, &mut campaign).await {
        Ok(()) => Ok(Json(CampaignView { duplicates_blocked: Some(0), ..campaign.into() })),
        Err(store::Error::Duplicate) => get_campaign(Caller::Admin, State(app.clone()), Id(campaign.id)).await,
        Err(error) => Err(error.into()),
    }
}

/// Change a campaign
#[utoipa::path(patch, path = "/v1/campaigns/{id}", tag = "campaigns", security(("admin" = [])),
    params(("id" = CampaignId, Path)), request_body = CampaignPatch, responses((status = 200, body = CampaignView)))]
pub async fn patch_campaign(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CampaignId>,
    Body(patch): Body<CampaignPatch>,
) -> Result<Json<CampaignView>> {
    change(app, id, |campaign| {
        let terms = &mut campaign.stock.terms;
        terms.active = patch.active.unwrap_or(terms.active);
        terms.starts_at = patch.starts_at.or(terms.starts_at);
        terms.ends_at = patch.ends_at.or(terms.ends_at);
        campaign.name = patch.name.map_or(campaign.name.clone(), |name| name.0);
        campaign.quota = patch.quota.map_or(campaign.quota, |quota| quota.0);
        campaign.invitation_required = patch.invitation_required.unwrap_or(campaign.invitation_required);
        let mut fixed = None;
        match patch.discount.map(discount).filter(|discount| *discount != campaign.discount) {
            Some(_) if campaign.stock.taken > 0 => {
                fixed = Some(FieldError::new("discount", "is fixed once a coupon is out"))
            }
            Some(discount) => campaign.discount = discount,
            None => {}
        }
        Problem::check(faults(campaign).into_iter().chain(fixed))
    })
    .await
}

/// Generate a campaign's codes, up to its quota
///
/// A worker writes them; `pool` shows the progress. A repeat adds none.
#[utoipa::path(post, path = "/v1/campaigns/{id}/pool", tag = "campaigns", security(("admin" = [])),
    params(("id" = CampaignId, Path)), responses((status = 202, body = CampaignView)))]
pub async fn generate_pool(
    _: Admin,
    State(app): State<App>,
    Id(id): Id<CampaignId>,
) -> Result<(StatusCode, Json<CampaignView>)> {
    let start = |campaign: &mut Campaign| {
        campaign.pool = PoolStatus::Generating;
        Ok(())
    };
    Ok((StatusCode::ACCEPTED, change(app, id, start).await?))
}

async fn change(
    app: App,
    id: CampaignId,
    edit: impl FnOnce(&mut Campaign) -> Result<()>,
) -> Result<Json<CampaignView>> {
    let (mut locked, mut campaign) = campaigns::lock(&app.service.store, id).await?.ok_or_else(not_found)?;
    edit(&mut campaign)?;
    pool::fit_to_quota(&mut locked, &mut campaign).await?;
    app.service.gate.tell(&locked.commit().await?).await;
    get_campaign(Caller::Admin, State(app), Id(id)).await
}
