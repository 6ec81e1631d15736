//! The model of Ingress controllers, held to real proxies on loopback.
//!
//! These need `traefik` and `nginx` on the PATH: `cargo test --test cluster proxies -- --ignored`.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::crds;
use crate::support::objects::object;
use crate::support::{ControlPlane, Daemon, eventually, items, run};

const NETWORKING: &str = "networking.k8s.io/v1";

fn program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join(name));
    candidates
        .find(|it| it.is_file())
        .unwrap_or_else(|| panic!("{name} is not on the PATH"))
}

fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

/// The ports of the backends `a`, `b` and `c`. Each answers with its name and the path that it got.
fn backends() -> [(&'static str, u16); 3] {
    ["a", "b", "c"].map(|name| {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = socket.local_addr().unwrap().port();
        std::thread::spawn(move || socket.incoming().flatten().for_each(|it| echo(name, it)));
        (name, port)
    })
}

fn head_of(stream: &TcpStream) -> Vec<String> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect()
}

fn echo(name: &str, mut stream: TcpStream) {
    let head = head_of(&stream);
    let path = head
        .first()
        .and_then(|line| line.split(' ').nth(1))
        .unwrap_or_default();
    _ = write!(
        stream,
        "HTTP/1.1 200 OK\r\nX-Got: {name} {path}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
    );
}

/// The status, and then the backend and its path. The path is sent as it is, with no tidying.
fn ask(port: u16, host: &str, path: &str) -> Option<String> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()?;
    write!(
        stream,
        "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
    )
    .ok()?;
    let head = head_of(&stream);
    let status = head.first()?.split(' ').nth(1)?;
    let got = head.iter().find_map(|line| line.strip_prefix("X-Got:"));
    Some(format!("{status}{}", got.unwrap_or_default()))
}

/// What `trace` says, in the same form.
fn predicted(objects: &[Value], host: &str, path: &str) -> String {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    let url = format!("http://{host}{path}");
    let mut command = Command::new(env!("CARGO_BIN_EXE_crdgate"));
    command.args(["trace", "--complete", "--url", &url, "-o", "json", "-"]);
    let trace = run(&mut command, &list.to_string()).json();
    let Some(backend) = trace["backend"].as_str() else {
        return trace["status"].to_string();
    };
    let mut texts = items(&trace["steps"]).filter_map(|step| step["text"].as_str());
    let rewritten = texts.find_map(|it| it.strip_prefix("the backend gets the path "));
    format!(
        "200 {} {}",
        backend.trim_start_matches("default/"),
        rewritten.unwrap_or(path)
    )
}

/// Each of `paths` is `TYPE PATH SERVICE`.
fn ingress(name: &str, host: &str, annotations: Value, paths: &[&str]) -> Value {
    let path = |text: &&str| {
        let words: Vec<_> = text.split(' ').collect();
        let backend = json!({"service": {"name": words[2], "port": {"number": 80}}});
        json!({"pathType": words[0].replace("Own", "ImplementationSpecific"), "path": words[1], "backend": backend})
    };
    let rule = json!({"host": host, "http": {"paths": paths.iter().map(path).collect::<Value>()}});
    let spec = json!({"ingressClassName": "main", "rules": [rule]});
    let mut ingress = object(NETWORKING, "Ingress", &format!("default/{name}"), spec);
    ingress["metadata"]["annotations"] = annotations;
    ingress
}

fn class(controller: &str) -> Value {
    object(
        NETWORKING,
        "IngressClass",
        "main",
        json!({"controller": controller}),
    )
}

/// An EndpointSlice may not have a loopback address, so each Service is a name for one.
fn services(backends: &[(&str, u16)]) -> Vec<Value> {
    let service = |(name, _): &(&str, u16)| {
        let spec =
            json!({"type": "ExternalName", "externalName": "localhost", "ports": [{"port": 80}]});
        object("v1", "Service", &format!("default/{name}"), spec)
    };
    backends.iter().map(service).collect()
}

/// Traefik dials an ExternalName Service on the Service's own port.
fn on_real_ports(objects: &mut [Value], backends: &[(&str, u16)]) {
    let port_of = |name: &Value| {
        backends
            .iter()
            .find(|(own, _)| name == own)
            .map_or(80, |(_, port)| *port)
    };
    for one in objects {
        if one["kind"] == "Service" {
            one["spec"]["ports"][0]["port"] = port_of(&one["metadata"]["name"]).into();
        }
        let paths = one
            .pointer_mut("/spec/rules/0/http/paths")
            .and_then(Value::as_array_mut);
        for path in paths.into_iter().flatten() {
            let service = &mut path["backend"]["service"];
            service["port"]["number"] = port_of(&service["name"]).into();
        }
    }
}

