//! Replaces a queue that has no leader.
//!
//! If RabbitMQ is killed within a second of creating a quorum queue, the queue comes back empty and never gets a
//! leader. It can still be declared, but reading it hangs or ends in an internal error. A restart of the broker ends
//! every connection, so it is enough to check when connecting.

use std::{pin::pin, time::Duration};

use anyhow::{Context, bail};
use lapin::{
    ErrorKind,
    options::QueueDeclareOptions,
    protocol::{AMQPErrorKind, AMQPHardError},
    types::FieldTable,
};
use tokio::time::{sleep, timeout};

use super::{Broker, Session, topology::text, within};

/// How many times the broker must answer, this far apart, while the queue stays silent. Counting answers, and not
/// seconds, means that a silent network or a frozen process proves nothing against the queue.
const CHECKS: usize = 3;
const CHECK_EVERY: Duration = Duration::from_secs(1);
/// RabbitMQ waits 5 s for the leader before it deletes a queue by force.
const DELETE_TIMEOUT: Duration = Duration::from_secs(30);

impl Broker {
    /// Fails if the queue has no leader, after deleting it. The next connection declares it again.
    pub(super) async fn ensure_leader(&self, session: &Session, queue: &str) -> anyhow::Result<()> {
        if !lacks_leader(session, queue).await? {
            return Ok(());
        }
        // Deleting the queue makes the broker close every connection that waits for it, as `session` does.
        let deleter = self.open().await?;
        let deleted = self.delete_alone(&deleter, queue).await;
        deleter.close().await;
        deleted.with_context(|| format!("replacing {queue}, which has no leader"))?;
        bail!("{queue} had no leader")
    }

    async fn delete_alone(&self, deleter: &Session, queue: &str) -> anyhow::Result<()> {
        // An exclusive queue is a lock that ends with its connection.
        let exclusive = QueueDeclareOptions { exclusive: true, ..Default::default() };
        let mut classic = FieldTable::default();
        classic.insert("x-queue-type".into(), text("classic"));
        within(deleter.channel.queue_declare(format!("{}.lock", self.namespace).into(), exclusive, classic)).await?;

        // Ask again under the lock: another replica may have replaced the queue, or the trouble may have passed.
        sleep(CHECK_EVERY).await;
        let asker = self.open().await?;
        if lacks_leader(&asker, queue).await? {
            let deleting = deleter.channel.queue_delete(queue.into(), Default::default());
            timeout(DELETE_TIMEOUT, deleting).await.context("RabbitMQ did not answer")??;
            tracing::warn!(queue, "replacing a queue that has no leader; no request is lost");
        }
        Ok(())
    }
}

/// Asks for a message, which only a leader can answer. Unlike publishing, that works during a memory or disk alarm.
async fn lacks_leader(session: &Session, queue: &str) -> anyhow::Result<bool> {
    // Taking a message would use up one of its deliveries, and a queue that is in use does not have this defect.
    if is_in_use(session, queue).await? {
        return Ok(false);
    }
    let channel = within(session.connection.create_channel()).await?;
    let mut answer = pin!(channel.basic_get(queue.into(), Default::default()));
    for _ in 0..CHECKS {
        match timeout(CHECK_EVERY, answer.as_mut()).await {
            Ok(Ok(_)) => {
                // Closing puts back a message that arrived just in time to be taken.
                within(channel.close(200, "checked".into())).await?;
                return Ok(false);
            }
            // Any other error says nothing against the queue. A user who may only publish does without this check.
            Ok(Err(error)) => return Ok(is_internal(&error)),
            Err(_silent) => is_in_use(session, queue).await.map(drop)?,
        }
    }
    Ok(true)
}

fn is_internal(error: &lapin::Error) -> bool {
    let internal = AMQPErrorKind::Hard(AMQPHardError::INTERNALERROR);
    matches!(error.kind(), ErrorKind::ProtocolError(error) if *error.kind() == internal)
}

/// Whether it has messages or consumers. The broker answers this without the leader.
async fn is_in_use(session: &Session, queue: &str) -> anyhow::Result<bool> {
    let passive = QueueDeclareOptions { passive: true, ..Default::default() };
    let found = within(session.channel.queue_declare(queue.into(), passive, Default::default())).await?;
    Ok(found.message_count() > 0 || found.consumer_count() > 0)
}
