use firstcome_core::{
    domain::CampaignId,
    input::{CampaignPatch, NewCampaign},
};
use firstcome_shared::ops::campaigns::{self, CampaignSearch};

use super::prelude::*;
use crate::views::CampaignView;

pub fn routes() -> Routes {
    routes!("campaigns": create_campaign, list_campaigns, get_campaign, patch_campaign, delete_campaign,
        generate_pool)
}

/// Create a campaign
#[utoipa::path(post, path = "/v1/campaigns", responses((status = 201, body = CampaignView)))]
async fn create_campaign(call: ForCatalogue, Creating(once, new): Creating<NewCampaign>) -> Result<Response> {
    let campaign = campaigns::create(&call.service, &call.actor, once.by(&call.actor), new).await?;
    Ok(created(StatusCode::CREATED, campaign.map(|it| CampaignView::new(&call, it))))
}

/// List campaigns, newest first
#[utoipa::path(get, path = "/v1/campaigns", responses((status = 200, body = List<CampaignView>)))]
async fn list_campaigns(call: Staff, query: Listing<CampaignSearch>) -> Reply<List<CampaignView>> {
    Ok(Json(
        campaigns::list(&call.service, &call.actor, &query.search, &query.paging)
            .await?
            .map(|it| CampaignView::new(&call, it)),
    ))
}

/// Read a campaign
#[utoipa::path(get, path = "/v1/campaigns/{id}", responses((status = 200, body = CampaignView)))]
async fn get_campaign(call: Caller, Id(id): Id<CampaignId>) -> Reply<CampaignView> {
    Ok(Json(CampaignView::new(&call, campaigns::get(&call.service, &call.actor, id).await?)))
}

/// Change a campaign
#[utoipa::path(patch, path = "/v1/campaigns/{id}", responses((status = 200, body = CampaignView)))]
async fn patch_campaign(
    call: ForCatalogue,
    Id(id): Id<CampaignId>,
    Body(patch): Body<CampaignPatch>,
) -> Reply<CampaignView> {
    Ok(Json(CampaignView::new(&call, campaigns::update(&call.service, &call.actor, id, patch).await?)))
}

/// Generate a campaign's codes, up to its quota
///
/// A worker generates the codes, and the campaign's `pool` shows the progress. A repeated call adds no extra codes.
#[utoipa::path(post, path = "/v1/campaigns/{id}/pool", responses((status = 202, body = CampaignView)))]
async fn generate_pool(
    call: ForCatalogue,
    Id(id): Id<CampaignId>,
    _: NoBody,
) -> Result<(StatusCode, Json<CampaignView>)> {
    let figures = campaigns::generate_pool(&call.service, &call.actor, id).await?;
    Ok((StatusCode::ACCEPTED, Json(CampaignView::new(&call, figures))))
}

/// Delete a campaign that has no claims or invitations
///
/// A campaign that has claims or invitations can be archived instead.
#[utoipa::path(delete, path = "/v1/campaigns/{id}", responses((status = 204)))]
async fn delete_campaign(call: ForCatalogue, Id(id): Id<CampaignId>, _: NoBody) -> Result<StatusCode> {
    campaigns::delete(&call.service, &call.actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
