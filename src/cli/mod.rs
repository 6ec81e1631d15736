//! `check` for streams of JSON objects, with the controller rules.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use serde_json::{Value, json};

use crate::engine::cursor::Cursor;
use crate::engine::kind::Kind;
use crate::engine::neighbours::{Coverage, Detail, Neighbour, Neighbours};
use crate::engine::rules::{self, Subject};
use crate::engine::settings::Settings;

#[derive(Parser)]
enum Command {
    Check {
        input: String,
        #[arg(long)]
        output: String,
        #[arg(long)]
        only: String,
        #[arg(long)]
        context: Option<PathBuf>,
        #[arg(long)]
        complete: bool,
    },
}

pub fn main() -> ExitCode {
    let Command::Check { context, complete, .. } = Command::parse();
    let read = |text: String| serde_json::Deserializer::from_str(&text).into_iter().flatten().collect::<Vec<Value>>();
    let objects = read(std::io::read_to_string(std::io::stdin()).unwrap_or_default());
    let context = read(context.and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default());
    let mut neighbours = Neighbours::with_coverage(if complete { Coverage::Complete } else { Coverage::Partial });
    for object in context.iter().chain(&objects) {
        if let Some(neighbour) = Kind::of(object).and_then(|kind| Neighbour::new(kind, object, Detail::Whole)) {
            neighbours.add(neighbour);
        }
    }
    let identity = |o: &Value| json!([o["kind"], o["metadata"]["namespace"], o["metadata"]["name"]]);
    let settings = Settings::default();
    let check = |object: &Value| {
        let old = context.iter().find(|other| identity(other) == identity(object)).map(Cursor::new);
        let subject = Kind::of(object).map(|kind| Subject::new(kind, Cursor::new(object), old, &neighbours, &settings));
        let findings = subject.map(|subject| rules::run(&subject, |_| true).findings).unwrap_or_default();
        let findings = findings
            .iter()
            .map(|f| json!({"rule": f.rule, "severity": f.severity, "path": f.path, "message": f.message}));
        json!({"findings": findings.collect::<Vec<_>>()})
    };
    println!("{}", json!({"objects": objects.iter().map(check).collect::<Vec<_>>()}));
    ExitCode::SUCCESS
}
