//! What a kustomization lists by address: one file, or a folder of a git repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::TIME;
use super::http::{DownloadServer, without_secrets};
use crate::workspace::files::may_be_manifest;
use crate::workspace::paths::{folder_of, resolve};
use crate::workspace::program;

const FILE_NAME: &str = "remote.yaml";

#[derive(Debug, PartialEq)]
pub enum RemoteBase {
    File {
        url: String,
    },
    Git {
        url: String,
        revision: String,
        folder: String,
    },
}

impl RemoteBase {
    /// `None` for a path.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches("git::");
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let (start, rest) = match address.split_once("://") {
            Some((scheme @ ("https" | "http" | "ssh"), rest)) => (format!("{scheme}://"), rest),
            None if address.starts_with("git@") => (String::new(), address),
            None if address.starts_with("github.com/") => ("https://".to_owned(), address),
            _ => return None,
        };
        let mut parameters = query.split('&').filter_map(|pair| pair.split_once('='));
        let revision = parameters.find(|(name, _)| matches!(*name, "ref" | "version"));
        if text.starts_with("http") && revision.is_none() && may_be_manifest(Path::new(rest)) {
            return Some(Self::File {
                url: text.to_owned(),
            });
        }
        // Without a mark, the repository is the owner and the name after the host.
        let owner_and_name = rest
            .match_indices('/')
            .nth(if start.is_empty() { 1 } else { 2 });
        let end = rest
            .find("//")
            .or(rest.find(".git/").map(|at| at + 4))
            .or(owner_and_name.map(|(at, _)| at));
        let (repository, folder) = rest.split_at_checked(end.unwrap_or(rest.len()))?;
        Some(Self::Git {
            url: start + repository,
            revision: revision.map_or("HEAD", |(_, revision)| revision).to_owned(),
            folder: folder.trim_start_matches('/').to_owned(),
        })
    }

    pub(super) fn address(&self) -> &str {
        match self {
            Self::File { url } | Self::Git { url, .. } => url,
        }
    }

    pub(super) fn identity(&self) -> String {
        match self {
            Self::File { url } => url.clone(),
            Self::Git { url, revision, .. } => format!("{url} {revision}"),
        }
    }

    pub(super) fn path_in(&self, entry: &Path) -> PathBuf {
        match self {
            Self::File { .. } => entry.join(FILE_NAME),
            Self::Git { folder, .. } => resolve(entry, folder),
        }
    }

    pub(super) fn fetch(&self, entry: &Path) -> Result<()> {
        std::fs::create_dir_all(folder_of(entry))?;
        let draft = tempfile::tempdir_in(folder_of(entry))?;
        match self {
            Self::File { url } => std::fs::write(
                draft.path().join(FILE_NAME),
                DownloadServer::new(url, TIME).bytes(url)?,
            )?,
            Self::Git { url, revision, .. } => check_out(url, revision, draft.path())?,
        }
        // Another run may have been quicker.
        std::fs::rename(draft.path(), entry).or_else(|error| {
            if entry.exists() {
                Ok(())
            } else {
                Err(error.into())
            }
        })
    }
}

fn check_out(url: &str, revision: &str, folder: &Path) -> Result<()> {
    let git = program::find("git").context("git is not installed")?;
    let steps: [&[&str]; 3] = [
        &["init", "--quiet"],
        &[
            "fetch",
            "--quiet",
            "--depth=1",
            "--no-tags",
            "--end-of-options",
            url,
            revision,
        ],
        &[
            "-c",
            "core.symlinks=false",
            "checkout",
            "--quiet",
            "FETCH_HEAD",
        ],
    ];
    for step in steps {
        let mut command = Command::new(&git);
        command.current_dir(folder).args(step);
        // A hook that runs crdgate has these set, for the repository under check.
        command
            .env("GIT_DIR", folder.join(".git"))
            .env("GIT_WORK_TREE", folder)
            .env_remove("GIT_INDEX_FILE");
        command
            .env("GIT_ALLOW_PROTOCOL", "https:http:ssh")
            .env("GIT_TERMINAL_PROMPT", "0");
        // git repeats the address, which may hold a token.
        program::run(&mut command, &[], TIME)
            .ok()
            .context("git could not fetch it")?;
    }
    Ok(std::fs::remove_dir_all(folder.join(".git"))?)
}

impl std::fmt::Display for RemoteBase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File { url } => f.write_str(without_secrets(url)),
            Self::Git { url, revision, .. } => write!(f, "{}@{revision}", without_secrets(url)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::download::http::host_of;

    #[test]
    fn each_spelling_of_an_address_is_split() {
        for (text, url, revision, folder) in [
            (
                "github.com/o/r/a/b?ref=v1",
                "https://github.com/o/r",
                "v1",
                "a/b",
            ),
            (
                "https://git.example/g/s/r//a?timeout=9&ref=v1",
                "https://git.example/g/s/r",
                "v1",
                "a",
            ),
            (
                "git@git.example:o/r.git/a",
                "git@git.example:o/r.git",
                "HEAD",
                "a",
            ),
        ] {
            let [url, revision, folder] = [url, revision, folder].map(str::to_owned);
            assert_eq!(
                RemoteBase::parse(text),
                Some(RemoteBase::Git {
                    url,
                    revision,
                    folder
                })
            );
        }
        for path in ["../base", "app.example/base", "file:///etc", "ext::sh -c x"] {
            assert_eq!(RemoteBase::parse(path), None);
        }
    }

    #[test]
    fn a_login_is_neither_shown_nor_taken_for_the_host() {
        let base =
            RemoteBase::parse("https://good.example:token@evil.example/a.yaml?key=token").unwrap();
        assert_eq!(base.to_string(), "evil.example/a.yaml");
        assert_eq!(host_of(base.address()), "evil.example");
        assert_eq!(
            host_of("https://evil.example#@good.example/"),
            "evil.example"
        );
    }
}
