use std::collections::HashMap;

use firstcome_core::{
    domain::{ChangeType, Effect, ImportKind, Product, Sku, Timestamp},
    input::{
        plan_product,
        sheet::Row,
        typed::{Notation, times},
    },
};
use serde_json::Value;

use super::run::{Chunk, Verdict};
use crate::{
    ops::{
        books::usage,
        journal,
        products::{add, adjusted, change, settings},
    },
    store::{Result, products},
};

pub async fn take(chunk: &mut Chunk<'_>, mut rows: Vec<Row>) -> Result<Vec<Verdict>> {
    let skus = Vec::from_iter(rows.iter_mut().map(|row| row.key::<Sku>(ImportKind::Products)));
    let mut stored = read(chunk, &skus).await?;
    if chunk.applies() {
        let limited = rows.iter().zip(&skus).filter(|(row, _)| row.fields.contains_key("limit_per_customer"));
        let uncounted = limited
            .filter_map(|(_, sku)| stored.get(sku.as_ref()?))
            .filter(|it| it.stock.usage_before < Timestamp::END);
        for stock in Vec::from_iter(uncounted.map(|product| product.stock.id)) {
            usage::count_all(chunk.service, stock).await?;
        }
        chunk.locked.lock_more(chunk.service, stored.values().map(|product| product.stock.id).collect()).await?;
        stored = read(chunk, &skus).await?;
        // One that was made just now is not locked. It then counts as new, and its key makes the chunk start again.
        stored.retain(|_, product| chunk.locked.books.stocks.contains_key(&product.stock.id));
    }
    let mut verdicts = Vec::new();
    for (mut row, sku) in rows.into_iter().zip(skus) {
        let old = sku.as_ref().and_then(|sku| stored.get(sku));
        let plan = sku.and_then(|sku| {
            chunk.must_not_repeat("sku", &row, &sku.normalised());
            plan_product(&mut row, &sku, old, chunk.import.options.allow_decrease)
        });
        verdicts.push(match row.verdict(plan) {
            Ok((new, delta)) => Ok(take_one(chunk, old, new, delta).await?),
            Err(errors) => Err(errors),
        });
    }
    Ok(verdicts)
}

async fn read(chunk: &mut Chunk<'_>, skus: &[Option<Sku>]) -> Result<HashMap<Sku, Product>> {
    let found = products::by_skus(&mut chunk.locked.tx, &Vec::from_iter(skus.iter().flatten())).await?;
    Ok(found.into_iter().map(|product| (product.sku.clone(), product)).collect())
}

async fn take_one(chunk: &mut Chunk<'_>, old: Option<&Product>, new: Product, delta: i64) -> Result<Effect> {
    let (effect, author) = (effect(old, &new, delta, chunk.notation), &chunk.import.author);
    match (old, &effect) {
        _ if !chunk.applies() => {}
        (_, Effect::Nothing) => {}
        (None, _) => _ = add(&mut chunk.locked, author, new, delta).await?,
        (Some(old), _) => {
            let (locked, note) = (&mut chunk.locked, Some(format!("Import {}", chunk.import.id)));
            change(locked, author, old, &new).await?;
            locked.books.adjust(old.stock.id, delta, note.clone()).expect("the plan was made under this lock");
            journal::note(&mut locked.tx, author.clone(), ChangeType::ProductAdjusted, adjusted(old, delta, note))
                .await?;
        }
    }
    Ok(effect)
}

fn effect(old: Option<&Product>, new: &Product, delta: i64, Notation { zone, currency }: Notation) -> Effect {
    let Some(old) = old else {
        return Effect::Creates(format!(
            "{}: new, “{}”, {delta} units at {}",
            new.sku,
            new.name,
            currency.format(new.price)
        ));
    };
    let shown = |name: &str, value: &Value| match (value.as_i64(), value.as_str()) {
        (Some(price), _) if name == "price" => currency.format(price),
        (_, Some(text)) => {
            text.parse().ok().filter(|_| name.ends_with("_at")).map_or(text.into(), |time| times::write(time, zone))
        }
        _ if value.is_null() => "none".into(),
        _ => value.to_string(),
    };
    let ([was, is], supply) = ([old, new].map(settings), old.stock.counts().total());
    let changed = was.data.iter().filter(|(name, was)| is.data[*name] != **was);
    let changed = changed.map(|(name, was)| format!("{name} {} → {}", shown(name, was), shown(name, &is.data[name])));
    match &Vec::from_iter(changed.chain((delta != 0).then(|| format!("stock {supply} → {}", supply + delta))))[..] {
        [] => Effect::Nothing,
        changes => Effect::Changes(format!("{}: {}", old.sku, changes.join(", "))),
    }
}
