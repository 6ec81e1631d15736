//! Small helpers for paths.

use std::path::{Component, Path, PathBuf};

/// `relative` as seen from `folder`, with no `.` or `..` left.
pub fn resolve(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut resolved = folder.to_owned();
    for component in relative.as_ref().components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
    }
    resolved
}

/// Absolute, and with links followed as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let absolute = resolve(&std::env::current_dir().unwrap_or_default(), path);
    absolute.canonicalize().unwrap_or(absolute)
}

/// In name order, without hidden ones.
pub fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The way from `folder` to `target`. Both are absolute.
pub fn between(folder: &Path, target: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for ancestor in folder.ancestors() {
        if let Ok(rest) = target.strip_prefix(ancestor) {
            way.extend(rest);
            return way;
        }
        way.push("..");
    }
    target.to_owned()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|one| own.eq_ignore_ascii_case(one))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_between_two_paths_leads_there() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut path = || -> PathBuf {
            let depth = random.usize(..4);
            let parts = (0..depth).map(|_| random.choice(["a", "b"]).unwrap());
            ["/"].into_iter().chain(parts).collect()
        };
        for _ in 0..200 {
            let from = path();
            let to = path();
            assert_eq!(resolve(&from, between(&from, &to)), to);
        }
    }
}
