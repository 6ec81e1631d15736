//! The output of `crdgate build`: the objects as YAML, with the values of Secrets masked.

use std::io::{self, Write};

use crate::analysis::Scope;
use crate::engine::languages::yaml;
use crate::engine::model::Shape;
use crate::engine::model::finding::printable;
use crate::workspace::masking::mask_secret;

pub fn write<'a>(scopes: impl Iterator<Item = &'a Scope>, out: &mut dyn Write) -> io::Result<()> {
    for scope in scopes {
        let name = printable(&scope.name);
        // What has no kind may be the rest of a Secret.
        for object in scope
            .objects()
            .filter(|one| one.shape == Shape::Whole && !one.id.kind.is_empty())
        {
            let mut value = object.value();
            mask_secret(&mut value);
            let file = printable(&object.site().file().path.to_string_lossy());
            write!(
                out,
                "---\n# Scope {name}, from {file}\n{}",
                yaml::write::document(&value)
            )?;
        }
    }
    Ok(())
}
