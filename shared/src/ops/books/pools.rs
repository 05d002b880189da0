//! Keeps the number of a campaign's codes consistent with its quota.

use std::collections::HashSet;

use firstcome_core::domain::{Author, Campaign, ChangeType, Code, CodeFormat, PoolStatus, RunKind, StockId};
use serde_json::json;

use super::locked::LockedBooks;
use crate::{
    ops::journal::{self, EventPayload},
    runtime::ids,
    store::{Error, Result, Tx, campaigns, codes},
    work::runs::{self, Start},
};

/// The most codes in one transaction. Claims wait for the campaign's lock meanwhile, for some tens of milliseconds.
pub const CHUNK: i64 = 5_000;
/// The most rounds of generating random codes. A further round replaces codes that are taken, which is rare.
const MAX_DRAWS: usize = 10;

/// Generates codes for the units that revoked claims have freed, or lowers the quota if the codes were imported.
pub async fn refill(locked: &mut LockedBooks, stock: StockId) -> Result<()> {
    match campaigns::by_stock(&mut locked.tx, stock).await? {
        Some(campaign) if campaign.is_imported => save_fitted(locked, campaign).await,
        Some(campaign) => mint_missing(locked, &campaign).await,
        None => Ok(()),
    }
}

/// Adds up to [`CHUNK`] codes, so that each available unit has a code. Spare codes from a lowered quota are used first.
pub async fn mint_missing(LockedBooks { tx, books, .. }: &mut LockedBooks, campaign: &Campaign) -> Result<()> {
    let stock = &books.stocks[&campaign.stock.id];
    let first = codes::end(tx, stock).await?;
    let count = (stock.taken + stock.available - first).clamp(0, CHUNK) as usize;
    let new = match &campaign.code_format {
        None => (0..count).map(|_| ids::generate(books.now)).collect(),
        Some(format) => draw_free(tx, format, count).await?,
    };
    codes::insert(tx, stock.id, &Vec::from_iter((first..).zip(new))).await
}

async fn draw_free(tx: &mut Tx, format: &CodeFormat, count: usize) -> Result<Vec<Code>> {
    let mut free = HashSet::new();
    for _ in 0..MAX_DRAWS {
        let drawn = Vec::from_iter((free.len()..count).map(|_| format.fill(rand::random)));
        let taken = codes::stocks_of(tx, &drawn).await?;
        free.extend(drawn.into_iter().filter(|code| !taken.contains_key(code)));
        if free.len() == count {
            return Ok(free.into_iter().collect());
        }
    }
    Err(Error::Damaged("a code format whose codes are nearly all taken".into()))
}

/// Saves the campaign's settings, and lowers its available units to what its quota and its codes allow.
pub async fn save_fitted(locked: &mut LockedBooks, mut campaign: Campaign) -> Result<()> {
    let id = campaign.stock.id;
    locked.books.set_terms(id, campaign.stock.terms);
    campaign.stock = locked.books.stocks[&id].clone();
    let unissued = codes::end(&mut locked.tx, &campaign.stock).await? - campaign.stock.taken;
    let unfitted = campaign.clone();
    let surplus = campaign.fit_to_quota(unissued);
    // Fitting can change the quota of an imported pool, because that quota follows the number of codes.
    record_change(&mut locked.tx, Author::System, &unfitted, &campaign).await?;
    locked.books.adjust(id, -surplus, None).expect("the surplus is part of what is available");
    if campaign.pool == PoolStatus::Generating && !campaign.is_imported {
        runs::start(&mut locked.tx, RunKind::GeneratePool.of_stock(id), (), Start::Now).await?;
    }
    campaigns::update(&mut locked.tx, &campaign).await
}

/// Writes an event if any setting differs.
pub async fn record_change(tx: &mut Tx, author: Author, old: &Campaign, new: &Campaign) -> Result<()> {
    journal::record(tx, author, ChangeType::CampaignUpdated, settings(new).since(settings(old))).await
}

pub fn settings(campaign: &Campaign) -> EventPayload {
    let Campaign {
        id,
        name,
        quota,
        invitation_required,
        discount,
        code_format,
        archived,
        page,
        stock,
        is_imported: _,
        pool: _,
        opened: _,
    } = campaign;
    EventPayload::new(json!({
        "id": id, "name": name, "quota": quota, "invitation_required": invitation_required, "discount": discount,
        "starts_at": stock.terms.starts_at, "ends_at": stock.terms.ends_at, "active": stock.terms.active,
        "archived": archived, "code_format": code_format, "page": page,
    }))
}
