//! Accepts connections. axum's own loop has no limit on them, no header timeout and no `TCP_NODELAY`.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use axum::Router;
use firstcome_shared::telemetry::METRICS;
use futures_util::TryFutureExt;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    sync::Semaphore,
    time::sleep,
};

use crate::app::App;

/// For a request's headers to arrive, counted from the end of the previous answer, so it ends idle connections too.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// A sale opens with thousands of connections at once.
const ACCEPT_BACKLOG: u32 = 8_192;

const BUSY_BODY: &str = r#"{"type":"about:blank","title":"Service Unavailable","status":503,"code":"unavailable","detail":"Too many connections are open."}"#;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    // The usual soft limit of 1,024 open files is far below a crowd.
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE)?;
    let _ = setrlimit(Resource::RLIMIT_NOFILE, most.min(1 << 20), most);

    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    // Connections inherit it. Without it, a client that stops reading keeps its place and its buffers for ever.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&socket).set_tcp_user_timeout(Some(Duration::from_secs(20)))?;
    socket.bind(address)?;
    socket.listen(ACCEPT_BACKLOG)
}

/// Serves until the signal to stop. Each connection then finishes its request.
pub async fn serve(listener: TcpListener, router: Router, app: App) {
    if let Ok(address) = listener.local_addr() {
        tracing::info!(%address, "serving the API");
    }
    let slots = Arc::new(Semaphore::new(app.settings.max_connections as usize));
    let by_class = ["2xx", "3xx", "4xx", "5xx"].map(|class| METRICS.http_responses.with_label_values(&[class]));
    let by_class: &'static _ = Box::leak(Box::new(by_class));
    let router = TowerToHyperService::new(router);
    let service_for = |peer: IpAddr| {
        let router = router.clone();
        service_fn(move |mut request: hyper::Request<_>| {
            let count = |response: &axum::response::Response| {
                by_class[usize::from(response.status().as_u16() / 100).clamp(2, 5) - 2].inc()
            };
            request.extensions_mut().insert(peer);
            router.call(request).inspect_ok(count)
        })
    };
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);

    while let Some(accepted) = app.service.stop.run_until_cancelled(listener.accept()).await {
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                // Most likely out of file descriptors, which only time can cure.
                tracing::warn!(%error, "could not accept a connection");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let Ok(slot) = slots.clone().try_acquire_owned() else {
            by_class[3].inc();
            turn_away(stream);
            continue;
        };
        let _ = stream.set_nodelay(true);
        let connection = http.serve_connection(TokioIo::new(stream), service_for(peer.ip()));
        // A token of its own: polling the shared one would make all connections contend for its lock.
        let stop = app.service.stop.child_token();
        app.service.tasks.spawn(async move {
            let mut connection = pin!(connection);
            if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
            drop(slot);
        });
    }
}

/// Answers without a task or a buffer, since those are what has run out.
fn turn_away(stream: TcpStream) {
    use std::io::{Read, Write};
    if let Ok(mut stream) = stream.into_std() {
        // Closing with unread input would reset the connection before the answer is read.
        let _ = stream.read(&mut [0; 4096]);
        let length = BUSY_BODY.len();
        let head = format!("content-type: application/problem+json\r\ncontent-length: {length}\r\nretry-after: 1");
        let _ = stream.write(
            format!("HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n{head}\r\n\r\n{BUSY_BODY}").as_bytes(),
        );
    }
}
