//! `firstcome-worker audit`.

use std::process::ExitCode;

use firstcome_shared::{
    domain::{Difference, Owner, StockId},
    runtime::ensure_migrated,
    store::{Store, audit::Depth, schema, stocks},
};
use serde::Serialize;

const STOCKS_A_PAGE: usize = 1_000;

#[derive(Default, Serialize)]
struct Summary {
    ok: bool,
    stocks: usize,
    entries: i64,
    differences: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    #[serde(flatten)]
    owner: Owner,
    #[serde(flatten)]
    difference: Difference,
    amount: i64,
}

pub async fn run(store: &Store, json: bool) -> anyhow::Result<ExitCode> {
    ensure_migrated(schema::missing_migrations(store).await?)?;
    let summary = audit_all(store).await?;
    let Summary { ok, stocks, entries, differences } = &summary;
    if json {
        println!("{}", serde_json::to_string_pretty(&summary)?);
    } else if *ok {
        println!("The books agree: {stocks} products and campaigns, {entries} ledger entries.");
    } else {
        differences.iter().for_each(|finding| println!("{}, {}", finding.owner, finding.difference));
        println!("The books differ. Each difference is on record, to resolve in the console or at /v1/discrepancies.");
    }
    Ok(if *ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn audit_all(store: &Store) -> anyhow::Result<Summary> {
    let mut summary = Summary::default();
    let mut after = StockId(0);
    loop {
        let page = stocks::ids_after(&mut store.db().await?, after, STOCKS_A_PAGE).await?;
        let Some(&last) = page.last() else { break };
        for stock in page {
            let report = store.audit(stock, Depth::Full).await?;
            summary.stocks += 1;
            summary.entries += report.entries;
            for difference in report.differences {
                summary.differences.push(Finding {
                    owner: report.owner.clone(),
                    difference,
                    amount: difference.amount(),
                });
            }
        }
        after = last;
    }
    Ok(Summary { ok: summary.differences.is_empty(), ..summary })
}
