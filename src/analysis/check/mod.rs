//! `check`: judges each object in every scope that it reaches, and reports it once.

mod faults;
mod guards;
mod judge;
mod placing;

use std::collections::HashSet;

use self::judge::Judge;
use super::{Analysis, Entry, Project, expectations, silencing};
use crate::engine::model::path::FieldPath;
use crate::engine::schema::table::MISSING;

impl Analysis {
    /// In the order of the files. `is_configured_for_all` says that the configuration is meant for
    /// just these inputs, wherever its file lies.
    pub fn check(&self, project: &Project, is_configured_for_all: bool) -> Vec<Entry> {
        let mut subjects = Vec::new();
        for scope in self
            .head
            .scopes
            .iter()
            .filter(|scope| self.is_picked(scope))
        {
            for (part, contents) in scope.parts.iter().enumerate() {
                subjects.extend(contents.members.iter().map(|member| (scope, part, member)));
            }
        }
        let mut judged = Judge::new(self).judge_all(subjects);
        self.scopes()
            .for_each(|scope| guards::add_removed(self, scope, &mut judged));
        let mut entries = placing::entries(self, judged, faults::new_ones(self));
        say_missing_schemas_once(&mut entries);
        entries.extend(expectations::check(self, project, is_configured_for_all));
        entries.extend(silencing::check(self, project));
        entries
    }
}

fn say_missing_schemas_once(entries: &mut [Entry]) {
    let mut said = HashSet::new();
    let kind_field = FieldPath::of(&["kind"]);
    for entry in entries {
        entry.findings.retain(|located| {
            let finding = &located.finding;
            // A mistyped kind or group is this object's own fault, and has advice of its own.
            let is_about_setup =
                finding.rule == MISSING.id && finding.path == kind_field && finding.help.is_none();
            !is_about_setup || said.insert(entry.identity.kind.clone())
        });
    }
}
