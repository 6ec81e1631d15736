//! RoleBindings and ClusterRoleBindings, which show whose pods talk to the API server.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;

const MOST_SUBJECTS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The namespace and name of each service account.
    pub accounts: Box<[(Name, Name)]>,
}

impl Binding {
    pub fn read(root: Cursor<'_>, namespace: &str) -> Self {
        let read = |subject: Cursor<'_>| {
            subject
                .get("kind")
                .str()
                .filter(|kind| *kind == "ServiceAccount")?;
            Some((
                subject.get("namespace").str_or(namespace)?.into(),
                subject.get("name").name()?,
            ))
        };
        Self {
            accounts: root
                .get("subjects")
                .items()
                .take(MOST_SUBJECTS)
                .filter_map(read)
                .collect(),
        }
    }
}
