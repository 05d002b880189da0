//! All the servers that Firstcome needs.

use std::path::Path;

use anyhow::Result;

use super::{Mailpit, Mysql, Options, RabbitMq, Redis, RedisCluster, Server, Site, server::STOP_LIMIT};
use crate::{
    install::Package,
    system::{Process, TempDir},
};

/// MySQL, RabbitMQ and Redis, each started here unless its URL setting names one. Dropping this kills them.
///
/// It holds no connection and no task, so tests on different runtimes can share it in a static.
pub struct Servers {
    mysql: Provided<Mysql>,
    rabbitmq: Provided<RabbitMq>,
    redis: Provided<AnyRedis>,
    mailpit: Option<Mailpit>,
    site: Site,
}

impl Servers {
    /// Starts the servers, all at once, on the data in `folder`.
    pub async fn start(folder: impl AsRef<Path>, options: Options) -> Result<Self> {
        Self::start_in(folder.as_ref(), None, options).await
    }

    /// Starts the servers on data that is removed with them, or when this process ends.
    pub async fn temporary(options: Options) -> Result<Self> {
        let temporary = TempDir::new()?;
        let folder = temporary.path().to_owned();
        // Boxed, since every test and part of the benchmark would otherwise nest this future in its own.
        Box::pin(Self::start_in(&folder, Some(temporary), options)).await
    }

    /// Stands for servers that the caller runs: MySQL, RabbitMQ and Redis at these URLs.
    pub fn at(site: Site, [mysql, rabbitmq, redis]: [String; 3]) -> Self {
        let (mysql, rabbitmq) = (Provided::Named { url: mysql }, Provided::Named { url: rabbitmq });
        Self { mysql, rabbitmq, redis: Provided::Named { url: redis }, mailpit: None, site }
    }

    async fn start_in(folder: &Path, temporary: Option<TempDir>, options: Options) -> Result<Self> {
        let named = |package| crate::setting(url_setting(package)).filter(|_| !options.private);
        let needed: Vec<_> = Package::ALL.into_iter().filter(|&package| named(package).is_none()).collect();
        let site = Site::prepare(folder, temporary, options.clone(), &needed).await?;
        let (mysql, rabbitmq, redis, mailpit) = tokio::try_join!(
            Provided::new(named(Package::Mysql), Mysql::start(&site)),
            Provided::new(named(Package::RabbitMq), RabbitMq::start(&site)),
            Provided::new(named(Package::Redis), AnyRedis::start(&site, options.redis_cluster)),
            async { Ok(if options.mail { mailpit_if_possible(&site).await } else { None }) },
        )?;
        Ok(Self { mysql, rabbitmq, redis, mailpit, site })
    }

    pub fn database_url(&self) -> &str {
        self.mysql.url(Mysql::url)
    }

    pub fn amqp_url(&self) -> &str {
        self.rabbitmq.url(RabbitMq::url)
    }

    pub fn redis_url(&self) -> &str {
        self.redis.url(AnyRedis::url)
    }

    /// The server, if it was started here; likewise the next four.
    pub fn mysql(&self) -> Option<&Mysql> {
        self.mysql.started()
    }

    pub fn rabbitmq(&self) -> Option<&RabbitMq> {
        self.rabbitmq.started()
    }

    pub fn redis(&self) -> Option<&Redis> {
        if let AnyRedis::Single(redis) = self.redis.started()? { Some(redis) } else { None }
    }

    pub fn redis_cluster(&self) -> Option<&RedisCluster> {
        if let AnyRedis::Cluster(cluster) = self.redis.started()? { Some(cluster) } else { None }
    }

    pub fn mailpit(&self) -> Option<&Mailpit> {
        self.mailpit.as_ref()
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Of the servers that were started here.
    pub fn processes(&self) -> Vec<&Process> {
        let singles = [
            self.mysql().map(Server::process),
            self.rabbitmq().map(Server::process),
            self.redis().map(Server::process),
            self.mailpit().map(Server::process),
        ];
        let nodes = self.redis_cluster().into_iter().flat_map(RedisCluster::nodes).map(Server::process);
        singles.into_iter().flatten().chain(nodes).collect()
    }

    /// Lets the servers shut down in their own way, which spares the next start a recovery.
    pub async fn stop(&self) -> Result<()> {
        Process::terminate_all(self.processes(), STOP_LIMIT).await
    }
}

fn url_setting(package: Package) -> &'static str {
    match package {
        Package::Mysql => "DATABASE_URL",
        Package::RabbitMq => "AMQP_URL",
        Package::Redis => "REDIS_URL",
    }
}

async fn mailpit_if_possible(site: &Site) -> Option<Mailpit> {
    Mailpit::start(site).await.inspect_err(|error| eprintln!("Going on without mail: {error:#}")).ok()
}

enum Provided<T> {
    Named { url: String },
    Started(T),
}

impl<T> Provided<T> {
    async fn new(named: Option<String>, start: impl Future<Output = Result<T>>) -> Result<Self> {
        match named {
            Some(url) => Ok(Self::Named { url }),
            None => start.await.map(Self::Started),
        }
    }

    fn url(&self, of_started: fn(&T) -> &str) -> &str {
        match self {
            Self::Named { url } => url,
            Self::Started(server) => of_started(server),
        }
    }

    fn started(&self) -> Option<&T> {
        if let Self::Started(server) = self { Some(server) } else { None }
    }
}

/// Redis in either shape.
enum AnyRedis {
    Single(Box<Redis>),
    Cluster(RedisCluster),
}

impl AnyRedis {
    async fn start(site: &Site, cluster: bool) -> Result<Self> {
        Ok(if cluster {
            Self::Cluster(RedisCluster::start(site).await?)
        } else {
            Self::Single(Box::new(Redis::start(site).await?))
        })
    }

    fn url(&self) -> &str {
        match self {
            Self::Single(redis) => redis.url(),
            Self::Cluster(cluster) => cluster.url(),
        }
    }
}
