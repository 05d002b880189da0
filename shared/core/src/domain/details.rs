//! What a record asks for, with the prices and terms from the time of its acceptance. Only a correction of an
//! order and an erasure change these details.

use std::{collections::BTreeMap, slice};

use serde::{Deserialize, Serialize};

use super::{
    Author, CampaignId, Caps, Code, DropId, InvitationId, ProductDrop, RecordId, Shipping, Sku, StockId, Trace,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Details {
    Order(OrderDetails),
    Hold(HoldDetails),
    Claim(ClaimDetails),
    Entry(EntryDetails),
    /// The stored details are invalid. The rules reject such a record.
    Damaged,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrderDetails {
    /// One order line for each product.
    pub lines: Vec<OrderLine>,
    pub holds: Vec<RecordId>,
    pub coupon: Option<Code>,
    pub discount: i64,
    pub currency: String,
    pub metadata: BTreeMap<String, String>,
    pub shipping: Option<Box<Shipping>>,
    /// Set if staff placed the order for the customer.
    pub by_staff: Option<StaffNote>,
    /// If the order is an exchange, the order whose units it replaces.
    pub exchange_of: Option<RecordId>,
}

/// Who placed an order for a customer, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StaffNote {
    pub author: Author,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HoldDetails {
    /// The held units. Their price is the most that a unit will cost at checkout.
    pub line: OrderLine,
    pub currency: String,
    /// If the hold is an offer, the entry that received the offer.
    pub entry: Option<RecordId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClaimDetails {
    pub line: OrderLine,
    pub campaign: CampaignId,
    pub invitation: Option<InvitationId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryDetails {
    /// Names the drop's own stock, and has the quantity that the entry asks for.
    pub line: OrderLine,
    pub drop: DropId,
    /// The products that the entry asks for, in order of preference.
    pub choices: Vec<ChosenProduct>,
    /// The draw's commitment at the time of entry, in hexadecimal. It lets the customer detect a replaced secret.
    pub commitment: String,
    pub shipping: Option<Box<Shipping>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChosenProduct {
    pub sku: Sku,
    pub name: String,
    pub stock: StockId,
}

impl Details {
    pub fn lines(&self) -> &[OrderLine] {
        match self {
            Self::Order(order) => &order.lines,
            Self::Hold(HoldDetails { line, .. })
            | Self::Claim(ClaimDetails { line, .. })
            | Self::Entry(EntryDetails { line, .. }) => slice::from_ref(line),
            Self::Damaged => &[],
        }
    }

    pub fn as_order(&self) -> Option<&OrderDetails> {
        if let Self::Order(order) = self { Some(order) } else { None }
    }

    pub fn as_hold(&self) -> Option<&HoldDetails> {
        if let Self::Hold(hold) = self { Some(hold) } else { None }
    }

    pub fn as_claim(&self) -> Option<&ClaimDetails> {
        if let Self::Claim(claim) = self { Some(claim) } else { None }
    }

    pub fn as_entry(&self) -> Option<&EntryDetails> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }

    /// Returns the entry that received this hold as an offer, if the hold is an offer.
    pub fn offered_to(&self) -> Option<RecordId> {
        self.as_hold()?.entry
    }

    pub fn shipping(&self) -> Option<&Shipping> {
        match self {
            Self::Order(OrderDetails { shipping, .. }) | Self::Entry(EntryDetails { shipping, .. }) => {
                shipping.as_deref()
            }
            _ => None,
        }
    }

    pub fn by_staff(&self) -> Option<&StaffNote> {
        self.as_order()?.by_staff.as_ref()
    }

    pub fn exchange_of(&self) -> Option<RecordId> {
        self.as_order()?.exchange_of
    }

    /// Returns the holds that an order checks out.
    pub fn holds(&self) -> &[RecordId] {
        self.as_order().map_or(&[], |order| &order.holds)
    }

    /// Returns the coupon that an order redeems.
    pub fn coupon(&self) -> Option<Code> {
        self.as_order()?.coupon
    }

    pub fn campaign(&self) -> Option<CampaignId> {
        Some(self.as_claim()?.campaign)
    }

    pub fn invitation(&self) -> Option<InvitationId> {
        self.as_claim()?.invitation
    }

    /// What the customer owes.
    pub fn total(&self) -> i64 {
        self.as_order().map_or(0, OrderDetails::total)
    }

    /// Whether it is an order that costs nothing.
    pub fn is_free(&self) -> bool {
        self.as_order().is_some_and(|order| order.total() == 0)
    }

    /// Returns how long a successful request lasts before it expires, which is the shortest time among its order lines.
    /// A free order waits for no payment, so it never expires.
    pub fn lasts_seconds(&self) -> Option<i64> {
        self.lines().iter().filter_map(|line| line.seconds).min().filter(|_| !self.is_free())
    }
}

impl OrderDetails {
    pub fn total(&self) -> i64 {
        self.lines.iter().map(OrderLine::amount).fold(0, i64::saturating_add).saturating_sub(self.discount)
    }
}

/// All of a record's units of one stock.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OrderLine {
    pub stock: StockId,
    pub sku: Option<Sku>,
    /// The product's name when the request was accepted.
    pub name: Option<String>,
    pub quantity: i64,
    /// How many of `quantity` come from the customer's holds.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub held: i64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub price: i64,
    /// This order line's share of the order's discount.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub discount: i64,
    /// The held units that cost less than `price`, because they were held before the price rose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cheaper: Vec<Portion>,
    pub limit: Option<i64>,
    /// The product's time to pay. In a hold, this is the product's hold time instead.
    pub seconds: Option<i64>,
    /// The stock of the drop that sold the units.
    pub drop: Option<StockId>,
    /// The id of that drop. An entry has it in [`EntryDetails`] instead.
    pub drop_id: Option<DropId>,
    #[serde(default, skip_serializing_if = "Caps::is_both")]
    pub caps: Caps,
    /// Whether the request was accepted before the start of the product's drop.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub early: bool,
    /// What identifies the customer as a person in the drop. Only the record's first order line of that drop has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
}

/// The units of an order line that have the same price.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    pub quantity: i64,
    pub price: i64,
}

impl Portion {
    pub fn amount(self) -> i64 {
        self.price.saturating_mul(self.quantity)
    }
}

impl OrderLine {
    /// Returns an order line that has no price and no terms.
    pub fn of(stock: StockId, quantity: i64) -> Self {
        Self { stock, quantity, ..Self::default() }
    }

    /// Makes the order line part of this drop, at the drop's price.
    pub fn in_drop(self, drop: &ProductDrop) -> Self {
        let price = drop.item(self.stock).price.unwrap_or(self.price);
        Self { price, drop: Some(drop.stock), drop_id: Some(drop.id), ..self }
    }

    /// Returns the number of units that do not come from holds. Only these units must still be won, because held units
    /// have already passed the checks of the window, the limit and the gate.
    pub fn wanted(&self) -> i64 {
        self.quantity - self.held
    }

    pub fn portions(&self) -> impl Iterator<Item = Portion> {
        let quantity = self.cheaper.iter().fold(self.quantity, |left, portion| left.saturating_sub(portion.quantity));
        self.cheaper.iter().copied().chain((quantity > 0).then_some(Portion { quantity, price: self.price }))
    }

    pub fn amount(&self) -> i64 {
        self.portions().map(Portion::amount).fold(0, i64::saturating_add)
    }
}

pub(super) fn is_zero(number: &i64) -> bool {
    *number == 0
}
