//! Holds the scopes to the configuration's `expect`. An entry never passes in silence.

use serde_json::Value;

use super::questions::concerned;
use super::silencing::{both_configurations, has_expectation};
use super::{Analysis, Entry, Project, Scope};
use crate::engine::config::enforcement::Origin;
use crate::engine::impact::expectations::in_force;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::model::path::FieldPath;
use crate::engine::rules::traffic::expectations::EXPECTATION_BROKEN;
use crate::engine::traffic::expectation::{Expectation, Standing};
use crate::manifest::locate::Locations;
use crate::manifest::{Source, documents};
use crate::workspace::origin::Pinpoint;
use crate::workspace::paths::real;

/// How much of what the expectations are about is being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Everything,
    /// An expectation that names what is not here is about another folder.
    SomeFolders,
    /// As from a pre-commit hook. These say too little of where traffic goes.
    SomeFiles,
}

impl Extent {
    fn of(analysis: &Analysis, project: &Project, is_configured_for_all: bool) -> Self {
        let files = &analysis.head.workspace.files;
        let holds_configuration = files.is_checked(&real(&project.folder));
        match &analysis.inputs {
            inputs if inputs.are_fragments => Self::SomeFiles,
            inputs if inputs.scope.is_some() => Self::SomeFolders,
            inputs if inputs.is_complete || is_configured_for_all || holds_configuration => {
                Self::Everything
            }
            _ if files.roots.is_empty() => Self::SomeFiles,
            _ => Self::SomeFolders,
        }
    }
}

pub fn check(analysis: &Analysis, project: &Project, is_configured_for_all: bool) -> Vec<Entry> {
    let extent = Extent::of(analysis, project, is_configured_for_all);
    let Some(file) = project
        .file
        .as_ref()
        .filter(|_| extent != Extent::SomeFiles)
    else {
        return Vec::new();
    };
    let configurations = both_configurations(analysis, project).filter(|_| !project.is_from_base);
    let mut entries = Vec::new();
    for (index, expectation) in in_force(&analysis.alone).iter().enumerate() {
        // What the base says is no excuse for an entry that the change itself adds.
        let is_new = configurations
            .as_ref()
            .is_some_and(|(now, before)| !has_expectation(before, &now["expect"][index]));
        let test = Test {
            analysis,
            expectation,
            extent,
            path: FieldPath::of(&["expect"]).index(index),
            is_new,
        };
        for (finding, scope) in test.failures() {
            let mut findings = vec![finding];
            analysis.alone.enforcement.apply(
                &mut findings,
                Cursor::new(&Value::Null),
                Origin::File,
            );
            entries.extend(
                findings
                    .pop()
                    .map(|finding| entry(analysis, file, finding, scope)),
            );
        }
    }
    entries
}

struct Test<'a> {
    analysis: &'a Analysis,
    expectation: &'a Expectation,
    extent: Extent,
    path: FieldPath,
    is_new: bool,
}

impl<'a> Test<'a> {
    fn is_for(&self, scope: &Scope) -> bool {
        self.expectation
            .scope
            .as_deref()
            .is_none_or(|name| scope.is_named(name))
    }

    fn standing(&self, scope: &Scope) -> Standing {
        self.expectation.standing(scope.network().world())
    }

    fn failures(&self) -> Vec<(Finding, Option<&'a Scope>)> {
        let scopes = self.analysis.scopes().filter(|scope| self.is_for(scope));
        let standings = scopes.map(|scope| (scope, self.standing(scope))).collect();
        let (about, elsewhere) = concerned(standings, |standing| {
            !matches!(standing, Standing::NotHere(_))
        });
        if about.is_empty() {
            let reason = elsewhere.into_iter().next().map(|(_, standing)| standing);
            return Vec::from_iter(self.nowhere(reason).map(|finding| (finding, None)));
        }
        let failures = about
            .into_iter()
            .filter(|(scope, standing)| !self.was_so(scope, standing));
        failures
            .filter_map(|(scope, standing)| Some((self.finding(standing)?, Some(scope))))
            .collect()
    }

    /// For an entry that names what no scope has.
    fn nowhere(&self, reason: Option<Standing>) -> Option<Finding> {
        let earlier = self
            .analysis
            .base
            .iter()
            .flat_map(|base| &base.scopes)
            .filter(|scope| self.is_for(scope));
        let was_nowhere = self.analysis.base.is_some()
            && earlier
                .into_iter()
                .all(|scope| matches!(self.standing(scope), Standing::NotHere(_)));
        let message = match reason {
            _ if self.extent != Extent::Everything || was_nowhere && !self.is_new => return None,
            Some(Standing::NotHere(message)) => message,
            _ => format!(
                "there is no scope {}; the scopes are {}",
                self.expectation.scope.as_ref()?,
                self.analysis.head.names()
            ),
        };
        Some(EXPECTATION_BROKEN.finding(self.path.clone(), printable(&message)))
    }

    fn was_so(&self, scope: &Scope, standing: &Standing) -> bool {
        let earlier = self.analysis.counterpart(scope).filter(|_| !self.is_new);
        earlier.is_some_and(|earlier| {
            std::mem::discriminant(&self.standing(earlier)) == std::mem::discriminant(standing)
        })
    }

    fn finding(&self, standing: Standing) -> Option<Finding> {
        let (grounds, is_sure) = match standing {
            Standing::Held | Standing::NotHere(_) => return None,
            Standing::Broken(grounds) => (grounds, true),
            // A claim that something is shut or guarded is worth nothing unless it is proved.
            Standing::Unknown(grounds) => (
                grounds,
                self.expectation.is_protective() && self.extent == Extent::Everything,
            ),
        };
        let finding = grounds.finding(&EXPECTATION_BROKEN, self.path.clone());
        Some(if is_sure { finding } else { finding.doubted() })
    }
}

fn entry(analysis: &Analysis, file: &Source, finding: Finding, scope: Option<&Scope>) -> Entry {
    let path = &finding.path;
    let document = documents(&file.text)
        .into_iter()
        .find(|one| one.text.contains("expect"));
    let position = document.map(|document| {
        Locations::find(&document, [path].into_iter())
            .of(path)
            .position
    });
    let mut entry = Entry::of_place(
        finding,
        Pinpoint {
            file: file.path.as_path().into(),
            position,
            excerpt: None,
        },
    );
    for located in &mut entry.findings {
        located.scopes.extend(scope.map(|scope| scope.name.clone()));
        located.is_one_of_many = analysis.scopes().count() > 1;
    }
    entry
}
