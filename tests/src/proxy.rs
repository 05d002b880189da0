//! A loopback proxy in front of a server, which can cut or silently stall its connections.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::watch,
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use url::Url;

pub struct Proxy {
    /// The server's URL, by way of the proxy.
    pub url: String,
    state: Arc<State>,
    _accepting: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    stalled: watch::Sender<bool>,
    /// Ends the connections that are open.
    cut: Mutex<CancellationToken>,
}

impl Proxy {
    pub async fn in_front_of(server_url: &str) -> Self {
        let mut url = Url::parse(server_url).unwrap();
        let server = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();

        let state = Arc::new(State::default());
        let shared = state.clone();
        let accepting = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (state, server, cut) = (shared.clone(), server.clone(), shared.cut.lock().clone());
                tokio::spawn(cut.run_until_cancelled_owned(async move { state.relay(client, &server).await }));
            }
        });
        Self { url: url.into(), state, _accepting: AbortOnDropHandle::new(accepting) }
    }

    /// Closes every open connection. New ones work.
    pub fn cut(&self) {
        std::mem::take(&mut *self.state.cut.lock()).cancel();
    }

    /// Holds back all bytes, of new connections too, until `resume`.
    pub fn stall(&self) {
        self.state.stalled.send_replace(true);
    }

    pub fn resume(&self) {
        self.state.stalled.send_replace(false);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut();
    }
}

impl State {
    async fn relay(&self, mut client: TcpStream, server: &str) -> std::io::Result<()> {
        let mut server = TcpStream::connect(server).await?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
        tokio::select! {
            ended = self.pump(from_client, to_server) => ended,
            ended = self.pump(from_server, to_client) => ended,
        }
    }

    async fn pump(&self, mut from: ReadHalf<'_>, mut to: WriteHalf<'_>) -> std::io::Result<()> {
        let mut stalled = self.stalled.subscribe();
        let mut buffer = vec![0; 64 * 1024];
        loop {
            let length = from.read(&mut buffer).await?;
            let _ = stalled.wait_for(|stalled| !stalled).await.map(drop);
            if length == 0 {
                return Ok(());
            }
            to.write_all(&buffer[..length]).await?;
        }
    }
}
