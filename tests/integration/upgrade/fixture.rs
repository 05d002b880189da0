//! Puts the database and the queue back as the old programs left them.

use std::sync::LazyLock;

use chrono::TimeDelta;
use firstcome_tests::{MailServer, Setup, Shop};
use lapin::{
    BasicProperties, Connection,
    options::QueueDeclareOptions,
    types::{AMQPValue, FieldTable},
};
use serde_json::Value;

/// The base of the links in the old answers. Nothing is sent there.
pub const PUBLIC_URL: &str = "https://sale.example.test";

static ISSUED: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(include_str!("0ccac67/issued.json")).unwrap());

/// An id, code, token or link of the old programs, by its place in `issued.json`, such as `records/live-hold`.
#[track_caller]
pub fn issued(name: &str) -> &'static str {
    text(ISSUED.pointer(&format!("/{name}")).unwrap_or_else(|| panic!("{name} was not issued")))
}

/// An old webhook, with its `id`, its `secret` and what is `undelivered`.
pub fn webhook(name: &str) -> &'static Value {
    &ISSUED["webhooks"][name]
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

pub fn json_lines(file: &str) -> impl Iterator<Item = Value> {
    file.lines().map(|line| serde_json::from_str(line).unwrap())
}

pub async fn load_released(shop: &Shop) {
    shop.sql(include_str!("0ccac67/dump.sql")).await;
}

/// A shop with the old schema and its rows, and no programs.
pub struct Installation {
    pub shop: Shop,
    pub mail: MailServer,
    /// How much later than in the dump each delivery is due.
    pub outbox_shift: TimeDelta,
}

impl Installation {
    pub async fn load() -> Self {
        let mail = MailServer::start().await;
        let settings = vec![
            ("PUBLIC_URL", PUBLIC_URL.into()),
            ("SMTP_URL", mail.url.clone()),
            ("MAIL_FROM", "Shop <sale@example.test>".into()),
            ("CUSTOMER_RATE", "0".into()),
        ];
        let shop = Shop::unmigrated(Setup { settings, ..Setup::default() }).await;
        load_released(&shop).await;

        // A worker prunes month-old deliveries unsent, so they are moved as if the old programs had just stopped.
        let now = "TIMESTAMPDIFF(SECOND, '1970-01-01', UTC_TIMESTAMP()) * 1000";
        let shift = shop.number(&format!("SELECT {now} - MAX(due_at) FROM outbox")).await;
        shop.sql(&format!("UPDATE outbox SET due_at = due_at + {shift}")).await;
        Self { shop, mail, outbox_shift: TimeDelta::milliseconds(shift) }
    }
}

/// Declares the queues with the old programs' arguments, which RabbitMQ lets nobody change, and fills them again.
pub async fn restore_queue(shop: &Shop) -> Connection {
    let connection = Connection::connect(shop.servers.amqp_url(), Default::default()).await.unwrap();
    let channel = connection.create_channel().await.unwrap();
    let (requests, dead) = (format!("{}.requests", shop.name), format!("{}.dead", shop.name));
    let (word, number) = (|word: &str| AMQPValue::LongString(word.into()), AMQPValue::LongLongInt);
    let of_dead = vec![("x-queue-type", word("quorum")), ("x-max-length", number(10_000))];
    let of_requests = vec![
        ("x-queue-type", word("quorum")),
        ("x-max-length", number(200_000)),
        ("x-overflow", word("reject-publish")),
        ("x-delivery-limit", number(20)),
        ("x-dead-letter-exchange", word("")),
        ("x-dead-letter-routing-key", word(&dead)),
        ("x-dead-letter-strategy", word("at-least-once")),
    ];
    for (queue, arguments) in [(&dead, of_dead), (&requests, of_requests)] {
        let mut table = FieldTable::default();
        for (name, value) in arguments {
            table.insert(name.into(), value);
        }
        let durable = QueueDeclareOptions { durable: true, ..Default::default() };
        channel.queue_declare(queue.as_str().into(), durable, table).await.unwrap();
    }

    channel.confirm_select(Default::default()).await.unwrap();
    for message in json_lines(include_str!("0ccac67/queue.jsonl")) {
        const PERSISTENT: u8 = 2;
        let properties = BasicProperties::default()
            .with_delivery_mode(PERSISTENT)
            .with_type(text(&message["type"]).into())
            .with_content_type(text(&message["content_type"]).into())
            .with_message_id(text(&message["message_id"]).into())
            .with_timestamp(message["timestamp"].as_u64().unwrap());
        let (queue, body) = (requests.as_str().into(), text(&message["body"]).as_bytes());
        let confirm = channel.basic_publish("".into(), queue, Default::default(), body, properties).await.unwrap();
        assert!(confirm.await.unwrap().is_ack());
    }
    connection
}
