use super::{CampaignId, CodeFormat, Discount, Refusal, SalePage, Stock, Timestamp};

words! {
    pub enum PoolStatus {
        None,
        Generating,
        Ready,
    }
}

#[derive(Clone, Debug)]
pub struct Campaign {
    pub id: CampaignId,
    pub name: String,
    pub quota: i64,
    pub invitation_required: bool,
    pub discount: Option<Discount>,
    /// The format of generated codes. Without a format, each generated code is a ULID.
    pub code_format: Option<CodeFormat>,
    /// Whether the codes were imported. Such a campaign generates no codes, and its quota is the number of its codes.
    pub is_imported: bool,
    pub pool: PoolStatus,
    /// Whether the pool has ever been ready.
    pub opened: bool,
    /// An archived campaign is paused, and lists leave it out.
    pub archived: bool,
    pub page: Option<SalePage>,
    pub stock: Stock,
}

impl Campaign {
    /// Returns the number of codes within the quota, both issued and unissued.
    pub fn generated(&self) -> i64 {
        self.stock.available + self.stock.sold
    }

    /// Returns how many available units must be removed because the quota or the `unissued` codes do not cover them.
    /// Also updates the pool's status, which is `generating` while there are fewer codes than the quota.
    pub fn fit_to_quota(&mut self, unissued: i64) -> i64 {
        let Stock { available, sold, .. } = self.stock;
        let on_offer = unissued.min(self.quota - sold).clamp(0, available);
        if self.is_imported {
            self.quota = on_offer + sold;
        }
        if self.pool != PoolStatus::None {
            let is_full = on_offer + sold >= self.quota;
            self.pool = if is_full { PoolStatus::Ready } else { PoolStatus::Generating };
            self.opened |= is_full;
        }
        available - on_offer
    }

    pub fn check_open(&self, at: Timestamp) -> Result<(), Refusal> {
        self.stock.terms.check_open(at)?;
        if self.discount.as_ref().is_some_and(|discount| !discount.is_valid(at)) {
            // The discount has expired, so a new coupon could never be used.
            return Err(Refusal::Ended);
        }
        Ok(())
    }
}
