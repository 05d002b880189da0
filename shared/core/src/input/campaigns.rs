use std::collections::HashSet;

use serde::Deserialize;
use serde_with::rust::double_option;
use utoipa::ToSchema;

use super::{
    FieldError, FieldErrors, NewSalePage,
    fields::{DiscountAmount, GivenCustomerId, Name, Object, Quota, Reference, activity, count_error, window_error},
};
use crate::domain::{
    Campaign, CampaignId, CodeFormat, Discount, Percent, PoolStatus, Sku, Stock, StockId, Terms, Timestamp,
};

const MAX_DISCOUNT_SKUS: usize = 500;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "name": "Spring coupons", "quota": 100, "invitation_required": false,
    "starts_at": "2020-01-01T00:00:00Z", "ends_at": "2099-01-01T00:00:00Z", "discount": {"percent": 20}
})))]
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
    /// The pattern of the codes. Each `#` becomes a random letter or digit. Without a pattern, each code is a ULID.
    code_format: Option<CodeFormat>,
    /// Publishes the campaign at its `page_url`, where anyone can sign in and claim.
    #[schema(value_type = Option<NewSalePage>)]
    page: Option<Object<NewSalePage>>,
}

/// A field that is left out keeps its value.
#[serde_with::apply(Option<Option<_>> => #[serde(default, with = "double_option")])]
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"quota": 200})))]
pub struct CampaignPatch {
    pub name: Option<Name>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
    /// The quota cannot be lower than `issued`. Raising the quota adds codes to the pool.
    pub quota: Option<Quota>,
    pub invitation_required: Option<bool>,
    pub active: Option<bool>,
    /// `true` pauses the campaign and hides it from lists.
    pub archived: Option<bool>,
    /// Once a coupon has been issued, the discount can only be made more generous.
    #[schema(value_type = Option<NewDiscount>)]
    pub discount: Option<Option<Object<NewDiscount>>>,
    /// The format can be changed only while the campaign has no codes.
    pub code_format: Option<Option<CodeFormat>>,
    /// Replaces the page's settings as a whole. `null` takes the page down.
    #[schema(value_type = Option<NewSalePage>)]
    pub page: Option<Option<Object<NewSalePage>>>,
}

/// A discount must have either `percent` or `amount`, but not both.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDiscount {
    percent: Option<Percent>,
    amount: Option<DiscountAmount>,
    min_subtotal: Option<DiscountAmount>,
    max_amount: Option<DiscountAmount>,
    #[schema(min_items = 1, max_items = 500)]
    skus: Option<Vec<Sku>>,
    valid_until: Option<Timestamp>,
}

impl NewCampaign {
    /// The SKUs that must be looked up for [`Self::check`].
    pub fn skus(&self) -> &[Sku] {
        named_skus(self.discount.as_ref())
    }

    /// Validates and builds the campaign, whose stock has no id yet. `known` has the discount's SKUs that exist.
    pub fn check(self, id: CampaignId, known: &HashSet<Sku>) -> Result<Campaign, FieldErrors> {
        let terms = Terms {
            active: self.active.unwrap_or(true),
            starts_at: Some(self.starts_at),
            ends_at: Some(self.ends_at),
            limit: Some(1),
        };
        let campaign = Campaign {
            id,
            name: self.name.0,
            quota: self.quota.0,
            invitation_required: self.invitation_required,
            discount: self.discount.map(Discount::from),
            code_format: self.code_format,
            page: self.page.map(Into::into),
            is_imported: false,
            pool: PoolStatus::None,
            opened: false,
            archived: false,
            stock: Stock::empty(StockId(0), terms),
        };
        FieldErrors::check(field_errors(&campaign, None, known)).map(|()| campaign)
    }
}

impl CampaignPatch {
    /// The SKUs that must be looked up for [`Self::apply`].
    pub fn skus(&self) -> &[Sku] {
        named_skus(self.discount.as_ref().and_then(Option::as_ref))
    }

    /// Fails to compile unless it handles every field of the patch. `known` has the patch's SKUs that exist.
    #[deny(unused_variables)]
    pub fn apply(self, old: &Campaign, known: &HashSet<Sku>) -> Result<Campaign, FieldErrors> {
        let Self {
            name,
            starts_at,
            ends_at,
            quota,
            invitation_required,
            active,
            archived,
            discount,
            code_format,
            page,
        } = self;
        let mut campaign = old.clone();
        let terms = &mut campaign.stock.terms;
        (terms.active, campaign.archived) = activity((active, archived), (terms.active, old.archived))?;
        terms.starts_at = starts_at.or(terms.starts_at);
        terms.ends_at = ends_at.or(terms.ends_at);
        campaign.code_format = code_format.unwrap_or(campaign.code_format);
        campaign.page = page.map_or(campaign.page, |page| page.map(Into::into));
        campaign.name = name.map_or(campaign.name, |name| name.0);
        campaign.quota = quota.map_or(campaign.quota, |quota| quota.0);
        campaign.invitation_required = invitation_required.unwrap_or(campaign.invitation_required);
        campaign.discount = discount.map_or(campaign.discount, |given| given.map(Discount::from));
        FieldErrors::check(field_errors(&campaign, Some(old), known)).map(|()| campaign)
    }
}

