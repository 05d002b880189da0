//! Sale pages, matching people, shipping and the beacon.

pub mod beacon;
mod console;
mod people;
mod shipping;
mod signing_in;
mod taking_part;

use firstcome_tests::{Fan, MailServer, Setup, Shop, address, until};
use serde_json::{Value, json};

pub struct Sale {
    pub shop: Shop,
    pub mail: MailServer,
}

impl Sale {
    pub async fn open(mut setup: Setup) -> Self {
        let mail = MailServer::start().await;
        setup.settings.extend([("SMTP_URL", mail.url.clone()), ("MAIL_FROM", "shop@shop.example".into())]);
        setup.settings.push(("PUBLIC_URL", "http://shop.example".into()));
        let sale = Self { shop: Shop::with(setup).await, mail };
        // An API learns from its heartbeat that the workers send mail.
        for api in &sale.shop.apis {
            let (fan, fields) = (Fan::new(&api.client), json!({ "email": "probe@home.example" }));
            until("the API knows that mail is on", async || fan.post("/sign-in", &fields).await.status == 200).await;
        }
        sale
    }

    fn stranger(&self) -> Fan {
        Fan::new(&self.shop.apis[0].client)
    }

    async fn fan(&self, email: &str) -> Fan {
        Fan::signed_in(&self.shop.apis[0].client, &self.mail, email).await
    }
}

/// Returns the path of a drop's public page, from its path in the API.
pub fn page_of(drop: &str) -> String {
    drop.replace("/v1/", "/")
}

fn entry_form(line1: &str) -> Value {
    let mut fields = address(line1);
    (fields["act"], fields["sku"], fields["form"]) = ("enter".into(), "S".into(), "f".repeat(32).into());
    fields
}
