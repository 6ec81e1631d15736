//! A `crdgate serve` process in place of a pod.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};

use super::process::Daemon;
use super::{HOST, PATIENCE, decode, eventually, text};

#[derive(Clone, Copy)]
pub struct Endpoint {
    pub admission: SocketAddr,
    ops: SocketAddr,
}

impl Endpoint {
    fn ops(&self, path: &str) -> Option<(u16, String)> {
        let mut response = super::api::agent(None)
            .get(format!("http://{}{path}", self.ops))
            .call()
            .ok()?;
        Some((
            response.status().as_u16(),
            response.body_mut().read_to_string().ok()?,
        ))
    }

    pub fn is_ready(&self) -> bool {
        self.ops("/readyz").is_some_and(|(code, _)| code == 200)
    }
}

pub struct Replica {
    pub process: Daemon,
    pub endpoint: Endpoint,
}

pub type Connection = StreamOwned<ClientConnection, TcpStream>;

impl Replica {
    /// All are started before any is waited for, so that they race.
    pub fn start_all(commands: Vec<(Command, PathBuf)>) -> Vec<Self> {
        let processes: Vec<_> = commands
            .into_iter()
            .map(|(mut command, log)| Daemon::start(&mut command, log))
            .collect();
        processes.into_iter().map(Self::listening).collect()
    }

    fn listening(mut process: Daemon) -> Self {
        let announcement = || {
            assert!(process.is_running(), "crdgate exited");
            let log = process.log();
            log.lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).ok())
                .find(|line| line["ops"].is_string())
        };
        let line = eventually(announcement, Option::is_some).unwrap();
        let [admission, ops] = ["admission", "ops"].map(|name| text(&line[name]).parse().unwrap());
        Self {
            process,
            endpoint: Endpoint { admission, ops },
        }
    }

    pub fn metric(&self, series: &str) -> Option<i64> {
        let (_, page) = self.endpoint.ops("/metrics")?;
        page.lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    #[track_caller]
    pub fn await_metric(&self, series: &str, value: i64) {
        eventually(
            || (series, self.metric(series)),
            |(_, seen)| *seen == Some(value),
        );
    }

    #[track_caller]
    pub fn await_neighbours(&self, kind: &str, count: i64) {
        self.await_metric(&format!("crdgate_watch_connected{{kind=\"{kind}\"}}"), 1);
        self.await_metric(&format!("crdgate_neighbours{{kind=\"{kind}\"}}"), count);
    }

    /// Trusts the Secret's `ca.crt`, and expects the Service's name, as the API server does.
    pub fn connect(&self, secret: &Value) -> io::Result<Connection> {
        let mut roots = RootCertStore::empty();
        let bundle = decode(&secret["data"]["ca.crt"]);
        roots
            .add_parsable_certificates(CertificateDer::pem_slice_iter(bundle.as_bytes()).flatten());
        let config = ClientConfig::builder_with_provider(super::authority::provider());
        let config = config
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let mut session =
            ClientConnection::new(Arc::new(config), HOST.try_into().unwrap()).unwrap();
        let mut socket = TcpStream::connect(self.endpoint.admission)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        session.complete_io(&mut socket)?;
        Ok(StreamOwned::new(session, socket))
    }

    pub fn serves(&self, secret: &Value) -> bool {
        let stored =
            CertificateDer::from_pem_slice(decode(&secret["data"]["tls.crt"]).as_bytes()).unwrap();
        self.connect(secret)
            .is_ok_and(|stream| stream.conn.peer_certificates().unwrap()[0] == stored)
    }

    /// Asks about an object directly, for when there is no API server to ask.
    pub fn review(&self, secret: &Value, object: &Value) -> Value {
        let (mut connection, (head, body)) =
            (self.connect(secret).unwrap(), review_request(object));
        write!(connection, "{head}\r\n{body}").unwrap();
        read_answer(connection)
    }
}

/// The header lines, without the empty one that ends them, and the body.
pub fn review_request(object: &Value) -> (String, String) {
    let request = json!({"uid": "direct", "operation": "CREATE", "object": object});
    let body =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
            .to_string();
    let head = format!(
        "POST /validate?timeout=30s HTTP/1.1\r\nhost: {HOST}\r\nconnection: close\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n",
        body.len()
    );
    (head, body)
}

pub fn read_answer(mut connection: Connection) -> Value {
    let mut answer = String::new();
    connection.read_to_string(&mut answer).unwrap();
    let (_, body) = answer.split_once("\r\n\r\n").unwrap();
    serde_json::from_str::<Value>(body).unwrap()["response"].take()
}
