//! Settings, `--help` and the schema: what the programs check before they serve.

use std::process::Output;

use firstcome_tests::{ADMIN_KEY, PATIENCE, Proxy, Setup, Shop, TOKEN_SECRET, until};
use url::Url;

/// What a command says as it refuses to run. A variable without a value is removed.
async fn refusal(shop: &Shop, arguments: &[&str], variables: &[(&str, Option<&str>)]) -> String {
    let mut command = tokio::process::Command::from(shop.command(arguments));
    command.env("FIRSTCOME_LISTEN", "127.0.0.1:0").kill_on_drop(true);
    for (name, value) in variables {
        match value {
            Some(value) => command.env(format!("FIRSTCOME_{name}"), value),
            None => command.env_remove(format!("FIRSTCOME_{name}")),
        };
    }
    let ended = tokio::time::timeout(PATIENCE, command.output()).await;
    let Output { status, stderr, .. } = ended.unwrap_or_else(|_| panic!("it ran with {variables:?}")).unwrap();
    let said = String::from_utf8(stderr).unwrap();
    assert!(!status.success() && !said.contains("panicked"), "{variables:?}: {said}");
    said
}

#[tokio::test]
async fn two_migrations_at_once_apply_each_step_once() {
    let shop = Shop::unmigrated(Setup::default()).await;
    let outputs = tokio::join!(shop.run(&["worker", "migrate"]), shop.run(&["worker", "migrate"]));
    let mut said = <[Output; 2]>::from(outputs).map(|output| {
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    });
    said.sort();
    assert!(said[0].starts_with("Applied") && said[1].contains("up to date"), "{said:?}");
    shop.close().await;
}

#[tokio::test]
async fn an_empty_or_older_schema_is_refused_by_naming_the_command_that_mends_it() {
    let shop = Shop::unmigrated(Setup::default()).await;
    let refuse_then_migrate = async || {
        for arguments in [&["api"][..], &["worker"], &["worker", "audit"]] {
            let said = refusal(&shop, arguments, &[]).await;
            assert!(said.contains("`firstcome-worker migrate`"), "{said}");
        }
        assert!(shop.run(&["worker", "migrate"]).await.status.success());
    };
    refuse_then_migrate().await;
    // Also what a migration leaves that is killed between its last statement and its note of it.
    shop.sql("DELETE FROM migrations ORDER BY version DESC LIMIT 1").await;
    refuse_then_migrate().await;
    shop.close().await;
}

#[tokio::test]
async fn help_lists_the_settings_and_shows_no_secret() {
    let settings = vec![("SMTP_URL", "smtps://shop:mail-password@mail.example".into())];
    let shop = Shop::with(Setup { apis: 0, workers: 0, settings, ..Setup::default() }).await;
    let urls = [shop.database_url.as_str(), shop.servers.amqp_url(), shop.servers.redis_url()];
    let of_both = "DATABASE_URL AMQP_URL REDIS_URL TOKEN_SECRET OPS_LISTEN NAMESPACE TIME_ZONE PUBLIC_URL SMTP_URL";
    for (arguments, names) in [
        (
            &["api", "--help"][..],
            format!("{of_both} ADMIN_KEY LISTEN CUSTOMER_RATE MAX_PENDING CURRENCY RETURN_URL CORS_ORIGINS"),
        ),
        (&["worker", "--help"], format!("{of_both} MAIL_FROM MAIL_RATE")),
        (&["worker", "migrate", "--help"], "DATABASE_URL".into()),
        (&["worker", "audit", "--help"], "DATABASE_URL".into()),
    ] {
        let help = String::from_utf8(shop.run(arguments).await.stdout).unwrap();
        for name in names.split(' ') {
            assert!(help.contains(&format!("FIRSTCOME_{name}")), "{arguments:?} lacks {name}");
        }
        for secret in [ADMIN_KEY, TOKEN_SECRET, "mail-password"].iter().chain(&urls) {
            assert!(!help.contains(secret), "{help}");
        }
    }
    shop.close().await;
}

