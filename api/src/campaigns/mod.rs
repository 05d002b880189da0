pub mod coupons;
pub mod edit;
pub mod invitations;

use axum::{Json, extract::State};
use firstcome_shared::{
    domain::{Campaign, CampaignId, Discount, InvitationRun, PoolStatus, Timestamp},
    store::{self, Db, campaigns},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{Admin, Caller, Id, List, Problem, Query, Result, fields::PageLimit, list::page},
};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(edit::create_campaign, list_campaigns))
        .routes(routes!(get_campaign, edit::patch_campaign))
        .routes(routes!(edit::generate_pool))
        .routes(routes!(invitations::invite, invitations::list_invitations))
        .routes(routes!(coupons::get_coupon))
        .routes(routes!(coupons::redeem_coupon))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Campaign)]
pub struct CampaignView {
    pub id: CampaignId,
    pub name: String,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    pub quota: i64,
    pub invitation_required: bool,
    pub active: bool,
    pub discount: Option<Discount>,
    /// Coupons that are out and not revoked.
    pub issued: i64,
    pub available: i64,
    pub pool: Pool,
    /// Claims refused as `already_claimed`. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_blocked: Option<i64>,
    /// The progress of inviting all customers, once that has been asked for. Not shown to customers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitations: Option<InvitationRun>,
    pub created_at: Timestamp,
    pub version: i64,
}

#[derive(Serialize, ToSchema)]
pub struct Pool {
    pub status: PoolStatus,
    /// Codes within the quota, issued or not.
    pub generated: i64,
}

impl From<Campaign> for CampaignView {
    fn from(campaign: Campaign) -> Self {
        let pool = Pool { status: campaign.pool, generated: campaign.generated() };
        let Campaign { id, name, quota, invitation_required, discount, stock, .. } = campaign;
        Self {
            id,
            name,
            starts_at: stock.terms.starts_at,
            ends_at: stock.terms.ends_at,
            quota,
            invitation_required,
            active: stock.terms.active,
            discount,
            issued: stock.sold,
            available: stock.available,
            pool,
            duplicates_blocked: None,
            invitations: None,
            created_at: id.time(),
            version: stock.version,
        }
    }
}

async fn admin_views(db: &mut Db, campaigns: Vec<Campaign>) -> store::Result<Vec<CampaignView>> {
    let stocks: Vec<_> = campaigns.iter().map(|campaign| campaign.stock.id).collect();
    let duplicates = campaigns::duplicates(db, &stocks).await?;
    let mut runs = store::invitations::runs(db, &stocks).await?;
    let view = |campaign: Campaign| CampaignView {
        duplicates_blocked: Some(duplicates.get(&campaign.stock.id).copied().unwrap_or(0)),
        invitations: runs.remove(&campaign.stock.id),
        ..campaign.into()
    };
    Ok(campaigns.into_iter().map(view).collect())
}

fn not_found() -> Problem {
    Problem::not_found("campaign")
}

/// Read a campaign
#[utoipa::path(get, path = "/v1/campaigns/{id}", tag = "campaigns", security(("customer" = []), ("admin" = [])),
    params(("id" = CampaignId, Path)), responses((status = 200, body = CampaignView)))]
pub async fn get_campaign(
    caller: Caller,
    State(app): State<App>,
    Id(id): Id<CampaignId>,
) -> Result<Json<CampaignView>> {
    let db = &mut app.service.reading.db().await?;
    let campaign = campaigns::by_id(db, id).await?;
    let view = match caller {
        Caller::Admin => admin_views(db, Vec::from_iter(campaign)).await?.pop(),
        Caller::Customer(_) => campaign.filter(|campaign| campaign.stock.terms.active).map(CampaignView::from),
    };
    view.map(Json).ok_or_else(not_found)
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CampaignSearch {
    /// Only campaigns whose pool has this status.
    #[param(inline)]
    pub pool: Option<PoolStatus>,
    #[param(inline)]
    pub limit: Option<PageLimit>,
    pub after: Option<String>,
}

/// List campaigns, newest first
#[utoipa::path(get, path = "/v1/campaigns", tag = "campaigns", security(("admin" = [])),
    params(CampaignSearch), responses((status = 200, body = List<CampaignView>)))]
pub async fn list_campaigns(
    _: Admin,
    State(app): State<App>,
    Query(search): Query<CampaignSearch>,
) -> Result<Json<List<CampaignView>>> {
    let page = page(search.limit, search.after.as_deref())?;
    let db = &mut app.service.reading.db().await?;
    let found = campaigns::list(db, search.pool, &page).await?;
    Ok(Json(List::of(admin_views(db, found).await?, &page, |campaign| campaign.id)))
}