#[track_caller]
fn assert_agreement(port: u16, objects: &[Value], hosts: &[&str], paths: &[&str]) {
    let mut differences = Vec::new();
    for host in hosts {
        for path in paths {
            let (real, model) = (
                ask(port, host, path).unwrap(),
                predicted(objects, host, path),
            );
            differences.extend(
                (real != model).then(|| format!("{host}{path}: {real}, but trace says {model}")),
            );
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
#[ignore = "needs traefik, and kube-apiserver for it to read"]
fn traefik_serves_ingresses_as_trace_says() {
    const KINDS: [&str; 10] = [
        "IngressRoute",
        "IngressRouteTCP",
        "IngressRouteUDP",
        "Middleware",
        "MiddlewareTCP",
        "ServersTransport",
        "ServersTransportTCP",
        "TLSOption",
        "TLSStore",
        "TraefikService",
    ];
    let router = |name: &str, value: &str| json!({format!("traefik.ingress.kubernetes.io/router.{name}"): value});
    let uses = |name: &str| router("middlewares", &format!("default-{name}@kubernetescrd"));
    let middleware = |name: &str, spec| {
        object(
            "traefik.io/v1alpha1",
            "Middleware",
            &format!("default/{name}"),
            spec,
        )
    };
    let backends = backends();
    let mut objects = vec![
        class("traefik.io/ingress-controller"),
        ingress(
            "plain",
            "one.test",
            json!({}),
            &[
                "Prefix /docs a",
                "Exact /docs/x b",
                "Prefix /api/ b",
                "Prefix /gone missing",
                "Prefix / c",
            ],
        ),
        ingress(
            "exact",
            "two.test",
            router("pathmatcher", "Path"),
            &["Own /docs a", "Prefix /api b"],
        ),
        ingress(
            "pattern",
            "two.test",
            router("pathmatcher", "PathRegexp"),
            &["Own /v[0-9] c"],
        ),
        ingress(
            "urgent",
            "three.test",
            router("priority", "1000"),
            &["Prefix /d a"],
        ),
        ingress("longer", "three.test", json!({}), &["Prefix /docs b"]),
        ingress(
            "tls-only",
            "three.test",
            router("tls", "true"),
            &["Prefix /api b"],
        ),
        ingress("wild", "*.wild.test", json!({}), &["Prefix /docs a"]),
        ingress(
            "any-host",
            "",
            json!({}),
            &[
                "Prefix /docs/x/long/enough/to/win/anywhere c",
                "Prefix /v1 b",
            ],
        ),
        ingress("strip", "four.test", uses("strip"), &["Prefix /docs a"]),
        ingress("replace", "four.test", uses("replace"), &["Prefix /api b"]),
        ingress(
            "to-https",
            "four.test",
            uses("to-https"),
            &["Prefix /gone c"],
        ),
        middleware("strip", json!({"stripPrefix": {"prefixes": ["/docs"]}})),
        middleware(
            "replace",
            json!({"replacePathRegex": {"regex": "^/api/(.*)", "replacement": "/v2/$1"}}),
        ),
        middleware(
            "to-https",
            json!({"redirectScheme": {"scheme": "https", "permanent": true}}),
        ),
    ];
    objects.extend(services(&backends));
    on_real_ports(&mut objects, &backends);

    let plane = ControlPlane::start();
    plane
        .api
        .install(&KINDS.map(|kind| crds::open("traefik.io", "v1alpha1", kind)));
    objects.iter().for_each(|one| _ = plane.api.apply(one).ok());
    let port = free_port();
    let mut traefik = plane.tool(program("traefik"));
    traefik
        .arg(format!("--entrypoints.web.address=127.0.0.1:{port}"))
        .args([
            "--providers.kubernetesingress.allowexternalnameservices=true",
            "--providers.kubernetescrd",
            "--global.checknewversion=false",
            "--global.sendanonymoususage=false",
        ]);
    let traefik = Daemon::start(&mut traefik, plane.new_path("traefik.log"));
    eventually(
        || (ask(port, "four.test", "/gone"), traefik.log()),
        |(it, _)| it.as_deref() == Some("301"),
    );

    let hosts = [
        "one.test",
        "two.test",
        "three.test",
        "four.test",
        "x.wild.test",
        "x.x.wild.test",
    ];
    let paths = [
        "/",
        "/docs",
        "/docs/",
        "/docsx",
        "/Docs",
        "/docs/x",
        "/docs/x/long/enough/to/win/anywhere",
        "/api",
        "/api/items",
        "/gone",
        "/v1",
        "/x/v2/y",
    ];
    assert_agreement(port, &objects, &hosts, &paths);
}

/// This is nginx alone. Its locations are written here as ingress-nginx's template would write them,
/// so it shows how nginx picks among them, and not that the controller writes these.
#[test]
#[ignore = "needs nginx"]
fn nginx_picks_locations_as_trace_says() {
    let backends = backends();
    let [a, b, c] = backends.map(|(_, port)| format!("proxy_pass http://127.0.0.1:{port};"));
    let port = free_port();
    let servers = format!(
        r#"server {{ listen 127.0.0.1:{port} default_server; return 404; }}
        server {{ listen 127.0.0.1:{port}; server_name plain.test;
          location = /login/ {{ {b} }}
          location /docs/ {{ {a} }}
          location /api/ {{ {b} }}
          location = /api {{ {b} }}
          location = /health {{ {a} }}
          location / {{ {c} }}
        }}
        server {{ listen 127.0.0.1:{port}; server_name regex.test;
          location ~* "^/api(/|$)(.*)" {{ rewrite "(?i)/api(/|$)(.*)" /$2 break; {b} }}
          location ~* "^/health" {{ {a} }}
          location ~* "^/docs/" {{ {a} }}
          location ~* "^/" {{ return 404; }}
        }}
        server {{ listen 127.0.0.1:{port}; server_name root.test;
          if ($uri = /) {{ return 302 $scheme://$http_host/docs; }}
          location ~* "^/docs" {{ rewrite "(?i)/docs" /index break; {a} }}
          location ~* "^/" {{ return 404; }}
        }}"#
    );
    let nginx = |name: &str, value: &str| {
        (
            format!("nginx.ingress.kubernetes.io/{name}"),
            Value::from(value),
        )
    };
    let annotations = |pairs: &[(String, Value)]| Value::Object(pairs.iter().cloned().collect());
    let mut objects = vec![
        class("k8s.io/ingress-nginx"),
        ingress(
            "plain",
            "plain.test",
            json!({}),
            &[
                "Exact /login/ b",
                "Prefix /docs/ a",
                "Prefix /api b",
                "Exact /health a",
                "Prefix / c",
            ],
        ),
        ingress(
            "others",
            "regex.test",
            json!({}),
            &["Exact /health a", "Prefix /docs/ a"],
        ),
        ingress(
            "api",
            "regex.test",
            annotations(&[nginx("rewrite-target", "/$2")]),
            &["Own /api(/|$)(.*) b"],
        ),
        ingress(
            "root",
            "root.test",
            annotations(&[
                nginx("rewrite-target", "/index"),
                nginx("app-root", "/docs"),
            ]),
            &["Prefix /docs a"],
        ),
    ];
    objects.extend(services(&backends));

    let folder = tempfile::tempdir().unwrap();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"));
    let configuration = format!(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}} http {{ \
            access_log off; {} {servers} }}",
        temporary.concat()
    );
    let file = folder.path().join("nginx.conf");
    std::fs::write(&file, configuration).unwrap();
    let mut command = Command::new(program("nginx"));
    command.arg("-p").arg(folder.path()).arg("-c").arg(file);
    let server = Daemon::start(&mut command, folder.path().join("nginx.log"));
    eventually(
        || (ask(port, "plain.test", "/"), server.log()),
        |(it, _)| it.is_some(),
    );

    let paths = [
        "/",
        "/login",
        "/login/",
        "/login/x",
        "/docs",
        "/docs/",
        "/docs/x",
        "/docsx",
        "/DOCS/x",
        "/api",
        "/api/",
        "/api/items",
        "/API/items",
        "/apiary",
        "/health",
        "/Healthz",
        "//api/x",
        "/x/../api/y",
        "/%61pi/z",
    ];
    assert_agreement(
        port,
        &objects,
        &["plain.test", "regex.test", "root.test", "other.test"],
        &paths,
    );
}
