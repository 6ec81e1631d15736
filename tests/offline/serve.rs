//! `serve` as a process, called with curl.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{command, crdgate, folder};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Server {
    process: Child,
    log: BufReader<ChildStderr>,
    admission: String,
    ops: String,
}

impl Server {
    fn start(args: &[&str]) -> Self {
        let listen = ["serve", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0"];
        let mut process = command()
            .args(listen)
            .args(args)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = BufReader::new(process.stderr.take().unwrap());
        let mut server = Self {
            process,
            log,
            admission: String::new(),
            ops: String::new(),
        };
        let listening = server.await_log("listening");
        [server.admission, server.ops] =
            ["admission", "ops"].map(|name| listening[name].as_str().unwrap().to_owned());
        server
    }

    fn await_log(&mut self, message: &str) -> Value {
        let mut lines = (&mut self.log)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        lines
            .find(|line| line["message"] == message)
            .unwrap_or_else(|| panic!("it ended before {message:?}"))
    }

    fn review(&self, route: &str, file: &Path, trust: &[&str]) -> Value {
        let url = format!("https://{}{route}", self.admission);
        let body = format!("@{}", file.display());
        let output = curl()
            .args(trust)
            .args([&url, "--data-binary", &body])
            .output()
            .unwrap();
        serde_json::from_slice::<Value>(&output.stdout)
            .map_or(Value::Null, |mut review| review["response"].take())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn curl() -> Command {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--noproxy", "*"]);
    curl
}

/// `cargo test` needs only Rust, so a machine without curl passes over these tests. CI may not.
fn lacks_curl() -> bool {
    let missing = curl().arg("--version").output().is_err();
    assert!(
        !missing || std::env::var_os("CI").is_none(),
        "curl is not installed"
    );
    missing
}

fn example(name: &str) -> std::path::PathBuf {
    Path::new(ROOT).join("examples/reviews").join(name)
}

#[test]
fn each_kinds_example_reviews_pass_and_fail() {
    if lacks_curl() {
        return;
    }
    let server = Server::start(&[]);
    let files: Vec<_> = std::fs::read_dir(example("kinds"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(files.len(), 2 * 15);
    for file in files {
        let response = server.review("/validate", &file, &["--insecure"]);
        let passes = file.to_string_lossy().ends_with(".pass.json");
        assert_eq!(
            response["allowed"],
            passes,
            "{}: {response}",
            file.display()
        );
        assert!(
            passes
                || response["status"]["message"]
                    .as_str()
                    .unwrap()
                    .starts_with("schema/"),
            "{response}"
        );
    }
}

#[test]
fn the_readmes_reviews_show_an_allow_a_refusal_a_patch_check_and_a_rewrite() {
    if lacks_curl() {
        return;
    }
    let server = Server::start(&[]);
    let cases = [
        ("/validate", "allow.json", "allowed", json!(true)),
        ("/validate", "refuse.json", "allowed", json!(false)),
        ("/validate/patch", "patch.json", "allowed", json!(true)),
        ("/validate", "patch.json", "allowed", json!(false)),
        ("/mutate", "rewrite.json", "patchType", json!("JSONPatch")),
    ];
    for (route, file, field, expected) in cases {
        assert_eq!(
            server.review(route, &example(file), &["--insecure"])[field],
            expected,
            "{route} {file}"
        );
    }
}

#[test]
fn the_deepest_allowed_review_fits_the_stack() {
    if lacks_curl() {
        return;
    }
    let deep = format!(
        "\"spec\": {{\"deep\": {}{},",
        "[".repeat(995),
        "]".repeat(995)
    );
    let files = folder(&[(
        "deep.json",
        &std::fs::read_to_string(example("refuse.json"))
            .unwrap()
            .replace("\"spec\": {", &deep),
    )]);
    assert_eq!(
        Server::start(&[]).review(
            "/validate",
            &files.path().join("deep.json"),
            &["--insecure"]
        )["allowed"],
        false
    );
}

#[test]
fn certificate_files_reload_and_a_broken_pair_keeps_the_old_one() {
    if lacks_curl() {
        return;
    }
    let files = folder(&[]);
    let path = |name: &str| files.path().join(name).display().to_string();
    let issue = |name: &str| {
        let pair = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        for (file, text) in [
            (name, pair.cert.pem()),
            ("tls.crt", pair.cert.pem()),
            ("tls.key", pair.signing_key.serialize_pem()),
        ] {
            std::fs::write(path(file), text).unwrap();
        }
    };
    let serves = |server: &Server, name| {
        server.review(
            "/validate",
            &example("allow.json"),
            &["--cacert", &path(name)],
        )["allowed"]
            == true
    };
    issue("first.crt");
    let mut server = Server::start(&[
        "--tls-cert",
        &path("tls.crt"),
        "--tls-key",
        &path("tls.key"),
    ]);
    std::fs::write(path("tls.key"), "half written").unwrap();
    server.await_log("keeping the old certificate");
    assert!(serves(&server, "first.crt"));
    issue("second.crt");
    server.await_log("serving a new certificate");
    assert!(serves(&server, "second.crt") && !serves(&server, "first.crt"));
}

#[test]
fn sigterm_turns_unready_and_answers_the_request_in_flight() {
    if lacks_curl() {
        return;
    }
    let mut server = Server::start(&[]);
    let url = format!("https://{}/validate?timeout=30s", server.admission);
    let upload = [
        "--insecure",
        "--verbose",
        "-X",
        "POST",
        "-H",
        "Expect: 100-continue",
        "--upload-file",
        "-",
        &url,
    ];
    let mut client = curl()
        .args(upload)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(client.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("100 Continue")));

    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", server.process.id())])
            .status()
            .unwrap()
            .success()
    );
    server.await_log("stopping");
    assert_eq!(
        curl()
            .arg(format!("http://{}/readyz", server.ops))
            .output()
            .unwrap()
            .stdout,
        b"stopping\n"
    );
    std::thread::sleep(Duration::from_millis(100));
    client
        .stdin
        .take()
        .unwrap()
        .write_all(&std::fs::read(example("allow.json")).unwrap())
        .unwrap();
    assert!(
        String::from_utf8(client.wait_with_output().unwrap().stdout)
            .unwrap()
            .contains("\"allowed\":true")
    );
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_mistyped_configuration_stops_the_start() {
    let files = folder(&[("config.yaml", "rules: {cilium/lb-pool-overlaps: off}")]);
    let run = crdgate(
        &[
            "serve",
            "--config",
            &files.path().join("config.yaml").display().to_string(),
        ],
        "",
    );
    assert!(
        run.status == 2
            && run
                .stderr
                .contains("did you mean \"cilium/lb-pool-overlap\"?"),
        "{run:?}"
    );
}
