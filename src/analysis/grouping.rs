//! Decides which parts of a repository meet in one cluster.
//!
//! Parts that name the same cluster do. Parts that hold the same object, or share a base, are
//! alternatives, such as staging and prod. The other parts of one kind are taken together, since
//! `infra/` and `apps/` are mostly halves of one cluster.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::engine::model::kind::Kind;
use crate::workspace::{Member, Part, PartKind};

/// The parts of one scope.
pub struct Group {
    pub name: String,
    pub kind: PartKind,
    pub parts: Vec<Part>,
    /// Equal for groups that are alternatives to each other.
    pub family: usize,
    /// Whether the parts surely meet, and are not only taken together.
    pub is_one_cluster: bool,
    /// It is a whole cluster's, so that it needs nothing of its alternatives.
    pub is_whole: bool,
}

/// Folders that are applied together often each declare these.
const OFTEN_REPEATED: [Kind; 6] = [
    Kind::Namespace,
    Kind::Secret,
    Kind::ConfigMap,
    Kind::RoleBinding,
    Kind::ClusterRoleBinding,
    Kind::OCIRepository,
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Bucket {
    Cluster(String),
    Together(PartKind),
    Apart(usize),
}

pub fn group(parts: Vec<Part>, is_complete: bool) -> Vec<Group> {
    // Whoever says that the files are everything means them all to be applied.
    let class_of = |part: &Part| {
        if is_complete {
            PartKind::Named
        } else {
            part.kind
        }
    };
    let relations = Relations::among(&parts, &class_of);
    let mut buckets = BTreeMap::<_, (usize, Vec<Part>)>::new();
    for (index, part) in parts.into_iter().enumerate() {
        let bucket = match &part.cluster {
            _ if class_of(&part) == PartKind::Parked => Bucket::Apart(index),
            Some(cluster) => Bucket::Cluster(cluster.clone()),
            None if relations.has_rival.contains(&index)
                || relations.shares_base.contains(&index) =>
            {
                Bucket::Apart(index)
            }
            None => Bucket::Together(class_of(&part)),
        };
        buckets
            .entry(bucket)
            .or_insert((index, Vec::new()))
            .1
            .push(part);
    }

    let mut groups = Vec::new();
    for (bucket, (first, parts)) in buckets {
        let kind = parts
            .iter()
            .map(|part| part.kind)
            .min()
            .unwrap_or(PartKind::Named);
        let is_cluster = matches!(bucket, Bucket::Cluster(_));
        groups.push(Group {
            name: match bucket {
                Bucket::Cluster(name) => name,
                Bucket::Together(_) | Bucket::Apart(_) => common_folder(&parts),
            },
            kind: if is_complete {
                kind.min(PartKind::Named)
            } else {
                kind
            },
            family: relations.family_of(first),
            is_one_cluster: is_complete || is_cluster || parts.len() == 1,
            is_whole: is_complete
                || kind == PartKind::Deployed
                || relations.shares_base.contains(&first),
            parts,
        });
    }
    groups.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    make_names_distinct(&mut groups);
    groups
}

struct Relations {
    /// For each part, an earlier one of its family, or itself.
    leaders: Vec<usize>,
    has_rival: HashSet<usize>,
    shares_base: HashSet<usize>,
}

impl Relations {
    fn among(parts: &[Part], class_of: &dyn Fn(&Part) -> PartKind) -> Self {
        let mut relations = Self {
            leaders: (0..parts.len()).collect(),
            has_rival: HashSet::new(),
            shares_base: HashSet::new(),
        };
        if parts.len() < 2 {
            return relations;
        }
        let mut holder_of_key = HashMap::new();
        let mut holder_of_text = HashMap::new();
        let mut first_named = None;
        for (index, part) in parts
            .iter()
            .enumerate()
            .filter(|(_, part)| class_of(part) != PartKind::Parked)
        {
            if part.cluster.is_some() {
                relations.join(*first_named.get_or_insert(index), index);
                continue;
            }
            for Member { object, .. } in &part.members {
                let Some(node) = object
                    .node
                    .as_ref()
                    .filter(|node| !OFTEN_REPEATED.contains(&node.kind()))
                else {
                    continue;
                };
                let other = *holder_of_key
                    .entry((class_of(part), &node.key))
                    .or_insert(index);
                if other != index {
                    relations.has_rival.extend([other, index]);
                    relations.join(other, index);
                }
                let other = *holder_of_text
                    .entry((class_of(part), object.site().id()))
                    .or_insert(index);
                if other != index {
                    relations.shares_base.extend([other, index]);
                }
            }
        }
        relations
    }

    fn family_of(&self, mut part: usize) -> usize {
        while self.leaders[part] != part {
            part = self.leaders[part];
        }
        part
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.family_of(one), self.family_of(other));
        self.leaders[one.max(other)] = one.min(other);
    }
}

fn common_folder(parts: &[Part]) -> String {
    let first = parts.first().map_or(".", |part| &part.folder);
    let holds_all = |folder: &&Path| {
        parts
            .iter()
            .all(|part| Path::new(&part.folder).starts_with(folder))
    };
    let common = Path::new(first)
        .ancestors()
        .find(holds_all)
        .filter(|folder| *folder != Path::new(""));
    common.map_or(".".to_owned(), |folder| {
        folder.to_string_lossy().into_owned()
    })
}

fn make_names_distinct(groups: &mut [Group]) {
    let mut counts = HashMap::new();
    for group in groups {
        let count = counts
            .entry(group.name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if *count > 1 {
            group.name += &format!("#{count}");
        }
    }
}

impl Group {
    /// For a run with no files, or none that hold an object.
    pub fn empty(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            kind: PartKind::Named,
            parts: Vec::new(),
            family: 0,
            is_one_cluster: true,
            is_whole: true,
        }
    }
}
