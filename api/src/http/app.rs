use std::{net::SocketAddr, ops::Deref, sync::Arc};

use firstcome_shared::{
    ops::{
        Service,
        sale::{Intake, Transitions, Watcher},
    },
    queue::Publisher,
    runtime::Links,
};

use super::{authenticator::Authenticator, body_budget::BodyBudget, sessions::Sessions, upload::Uploads};
use crate::settings::Settings;

/// What every handler can reach.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub service: Service,
    pub settings: Settings,
    pub authenticator: Authenticator,
    pub sessions: Sessions,
    pub links: Links,
    pub intake: Intake,
    pub transitions: Transitions,
    pub watcher: Watcher,
    pub bodies: BodyBudget,
    pub uploads: Uploads,
}

impl App {
    pub fn start(
        service: Service,
        settings: Settings,
        publisher: Publisher,
        address: SocketAddr,
    ) -> anyhow::Result<Self> {
        let public_url = match &settings.service.public_url {
            Some(url) => url.clone(),
            None => format!("http://{address}").parse()?,
        };
        Ok(Self(Arc::new(Parts {
            authenticator: Authenticator::start(&settings, &service)?,
            sessions: Sessions::new(&settings)?,
            links: Links::new(
                &public_url,
                settings.token_secret.expose(),
                settings.token_secret_previous.as_ref().map(|it| it.expose()),
            ),
            intake: Intake::start(&service, publisher, settings.currency, settings.max_pending),
            transitions: Transitions::start(&service),
            watcher: Watcher::start(&service),
            bodies: BodyBudget::default(),
            uploads: Uploads::default(),
            service,
            settings,
        })))
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
