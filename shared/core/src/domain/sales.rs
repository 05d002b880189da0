//! The sales totals that payments and refunds add up to.

use std::ops::AddAssign;

use serde::Serialize;
use utoipa::ToSchema;

use super::{OrderLine, Record, Refund};

/// Sales totals. Amounts are in minor units, and can exceed an order's maximum because they add up many orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Sales {
    pub units_paid: i64,
    pub units_refunded: i64,
    /// The price of the paid units before discounts.
    #[schema(value_type = i64)]
    pub gross: i128,
    #[schema(value_type = i64)]
    pub discount: i128,
    #[schema(value_type = i64)]
    pub refunded: i128,
}

impl Sales {
    pub fn net(&self) -> i128 {
        self.gross - self.discount - self.refunded
    }

    /// Returns what an order's payment adds to the sums, for each of its items.
    pub fn of_payment(order: &Record) -> Vec<(&OrderLine, Self)> {
        let items = order.items_as_bought().into_iter();
        items.map(|item| (item.line, Self::paid(item.quantity, item.gross(), item.discount))).collect()
    }

    /// Takes a free order's payment back. This does not count as a refund, because the coupon can be used again.
    pub fn of_cancellation(order: &Record) -> Vec<(&OrderLine, Self)> {
        let items = order.items_as_bought().into_iter();
        items.map(|item| (item.line, Self::paid(-item.quantity, -item.gross(), -item.discount))).collect()
    }

    /// An exchange is not a refund. It takes back the payment for its units, and the new order's payment adds it again.
    pub fn of_refund<'a>(order: &'a Record, refund: &Refund) -> Vec<(&'a OrderLine, Self)> {
        let items = order.items_as_bought();
        let parts = refund.parts.iter().map(|part| (part, items[part.item]));
        let sales = parts.map(|(part, item)| match (refund.moved_to, item.price * part.quantity) {
            (Some(_), gross) => (item.line, Self::paid(-part.quantity, -gross, part.amount - gross)),
            (None, _) => {
                (item.line, Self { units_refunded: part.quantity, refunded: part.amount.into(), ..Self::default() })
            }
        });
        sales.collect()
    }

    fn paid(units_paid: i64, gross: i64, discount: i64) -> Self {
        Self { units_paid, gross: gross.into(), discount: discount.into(), ..Self::default() }
    }
}

impl AddAssign for Sales {
    fn add_assign(&mut self, more: Self) {
        self.units_paid += more.units_paid;
        self.units_refunded += more.units_refunded;
        self.gross += more.gross;
        self.discount += more.discount;
        self.refunded += more.refunded;
    }
}
