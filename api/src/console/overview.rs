//! The live overview. It shows what it can while MySQL is down, for that is when it is needed most.

use askama::Template;
use axum::{Json, Router, response::Response, routing::get};
use firstcome_shared::{
    domain::Program,
    store::{
        products,
        replicas::{self, Replica},
    },
    telemetry::{METRICS, Server},
};

use super::visit::Visit;
use crate::{
    app::App,
    campaigns::{CampaignSearch, CampaignView, list_campaigns},
    http::{Admin, Caller, Query, Result, fields::PageLimit},
    products::{ProductView, view},
};

const LATEST: usize = 4;

pub fn routes() -> Router<App> {
    Router::new().route("/admin", get(show))
}

#[derive(Template)]
#[template(path = "console/overview.html")]
struct Page<'a> {
    visit: &'a Visit,
    servers: [(&'static str, bool); 3],
    figures: Option<Figures>,
}

struct Figures {
    available: i64,
    sold: i64,
    backlog: i64,
    backlog_seconds: f64,
    open_discrepancies: i64,
    replicas: Vec<Replica>,
    products: Vec<ProductView>,
    campaigns: Vec<CampaignView>,
}

impl Figures {
    async fn read(visit: &Visit) -> Result<Self> {
        let search = CampaignSearch { limit: Some(PageLimit(LATEST as i64)), ..CampaignSearch::default() };
        let Json(campaigns) = list_campaigns(Admin, visit.state(), Query(search)).await?;
        let db = &mut visit.app.service.reading.db().await?;
        let (available, sold) = products::totals(db).await?;
        let products = products::latest(db, LATEST).await?;
        Ok(Self {
            available,
            sold,
            // The heartbeat has just counted these, so any number of open consoles adds no count of its own.
            backlog: METRICS.pending.get(),
            backlog_seconds: METRICS.oldest_pending.get(),
            open_discrepancies: METRICS.open_discrepancies.get(),
            replicas: replicas::live(db).await?,
            products: products.into_iter().map(|product| view(&visit.app, &Caller::Admin, product)).collect(),
            campaigns: campaigns.data,
        })
    }

    fn running(&self, program: Program) -> usize {
        self.replicas.iter().filter(|replica| replica.program == program).count()
    }
}

async fn show(visit: Visit) -> Result<Response> {
    let figures = if Server::Mysql.is_up() { Figures::read(&visit).await.ok() } else { None };
    let servers = [("MySQL", Server::Mysql), ("RabbitMQ", Server::Rabbitmq), ("Redis", Server::Redis)];
    visit.render(&Page { visit: &visit, servers: servers.map(|(name, server)| (name, server.is_up())), figures })
}
