//! Upgrades an installation that a released version left behind. `0ccac67/README.md` says what it holds.
//!
//! Once it is loaded, these tests use only HTTP and the programs' commands, so that they outlive any change of schema.

mod answers;
mod fixture;
mod kills;
mod links;
mod messages;
mod sale;

use firstcome_tests::{Setup, Shop};

pub use self::fixture::load_released;
use self::{fixture::Installation, messages::Receivers};

#[tokio::test]
async fn an_upgraded_shop_gives_the_same_answers_and_finishes_what_was_under_way() {
    let installation = Installation::load().await;
    let migrated = installation.shop.run(&["worker", "migrate"]).await;
    assert!(migrated.status.success(), "{migrated:?}");
    check_upgraded(installation).await;
}

#[tokio::test]
async fn an_upgrade_that_is_killed_at_each_step_loses_nothing() {
    let installation = Installation::load().await;
    kills::migrate_with_a_kill_at_each_step(&installation.shop).await;
    check_upgraded(installation).await;
}

#[tokio::test]
async fn a_first_migration_that_is_killed_at_each_step_ends_in_a_shop_that_sells() {
    let mut shop = Shop::unmigrated(Setup::default()).await;
    kills::migrate_with_a_kill_at_each_step(&shop).await;
    shop.start("api", &[]).await;
    shop.add_worker().await;
    shop.sell_out("shoe", 2).await;
    shop.close().await;
}

async fn check_upgraded(Installation { mut shop, mail, outbox_shift }: Installation) {
    // First without a worker, so that nothing changes.
    let queue = fixture::restore_queue(&shop).await;
    shop.start("api", &[]).await;
    answers::check(&shop, outbox_shift).await;
    links::check(&shop).await;

    let receivers = Receivers::start(&shop).await;
    shop.add_worker().await;
    sale::check_unfinished_work(&shop).await;
    receivers.check_deliveries(&shop).await;
    messages::check_mails(&mail).await;
    messages::check_queue(&shop, &queue).await;

    sale::check_limits(&shop).await;
    sale::check_next_steps(&shop).await;
    sale::resolve_discrepancy(&shop).await;
    crate::sales::assert_agrees_with_orders(&shop, "from=2020-01-01").await;
    sale::check_erasure(&shop).await;
    shop.close().await;
}