#[tokio::test]
async fn a_bad_setting_is_refused_by_name_and_a_secret_is_not_quoted() {
    let shop = Shop::unstaffed().await;
    let of_both = [
        ("DATABASE_URL", None),
        ("DATABASE_URL", Some("postgres://shop:hunter2@127.0.0.1/shop")),
        ("AMQP_URL", None),
        ("AMQP_URL", Some("shop:hunter2")),
        ("REDIS_URL", None),
        ("REDIS_URL", Some("shop:hunter2")),
        ("NAMESPACE", Some("two words")),
        ("TIME_ZONE", Some("Seoul")),
        ("PUBLIC_URL", Some("shop.example")),
        ("OPS_LISTEN", Some("everywhere")),
        ("LOG_FORMAT", Some("xml")),
    ];
    let of_api = [
        ("ADMIN_KEY", None),
        ("ADMIN_KEY", Some("hunter2")),
        ("TOKEN_SECRET", None),
        ("TOKEN_SECRET", Some("hunter2")),
        ("CURRENCY", None),
        ("CURRENCY", Some("dollars")),
        ("CUSTOMER_RATE", Some("-1")),
        ("MAX_PENDING", Some("0")),
        ("RETURN_URL", Some("javascript:alert({id})")),
        ("CORS_ORIGINS", Some("*")),
    ];
    let of_worker = [("SMTP_URL", Some("shop:hunter2")), ("MAIL_RATE", Some("0"))];
    for (program, own) in [("api", &of_api[..]), ("worker", &of_worker)] {
        for &(name, value) in of_both.iter().chain(own) {
            let said = refusal(&shop, &[program], &[(name, value)]).await;
            // The usage line names every required setting.
            let cause = said.split("Usage:").next().unwrap().to_uppercase().replace('-', "_");
            assert!(cause.contains(name) && !said.contains("hunter2"), "{program} with {name}={value:?}: {said}");
        }
    }
    let said = refusal(&shop, &["worker"], &[("SMTP_URL", Some("smtp://mail.example"))]).await;
    assert!(said.contains("FIRSTCOME_MAIL_FROM"), "{said}");
    shop.close().await;
}

#[tokio::test]
async fn settings_may_be_blank_as_a_template_leaves_them_or_typed_loosely() {
    let blank = ["PUBLIC_URL", "RETURN_URL", "DASHBOARD_URL", "CORS_ORIGINS", "SMTP_URL", "MAIL_FROM"];
    let loose = [("CURRENCY", " krw "), ("TIME_ZONE", "asia/seoul "), ("LOG_FORMAT", "JSON")];
    let settings = blank.map(|name| (name, "")).into_iter().chain(loose).map(|(name, value)| (name, value.into()));
    let shop = Shop::with(Setup { settings: settings.collect(), ..Setup::default() }).await;
    shop.sell_out("shoe", 1).await;
    assert_eq!(shop.admin().get("/v1/orders").await.json["data"][0]["currency"], "KRW");
    shop.close().await;
}

#[tokio::test]
async fn a_command_that_cannot_use_mysql_says_why() {
    let shop = Shop::unstaffed().await;
    let mut wrong_password = Url::parse(&shop.database_url).unwrap();
    wrong_password.set_password(Some("hunter2")).unwrap();
    let silent = Proxy::in_front_of(&shop.database_url).await;
    silent.stall();
    for (url, cause) in [(wrong_password.as_str(), "Access denied"), (&silent.url, "cannot be reached")] {
        let said = refusal(&shop, &["worker", "migrate"], &[("DATABASE_URL", Some(url))]).await;
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
    shop.close().await;
}

#[tokio::test]
async fn a_program_that_starts_before_mysql_is_healthy_and_becomes_ready_with_it() {
    let shop = Shop::unstaffed().await;
    let mysql = Proxy::in_front_of(&shop.database_url).await;
    mysql.stall();
    let programs = ["api", "worker"].map(|program| shop.spawn(program, &[("FIRSTCOME_DATABASE_URL", &mysql.url)]));
    for program in &programs {
        until("it has missed MySQL", async || program.logs().contains("unavailable")).await;
        assert_eq!([program.ops.get("/healthz").await.status, program.ops.get("/readyz").await.status], [200, 503]);
    }
    mysql.resume();
    for program in programs {
        program.ready().await;
    }
    shop.close().await;
}
