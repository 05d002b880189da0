//! Where every unit went, and what did not add up.

pub mod discrepancies;
pub mod report;

use utoipa_axum::{router::OpenApiRouter, routes};

use crate::app::App;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(report::stock_report))
        .routes(routes!(discrepancies::list_discrepancies))
        .routes(routes!(discrepancies::resolve_discrepancy))
}
