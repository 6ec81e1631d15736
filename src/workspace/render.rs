//! Runs kustomize and helm, with plugins and exec left off, as they are by default.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::builds::Member;
use super::files::{File, FileId, Files, Role};
use super::paths::folder_of;
use super::{Fault, layer};
use crate::engine::model::finding::shortened;
use crate::engine::model::path::FieldPath;
use crate::manifest::{Source, documents};

/// Where the objects of a tool's output come from.
pub enum Rendered {
    /// The objects of the files that the kustomization lists, at any depth.
    Kustomize(Vec<Origin>),
    /// For each document's offset, its template.
    Helm(Vec<(usize, PathBuf)>),
}

/// An object as it is written.
pub struct Origin {
    pub file: FileId,
    /// Of its document.
    pub offset: usize,
    pub path: FieldPath,
    pub kind: String,
    pub name: String,
    /// The one that kustomize gives it.
    pub namespace: Option<String>,
}

impl Origin {
    fn all_in(member: &Member, files: &Files) -> Vec<Self> {
        let mut origins = Vec::new();
        for document in documents(files.all[member.file].text()) {
            for object in document.objects().unwrap_or_default() {
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                let metadata = &object.value["metadata"];
                let own = metadata["namespace"].as_str();
                let namespace = layer::namespace_of(member.layer.as_deref(), own);
                origins.push(Self {
                    file: member.file,
                    offset: document.offset,
                    kind: text(&object.value["kind"]),
                    name: text(&metadata["name"]),
                    namespace: namespace.as_str().map(str::to_owned),
                    path: object.path,
                });
            }
        }
        origins
    }
}

#[derive(Default)]
pub struct Renderer {
    pub missing_tools: Vec<&'static str>,
}

enum Failure {
    NotInstalled,
    Said(String),
}

fn run(program: &str, arguments: &[&str], folder: &Path) -> Result<String, Failure> {
    let mut command = Command::new(program);
    command.args(arguments).arg(folder).stdin(Stdio::null());
    match command.output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => Err(Failure::Said(cause(&String::from_utf8_lossy(
            &output.stderr,
        )))),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Failure::NotInstalled),
        Err(error) => Err(Failure::Said(error.to_string())),
    }
}

/// The tools quote the object that they fail on, which may be a Secret, so that part is cut.
fn cause(stderr: &str) -> String {
    let is_error = |line: &&str| line.to_ascii_lowercase().starts_with("error");
    let line = stderr.lines().find(is_error).or(stderr.lines().next());
    let line = line.unwrap_or("it gave no reason");
    let marks = ["{", "map[", "`", "\\n", "literal"];
    let end = marks.iter().filter_map(|mark| line.find(mark)).min();
    shortened(end.and_then(|end| line.get(..end)).unwrap_or(line), 600)
}

impl Renderer {
    /// The output, as a file. Without it, the build is checked as it is written.
    pub fn kustomize(
        &mut self,
        files: &mut Files,
        kustomization: FileId,
        sources: &[Member],
        has_charts: bool,
        faults: &mut Vec<Fault>,
    ) -> Option<FileId> {
        let file = &files.all[kustomization];
        if file
            .text()
            .lines()
            .any(|line| line.trim_end() == "kind: Component")
        {
            return None;
        }
        if has_charts {
            faults.push(Fault {
                file: kustomization,
                path: FieldPath::default(),
                message: "this build was checked as written: for its helmCharts kustomize would \
                          have to run another program"
                    .to_owned(),
                is_sure: false,
            });
            return None;
        }
        let folder = folder_of(&file.location);
        // Flux lifts the restriction too.
        let anywhere = "--load-restrictor=LoadRestrictionsNone";
        let output = match run("kustomize", &["build", anywhere], folder) {
            Err(Failure::NotInstalled) => run("kubectl", &["kustomize", anywhere], folder),
            output => output,
        };
        let text = self.take(output, "kustomize", kustomization, faults)?;
        let origins = sources
            .iter()
            .flat_map(|member| Origin::all_in(member, files))
            .collect();
        Some(add_output(
            files,
            kustomization,
            text,
            Rendered::Kustomize(origins),
        ))
    }

    /// The output of each chart that is not part of another, with its default values.
    pub fn charts(&mut self, files: &mut Files, faults: &mut Vec<Fault>) -> Vec<FileId> {
        let mut outputs = Vec::new();
        for chart in 0..files.all.len() {
            if !is_installable(&files.all[chart]) {
                continue;
            }
            let folder = folder_of(&files.all[chart].location);
            let output = run("helm", &["template", "release", "--include-crds"], folder);
            let Some(text) = self.take(output, "helm", chart, faults) else {
                continue;
            };
            let templates = templates_of(&text, folder_of(files.all[chart].path()));
            outputs.push(add_output(files, chart, text, Rendered::Helm(templates)));
        }
        outputs
    }

    fn take(
        &mut self,
        output: Result<String, Failure>,
        tool: &'static str,
        file: FileId,
        faults: &mut Vec<Fault>,
    ) -> Option<String> {
        match output {
            Ok(text) => return Some(text),
            Err(Failure::NotInstalled) if self.missing_tools.contains(&tool) => {}
            Err(Failure::NotInstalled) => self.missing_tools.push(tool),
            Err(Failure::Said(cause)) => faults.push(Fault {
                file,
                path: FieldPath::default(),
                message: format!("{tool} cannot build this: {cause}"),
                is_sure: true,
            }),
        }
        None
    }
}

fn is_installable(file: &File) -> bool {
    if file.location.file_name() != Some(OsStr::new("Chart.yaml")) || file.rendered.is_some() {
        return false;
    }
    let mut above = file.location.ancestors().skip(2);
    let is_subchart =
        above.any(|one| one.ends_with("charts") && one.with_file_name("Chart.yaml").exists());
    !is_subchart
        && !file
            .text()
            .lines()
            .any(|line| line.trim_end() == "type: library")
}

/// helm starts each document with `# Source: CHART/templates/FILE`.
fn templates_of(output: &str, chart: &Path) -> Vec<(usize, PathBuf)> {
    let mut templates = Vec::new();
    for document in documents(output) {
        let source = document
            .text
            .lines()
            .find_map(|line| line.strip_prefix("# Source: "));
        if let Some((_, path)) = source.and_then(|source| source.split_once('/')) {
            templates.push((document.offset, chart.join(path)));
        }
    }
    templates
}

fn add_output(files: &mut Files, input: FileId, text: String, rendered: Rendered) -> FileId {
    let input = &files.all[input];
    files.add(File {
        source: Ok(Source {
            path: input.path().to_owned(),
            text,
            marked: None,
        }),
        location: input.location.clone(),
        role: Role::Manifest,
        is_named: false,
        is_excluded: input.is_excluded,
        rendered: Some(rendered),
    })
}
