//! The webhooks, mails and queue messages that the old programs had not got through.

use firstcome_tests::{Behaviour, MailServer, Receiver, Shop, eventually, until};
use lapin::{Connection, options::QueueDeclareOptions};
use serde_json::{Value, json};

use super::fixture::{PUBLIC_URL, issued, text, webhook};

/// A receiver for each old webhook, by its name in the fixture.
pub struct Receivers([(&'static str, Receiver); 3]);

impl Receivers {
    /// Must come before any worker, as the ports in the dump are not this test's.
    pub async fn start(shop: &Shop) -> Self {
        let take_over = async |name| {
            // A receiver comes with a webhook of its own, which is turned off.
            let receiver = Receiver::subscribe(shop, Value::Null, Behaviour::Answer(200)).await;
            shop.admin().patch(&receiver.path(), json!({ "active": false })).await.expect(200);
            shop.admin().patch(&path(name), json!({ "url": receiver.webhook["url"] })).await.expect(200);
            (name, receiver)
        };
        Self([take_over("all").await, take_over("filtered").await, take_over("off").await])
    }

    pub async fn check_deliveries(&self, shop: &Shop) {
        let [all, filtered, off] = &self.0;
        await_undelivered(all).await;
        await_undelivered(filtered).await;
        let has_heard_of = |(_, receiver): &(&str, Receiver), record| {
            receiver.received().iter().any(|message| message.json()["data"]["id"] == issued(record))
        };
        until("a new outcome reaches an old webhook", async || has_heard_of(all, "records/pending-order")).await;
        assert!(!has_heard_of(filtered, "records/pending-order"), "a webhook has lost its filter");
        assert!(!has_heard_of(all, "records/coupon-order"), "what was delivered was sent again");

        assert!(off.1.received().is_empty(), "a webhook that is off was called");
        shop.admin().patch(&path(off.0), json!({ "active": true })).await.expect(200);
        assert_eq!(shop.admin().post(&format!("{}/retry", path(off.0)), json!({})).await.expect(200)["retried"], 1);
        await_undelivered(off).await;
    }
}

fn path(name: &str) -> String {
    format!("/v1/webhooks/{}", text(&webhook(name)["id"]))
}

/// Each must arrive with its old id and body, signed with the old secret.
async fn await_undelivered((name, receiver): &(&str, Receiver)) {
    let verifier = standardwebhooks::Webhook::new(text(&webhook(name)["secret"])).unwrap();
    for old in webhook(name)["undelivered"].as_array().unwrap() {
        let arrived = async || receiver.received().into_iter().find(|message| old["id"] == message.id());
        let message = eventually(&format!("{} has reached `{name}`", old["id"]), arrived).await;
        assert_eq!(message.body, text(&old["body"]));
        verifier.verify(message.body.as_bytes(), &message.headers).unwrap();
    }
}

pub async fn check_mails(server: &MailServer) {
    let invitation = format!("{PUBLIC_URL}/invitations/{}", issued("invitations/unmailed"));
    for (address, fact) in [
        ("dee@example.test", issued("records/unmailed-order")),
        ("dee@example.test", issued("codes/unmailed-claim")),
        ("eve@example.test", &invitation),
        ("bob@example.test", issued("records/pending-order")),
    ] {
        let has_it = async || server.mails().iter().any(|it| it.recipients == [address] && it.text().contains(fact));
        until(&format!("{address} has a mail with {fact}"), has_it).await;
    }
    // Their mails were sent, were refused for good, or are for a customer who has since been blocked.
    for address in ["ada@example.test", "cem@example.test", "gone@example.test", "fay@example.test"] {
        assert!(!server.mails().iter().any(|mail| mail.recipients == [address]), "{address} got a mail");
    }
}

/// The sweeper would settle the old requests without their messages, so this checks that those were read too.
pub async fn check_queue(shop: &Shop, broker: &Connection) {
    // A new order comes through the queue behind the old messages.
    shop.add_product("new", 10_000, json!({})).await;
    shop.await_flow_through_queue("new").await;
    let channel = broker.create_channel().await.unwrap();
    for queue in ["requests", "dead"].map(|queue| format!("{}.{queue}", shop.name)) {
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let look = || channel.queue_declare(queue.as_str().into(), passive, Default::default());
        until(&format!("{queue} is empty"), async || look().await.unwrap().message_count() == 0).await;
    }
}
