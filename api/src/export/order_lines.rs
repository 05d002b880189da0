//! The console's export of orders. It has one row for each order line, and writes amounts as decimal numbers.

use firstcome_core::domain::{Currency, LineView, Record, RefundPart, Situation};

use super::{
    Style,
    csv::{Cell, decimal, number, optional, text},
};

/// These columns follow the columns that every record has.
pub const COLUMNS: [&str; 21] = [
    "sku",
    "name",
    "quantity",
    "unit_price",
    "amount",
    "order_discount",
    "order_total",
    "currency",
    "coupon_code",
    "payment_reference",
    "paid_at",
    "refunded_at",
    "restocked",
    "line_discount",
    "refunded_quantity",
    "restocked_quantity",
    "refunded_amount",
    "exchanged_quantity",
    "exchanged_amount",
    "exchange_of",
    "drop_id",
];

/// Returns one row for each order line. Only the first row has the order's discount and total, so that those columns
/// can be summed.
pub fn rows(order: Record, style: Style) -> Vec<Vec<Cell>> {
    let situation = Situation::of(order, Default::default());
    let Record { details, state, .. } = &situation.record;
    let Some(details) = details.as_order() else {
        return vec![vec![text(""); COLUMNS.len()]];
    };
    let currency = details.currency.parse::<Currency>().ok();
    let money =
        |amount: Option<i64>| currency.zip(amount).map_or(text(""), |(currency, amount)| decimal(amount, currency));
    let (refunded_at, items) = (situation.record.refunded_at(), situation.record.items());
    let rows = LineView::all(&situation.record).into_iter().enumerate().map(|(index, line)| {
        let mut row = vec![style.label(&line.sku), style.label(&line.name), number(line.quantity)];
        row.extend([line.unit_price, line.amount()].map(|amount| money(Some(amount))));
        row.extend([details.discount, details.total()].map(|amount| money((index == 0).then_some(amount))));
        row.extend([
            text(&details.currency),
            optional(details.coupon),
            style.label_if(state.payment_reference.as_ref()),
        ]);
        row.extend([style.time(state.paid_since()), style.time(refunded_at)]);
        let RefundPart { quantity, restocked, amount, .. } = items[index].refunded;
        let exchanged = items[index].exchanged;
        row.push(optional((quantity > 0).then_some(if restocked == quantity {
            "yes"
        } else if restocked > 0 {
            "partly"
        } else {
            "no"
        })));
        row.extend([
            money(Some(line.discount)),
            number(quantity),
            number(restocked),
            money(Some(amount - exchanged.amount)),
        ]);
        row.extend([number(exchanged.quantity), money(Some(exchanged.amount))]);
        row.extend([optional(details.exchange_of), optional(line.drop_id)]);
        row
    });
    rows.collect()
}
