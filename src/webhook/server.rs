//! The two listeners, and a stop that drops no request.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::handler::HandlerWithoutStateExt;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use axum_server::{Handle, Server};
use hyper_util::rt::TokioTimer;
use tokio::signal::unix::{SignalKind, signal};

use super::{Webhook, ops, routes};

/// For the TLS handshake, and then for the first request's headers.
const OPENING_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the API server's 90 s, so that it closes first and never writes to a closing
/// connection.
const IDLE_TIMEOUT: Duration = Duration::from_secs(100);
/// The longest that any review may take.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Listeners {
    admission: TcpListener,
    ops: TcpListener,
}

impl Listeners {
    pub fn bind(admission: SocketAddr, ops: SocketAddr) -> io::Result<Self> {
        let bind = |address| {
            let listen = || {
                let socket = match address {
                    SocketAddr::V4(_) => tokio::net::TcpSocket::new_v4(),
                    SocketAddr::V6(_) => tokio::net::TcpSocket::new_v6(),
                }?;
                socket.set_reuseaddr(true)?;
                socket.bind(address)?;
                // The default backlog of 128 is too short for the burst of a GitOps sync.
                socket.listen(2_048)?.into_std()
            };
            listen().map_err(|error| {
                io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
            })
        };
        Ok(Self {
            admission: bind(admission)?,
            ops: bind(ops)?,
        })
    }
}

fn server(
    listener: TcpListener,
    opening: Duration,
    idle: Duration,
) -> io::Result<Server<SocketAddr>> {
    let mut server = axum_server::from_tcp(listener)?
        .http1_only()
        .first_request_timeout(opening);
    server
        .http_builder()
        .http1()
        .timer(TokioTimer::new())
        .header_read_timeout(idle);
    Ok(server)
}

/// Serves until SIGTERM or SIGINT. Endpoints are removed some time after SIGTERM, so we turn
/// unready and keep serving for `shutdown_delay` before we drain.
pub async fn serve(
    webhook: Arc<Webhook>,
    listeners: Listeners,
    shutdown_delay: Duration,
) -> io::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    tracing::info!(admission = %listeners.admission.local_addr()?, ops = %listeners.ops.local_addr()?, "listening");

    // On a thread of their own, probes are answered however busy the reviews are.
    let probes = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let ops_router = ops::router(&webhook);
    std::thread::Builder::new()
        .name("ops".into())
        .spawn(move || {
            if let Err(error) = probes.block_on(async {
                server(listeners.ops, OPENING_TIMEOUT, IDLE_TIMEOUT)?
                    .serve(ops_router.into_make_service())
                    .await
            }) {
                tracing::error!(%error, "the ops listener failed");
            }
        })?;

    let tls = RustlsConfig::from_config(Arc::new(
        webhook
            .certificates
            .clone()
            .server_config()
            .map_err(io::Error::other)?,
    ));
    let acceptor = RustlsAcceptor::new(tls)
        .handshake_timeout(OPENING_TIMEOUT)
        .acceptor(NoDelayAcceptor::new());
    let handle = Handle::new();
    let admission = server(listeners.admission, OPENING_TIMEOUT, IDLE_TIMEOUT)?
        .acceptor(acceptor)
        .handle(handle.clone());
    let reviewer = webhook.clone();
    let service = (move |request| routes::dispatch(reviewer, request)).into_make_service();
    tokio::spawn(async move {
        let delay = tokio::select! {
            _ = terminate.recv() => shutdown_delay,
            _ = interrupt.recv() => Duration::ZERO,
        };
        webhook.stopping.store(true, Ordering::Relaxed);
        tracing::info!(?delay, "stopping");
        tokio::time::sleep(delay).await;
        handle.graceful_shutdown(Some(DRAIN_TIMEOUT));
    });
    admission.serve(service).await
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn silent_half_sent_and_idle_connections_are_closed() {
        let any_port = SocketAddr::from(([127, 0, 0, 1], 0));
        let short = Duration::from_millis(200);
        let listener = Listeners::bind(any_port, any_port).unwrap().ops;
        let address = listener.local_addr().unwrap();
        tokio::spawn(
            server(listener, short, short)
                .unwrap()
                .serve(axum::Router::new().into_make_service()),
        );
        for sent in [
            "",
            "GET / HTTP/1.1\r\nHost:",
            "GET / HTTP/1.1\r\nHost: a\r\n\r\n",
        ] {
            let mut connection = std::net::TcpStream::connect(address).unwrap();
            connection
                .set_read_timeout(Some(Duration::from_secs(60)))
                .unwrap();
            connection.write_all(sent.as_bytes()).unwrap();
            let ending = connection
                .read_to_end(&mut Vec::new())
                .map_err(|error| error.kind());
            assert!(
                matches!(ending, Ok(_) | Err(io::ErrorKind::ConnectionReset)),
                "{sent:?}: {ending:?}"
            );
        }
    }
}