/// The SKUs that the discount names. The list is empty if there are too many, which [`field_errors`] reports.
fn named_skus(discount: Option<&Object<NewDiscount>>) -> &[Sku] {
    let skus = discount.and_then(|Object(discount)| discount.skus.as_deref());
    skus.filter(|skus| skus.len() <= MAX_DISCOUNT_SKUS).unwrap_or_default()
}

impl From<Object<NewDiscount>> for Discount {
    fn from(Object(new): Object<NewDiscount>) -> Self {
        let [amount, min_subtotal, max_amount] =
            [new.amount, new.min_subtotal, new.max_amount].map(|given| given.map(|it| it.0));
        Self { percent: new.percent, amount, min_subtotal, max_amount, skus: new.skus, valid_until: new.valid_until }
    }
}

/// Checks the rules that involve several fields, on the campaign as it would be stored.
fn field_errors(campaign: &Campaign, old: Option<&Campaign>, known: &HashSet<Sku>) -> Vec<FieldError> {
    let Campaign { quota, discount, stock, .. } = campaign;
    let mut field_errors = Vec::from_iter(window_error(stock.terms.starts_at, stock.terms.ends_at));
    if *quota < stock.sold {
        field_errors
            .push(FieldError::new("quota", format!("must not be below the {} coupons already issued", stock.sold)));
    }
    field_errors.extend(pool_error(campaign, old));
    if campaign.page.as_ref().is_some_and(|page| !page.ask.is_empty()) {
        field_errors.push(FieldError::new("page.ask", "applies only to a drop, because a coupon is not shipped"));
    }
    let old_discount = old.and_then(|old| old.discount.as_ref());
    let keeps_promise = match (old_discount, discount) {
        (Some(old), new) => new.as_ref().is_some_and(|new| new.gives_at_least(old)),
        // Coupons without a discount had no conditions, so a discount that is added later must have no conditions.
        (None, new) => new.as_ref().is_none_or(|new| new.min_subtotal.is_none() && new.valid_until.is_none()),
    };
    if stock.taken > 0 && !keeps_promise {
        field_errors.push(FieldError::new("discount", "can only be made more generous once a coupon has been issued"));
    }
    let Some(discount) = discount else { return field_errors };
    if discount.percent.is_some() == discount.amount.is_some() {
        field_errors.push(FieldError::new("discount", "must have either a percent or an amount"));
    }

    // Values that are already stored are not validated again, so that they cannot block an unrelated change.
    let dates = |it: &Campaign| (it.stock.terms.starts_at, it.discount.as_ref().and_then(|it| it.valid_until));
    if let (Some(start), Some(valid_until)) = dates(campaign)
        && valid_until <= start
        && old.is_none_or(|old| dates(old) != dates(campaign))
    {
        field_errors.push(FieldError::new("discount.valid_until", "must be after the campaign's start"));
    }
    if let Some(skus) = &discount.skus {
        let stored = old_discount.and_then(|old| old.skus.as_deref()).unwrap_or_default();
        let unknown = || {
            let unknown = skus.iter().find(|sku| !known.contains(sku) && !stored.contains(sku))?;
            Some(FieldError::new("discount.skus", format!("names {unknown}, but no product has that SKU")))
        };
        field_errors.extend(count_error("discount.skus", skus.len(), MAX_DISCOUNT_SKUS).or_else(unknown));
    }
    field_errors
}

fn pool_error(
    Campaign { code_format, quota, is_imported, pool, .. }: &Campaign,
    old: Option<&Campaign>,
) -> Option<FieldError> {
    let (field, message) = match code_format.as_ref().map_or(0, |format| format.missing_placeholders(*quota)) {
        _ if *pool != PoolStatus::None && old.is_some_and(|old| old.code_format != *code_format) => {
            ("code_format", "cannot be changed once the campaign has codes".into())
        }
        _ if *is_imported && old.is_some_and(|old| old.quota != *quota) => {
            ("quota", "is the number of imported codes; import more to raise it".into())
        }
        0 => return None,
        _ if *is_imported => return None,
        _ if *pool != PoolStatus::None => {
            ("quota", "is too high for the code format, which must allow a million codes per coupon".into())
        }
        more => ("code_format", format!("needs {more} more #, to allow a million codes per coupon in the quota")),
    };
    Some(FieldError::new(field, message))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"reference": "till-7-receipt-1042"})))]
pub struct Redemption {
    /// The id of the checkout in the outside system. A retry with the same reference is idempotent.
    pub reference: Reference,
    /// If a customer is given, the coupon must be theirs.
    pub customer_id: Option<GivenCustomerId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"reference": "till-7-receipt-1042"})))]
pub struct CouponRelease {
    /// The reference with which the coupon was redeemed.
    pub reference: Reference,
}
