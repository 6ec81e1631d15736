//! Lists the connections of each scope that a filter concerns.

use anyhow::{Result, bail};

use super::Analysis;
use super::questions::concerned;
use crate::engine::traffic::connections::{ConnectionFilter, ConnectionListing, ListingError};

pub struct ScopedListing {
    pub scope: String,
    pub listing: ConnectionListing,
}

impl Analysis {
    /// A filter that names nothing in any scope is an error, since an empty list would read as "shut".
    pub fn connections(&self, filter: &ConnectionFilter) -> Result<Vec<ScopedListing>> {
        let list = |scope| {
            (
                scope,
                ConnectionListing::of(super::Scope::network(scope).world(), filter),
            )
        };
        let is_concerned = |answer: &Result<ConnectionListing, ListingError>| match answer {
            Ok(listing) => !listing.directory.pod_numbers().is_empty(),
            Err(cause) => matches!(cause, ListingError::TooLarge(_)),
        };
        let (answers, others) = concerned(self.scopes().map(list).collect(), is_concerned);
        if answers.is_empty()
            && let Some(cause) = others.into_iter().find_map(|(_, answer)| answer.err())
        {
            bail!(cause);
        }
        let mut listings = Vec::new();
        for (scope, listing) in answers {
            listings.push(ScopedListing {
                scope: scope.name.clone(),
                listing: listing?,
            });
        }
        Ok(listings)
    }
}
