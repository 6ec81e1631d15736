//! Builds the files of a run: the checked ones, their context and their base.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::base::is_there;
use super::{BaseTree, Project};
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::spelling::only_slip_of;
use crate::engine::rules::controller::needed_kinds;
use crate::workspace::cache::Cache;
use crate::workspace::download::Network;
use crate::workspace::{BuiltObject, Moment, ObjectId, ReadOptions, StandIns, Workspace};

pub struct Inputs {
    pub paths: Vec<PathBuf>,
    /// Objects that exist beside those of `paths`, or are their stored versions.
    pub context: Vec<PathBuf>,
    pub base: Option<BaseTree>,
    pub chart_folders: Vec<PathBuf>,
    pub cache: Option<Cache>,
    /// Download what is missing.
    pub downloads: bool,
    /// There is nothing but the files, their holes and the cluster.
    pub is_complete: bool,
    /// Every object is a server-side-apply fragment.
    pub are_fragments: bool,
    pub scope: Option<String>,
    /// The texts that `--fix` means to write, to be tried in place of their files.
    pub edited: StandIns,
    /// Says what is going on, to a person who waits.
    pub tell: fn(&str),
}

pub struct Reading {
    pub(super) head: Workspace,
    pub(super) base: Option<Workspace>,
    pub(super) context: Workspace,
    pub(super) inputs: Inputs,
}

impl Reading {
    pub fn of(inputs: Inputs, project: &Project) -> Result<Self> {
        if let Some(folder) = inputs.chart_folders.iter().find(|folder| !folder.is_dir()) {
            bail!("--charts takes a folder, and {} is none", folder.display());
        }
        let mut options = ReadOptions {
            chart_folders: inputs.chart_folders.clone(),
            network: if inputs.downloads {
                Network::Any
            } else {
                Network::Off
            },
            ..ReadOptions::new(project.exclude()?, inputs.cache.clone(), inputs.tell)
        };
        let mut base = inputs
            .base
            .as_ref()
            .map(|tree| read_base(tree, &inputs, &options));
        if let Some(base) = base.as_ref().filter(|_| inputs.downloads) {
            options.network = Network::Only(base.hosts.clone());
        }
        let context = Workspace::read(&inputs.context, &options);
        require_readable(&context, "context")?;
        if let Some(tree) = &inputs.base {
            options.exclude = options.exclude.and_folders(&tree.paths);
        }
        options.stand_ins.clone_from(&inputs.edited);
        let head = Workspace::read(&inputs.paths, &options);

        // A preview of Pulumi holds its own base.
        let mut objects = head.parts.iter().flat_map(|part| &part.members);
        if base.is_none() && objects.any(|member| member.object.is_from_pulumi) {
            let standard_input = head
                .files
                .asked_for
                .iter()
                .find(|file| *file.path == *Path::new("-"));
            // It can be read only once.
            options
                .stand_ins
                .extend(standard_input.map(|file| (file.location.clone(), file.text().to_owned())));
            options.moment = Moment::Before;
            base = Some(Workspace::read(&inputs.paths, &options));
        }
        Ok(Self {
            head,
            base,
            context,
            inputs,
        })
    }

    /// For a question about all the objects together. One broken file among many should not stop
    /// it, but one that the user named should.
    pub fn require_named_files(&self) -> Result<()> {
        if self.inputs.paths.iter().all(|path| path.is_dir()) {
            return Ok(());
        }
        require_readable(&self.head, "file")
    }

    /// A policy that has lost its `kind` protects nothing, and an answer would not show why.
    pub fn files_with_mistyped_objects(&self) -> BTreeSet<&Path> {
        let members = self.head.parts.iter().flat_map(|part| &part.members);
        let mistyped = members.filter(|member| is_mistyped(&member.object.id));
        mistyped
            .map(|member| &*member.object.site().file().path)
            .collect()
    }

    /// The kinds whose CRDs are worth loading.
    pub fn kinds(&self) -> WantedKinds {
        let sides = [&self.head].into_iter().chain(&self.base);
        let members = sides
            .flat_map(|side| &side.parts)
            .flat_map(|part| &part.members);
        WantedKinds::of(members.map(|member| &*member.object))
    }
}

#[derive(Default)]
pub struct WantedKinds(HashSet<Name>);

impl WantedKinds {
    pub(super) fn of<'a>(objects: impl Iterator<Item = &'a BuiltObject>) -> Self {
        let mut kinds = HashSet::new();
        for object in objects {
            let kind = object.id.kind.as_str();
            let plain = kind.strip_suffix("Patch").or(kind.strip_suffix("List"));
            kinds.extend(plain.into_iter().chain([kind]).map(Name::from));
            let needed = object.node.iter().flat_map(|node| needed_kinds(node));
            kinds.extend(needed.map(|kind| Name::from(kind.name())));
        }
        Self(kinds)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.0.contains(kind)
    }
}

fn is_mistyped(id: &ObjectId) -> bool {
    if Kind::find(&id.group, &id.kind).is_some() {
        return false;
    }
    let of_group = Kind::ALL.iter().filter(|kind| kind.group() == id.group);
    let names = of_group.map(|kind| kind.name());
    let has_wrong_case = names.clone().any(|it| it.eq_ignore_ascii_case(&id.kind));
    let is_no_word = id.kind.is_empty() || !id.kind.is_ascii();
    is_no_word || has_wrong_case || only_slip_of(&id.kind, names).is_some()
}

fn read_base(tree: &BaseTree, inputs: &Inputs, options: &ReadOptions) -> Workspace {
    let mut options = options.clone();
    if let Some((copy, original)) = tree.paths.first().zip(inputs.paths.first()) {
        options.exclude = options.exclude.for_copy(copy, original);
    }
    // A folder that the change adds has no earlier version.
    let present = tree.paths.iter().filter(|path| is_there(path));
    Workspace::read(&present.cloned().collect::<Vec<_>>(), &options)
}

/// `role` names the files in the error.
fn require_readable(workspace: &Workspace, role: &str) -> Result<()> {
    if let Some(error) = &workspace.unreadable {
        bail!("{error}");
    }
    if let Some(fault) = workspace
        .faults
        .iter()
        .find(|fault| fault.is_sure && fault.is_about_text())
    {
        let line = fault
            .position
            .map(|at| format!(" (line {}, column {})", at.line, at.column));
        bail!(
            "cannot read the {role} {}: {}{}",
            fault.site.file().path.display(),
            fault.message,
            line.unwrap_or_default()
        );
    }
    Ok(())
}
