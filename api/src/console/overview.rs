//! The live overview. It shows what it can while MySQL is down, for that is when it is needed most.

use askama::Template;
use axum::{Router, routing::get};
use firstcome_core::domain::{Program, Replica};
use firstcome_shared::{
    ops::{
        self,
        campaigns::CampaignFigures,
        heartbeat::Vitals,
        overview::{self, Overview},
    },
    runtime::Server,
};

use super::{answer::Answer, context::PageContext};
use crate::{
    http::App,
    views::{CampaignView, ProductView},
};

pub fn routes() -> Router<App> {
    Router::new().route("/admin", get(show))
}

#[derive(Template)]
#[template(path = "console/overview.html")]
struct Page<'a> {
    page: &'a PageContext,
    servers: [(&'static str, bool); 3],
    figures: Option<Figures>,
}

struct Figures {
    available: i64,
    sold: i64,
    vitals: Vitals,
    replicas: Vec<Replica>,
    products: Vec<ProductView>,
    campaigns: Vec<CampaignView>,
}

impl Figures {
    async fn read(page: &PageContext) -> ops::Result<Self> {
        let Overview { available, sold, vitals, replicas, products, campaigns } =
            overview::read(page.service(), &page.actor).await?;
        let products = products.into_iter().map(|product| ProductView::new(&page.app, &page.actor, product)).collect();
        let campaigns = campaigns.into_iter().map(|campaign| CampaignFigures::from(campaign).into()).collect();
        Ok(Self { available, sold, vitals, replicas, products, campaigns })
    }

    fn running(&self, program: Program) -> usize {
        self.replicas.iter().filter(|replica| replica.program == program).count()
    }
}

async fn show(page: PageContext) -> Answer {
    let figures = if Server::Mysql.is_up() { Figures::read(&page).await.ok() } else { None };
    let servers = [("MySQL", Server::Mysql), ("RabbitMQ", Server::Rabbitmq), ("Redis", Server::Redis)];
    page.render(&Page { page: &page, servers: servers.map(|(name, server)| (name, server.is_up())), figures })
}
