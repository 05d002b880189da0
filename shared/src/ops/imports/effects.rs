//! Describes what a row would do: it names the product or customer, and each changed field with its old and new value.

use firstcome_core::{
    domain::{Customer, DropSettings, DropTerms, Effect, EffectText, ImportKind, Product, Sku},
    input::{
        sheet::column_names,
        typed::{Notation, times},
    },
};
use serde_json::{Value, json};

use super::chunk::Chunk;
use crate::ops::{catalogue::settings::settings, customers::changed_fields};

fn shown(Notation { zone, currency }: Notation, name: &str, value: &Value) -> String {
    match (value.as_i64(), value.as_str()) {
        (Some(price), _) if name == "price" => currency.format(price),
        (_, Some(text)) if name.ends_with("_at") || name == "visible_from" => {
            text.parse().map_or(text.into(), |time| times::write(time, zone))
        }
        _ => plain(value),
    }
}

/// Describes what a row does to its item, and to the settings of the whole drop.
pub fn of_item(chunk: &Chunk<'_>, old: Option<&DropSettings>, new: &DropSettings, sku: &Sku) -> Effect {
    let values = |settings: &DropSettings| {
        let mut values = json!(settings.terms);
        let item = settings.item(sku);
        (values["price"], values["units"]) = (json!(item.and_then(|it| it.price)), json!(item.and_then(|it| it.units)));
        values
    };
    let defaults = DropSettings {
        items: Vec::new(),
        terms: DropTerms::between(new.terms.starts_at, new.terms.starts_at),
        ..new.clone()
    };
    let (was, is, is_new) =
        (values(old.unwrap_or(&defaults)), values(new), old.is_none_or(|old| old.item(sku).is_none()));
    let changed = column_names(ImportKind::Drops).into_iter().filter(|name| was[name] != is[name]);
    let describe = |name| match [&was, &is].map(|values| shown(chunk.notation, name, &values[name])) {
        [_, is] if old.is_none() || was[name].is_null() => format!("{name} {is}"),
        [was, is] => format!("{name} {was} → {is}"),
    };
    let parts = Vec::from_iter(is_new.then(|| "new".to_owned()).into_iter().chain(changed.map(describe)));
    let start = times::write(new.terms.starts_at, chunk.notation.zone);
    let text = format!("{sku} in “{}” at {start}: {}", new.name, parts.join(", ")).into();
    match is_new {
        true => Effect::Creates(text),
        false if parts.is_empty() => Effect::Nothing,
        false => Effect::Changes(text),
    }
}

pub fn of_product(chunk: &Chunk<'_>, old: Option<&Product>, new: &Product, delta: i64) -> Effect {
    let (currency, shown) = (chunk.notation.currency, |name: &str, value: &Value| shown(chunk.notation, name, value));
    let Some(old) = old else {
        if !chunk.needs_texts() {
            return Effect::Creates(EffectText::default());
        }
        let mut text = format!("{}: new, “{}”, {delta} units at {}", new.sku, new.name, currency.format(new.price));
        for (name, value) in &settings(new).data {
            if !value.is_null() && !["sku", "name", "price"].contains(&name.as_str()) {
                text += &format!(", {name} {}", shown(name, value));
            }
        }
        return Effect::Creates(text.into());
    };
    let ([was, is], supply) = ([old, new].map(settings), old.stock.counts().total());
    let changed = was.data.iter().filter(|(name, was)| is.data[*name] != **was);
    let changed = changed.map(|(name, was)| format!("{name} {} → {}", shown(name, was), shown(name, &is.data[name])));
    match &Vec::from_iter(changed.chain((delta != 0).then(|| format!("stock {supply} → {}", supply + delta))))[..] {
        [] => Effect::Nothing,
        changes => Effect::Changes(format!("{}: {}", old.sku, changes.join(", ")).into()),
    }
}

pub fn of_customer(chunk: &Chunk<'_>, old: Option<&Customer>, new: &Customer) -> Effect {
    let text = |parts: Vec<String>| EffectText {
        text: format!("{}: {}", new.id, parts.join(", ")),
        customer: Some(new.id.clone()),
    };
    match old.map(|old| (old, changed_fields(old, new))) {
        Some((_, changed)) if changed.is_empty() => Effect::Nothing,
        Some(_) if !chunk.needs_texts() => Effect::Changes(EffectText::default()),
        None if !chunk.needs_texts() => Effect::Creates(EffectText::default()),
        Some((old, changed)) => {
            let (was, is) = (json!(old), json!(new));
            let parts = changed.into_iter().map(|name| format!("{name} {} → {}", plain(&was[name]), plain(&is[name])));
            Effect::Changes(text(parts.collect()))
        }
        None => {
            let is = json!(new);
            let given = column_names(ImportKind::Customers).into_iter().skip(1).filter(|name| !is[*name].is_null());
            let parts = given.map(|name| format!("{name} {}", plain(&is[name])));
            Effect::Creates(text(std::iter::once("new".to_owned()).chain(parts).collect()))
        }
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
