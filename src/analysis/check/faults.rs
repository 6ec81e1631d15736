//! Files that do not parse and builds that fail, as findings.

use serde_json::Value;

use crate::analysis::Analysis;
use crate::engine::config::enforcement::Origin;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::model::limits::MESSAGE_CHARS;
use crate::engine::schema::table::SYNTAX;
use crate::workspace::{BuildFault, Workspace};

/// Those that the base does not have, each with its finding.
pub fn new_ones(analysis: &Analysis) -> Vec<(&BuildFault, Finding)> {
    let head = &analysis.head.workspace;
    let mut faults: Vec<_> = head
        .faults
        .iter()
        .filter(|fault| !fault.site.file().is_excluded)
        .collect();
    if let Some(base) = &analysis.base {
        drop_old(&mut faults, head, &base.workspace);
    }
    faults
        .into_iter()
        .filter_map(|fault| Some((fault, finding_of(fault, analysis)?)))
        .collect()
}

/// Each fault of the base excuses one: first in an unchanged document, then in the same file.
fn drop_old(faults: &mut Vec<&BuildFault>, head: &Workspace, base: &Workspace) {
    let mut unmatched: Vec<_> = base.faults.iter().collect();
    let is_same_file = |new: &BuildFault, old: &BuildFault| {
        head.place_of(&new.site.file().location) == base.place_of(&old.site.file().location)
    };
    let is_same_text = |new: &BuildFault, old: &BuildFault| text_of(new) == text_of(old);
    for is_same_place in [
        &is_same_text as &dyn Fn(&BuildFault, &BuildFault) -> bool,
        &is_same_file,
    ] {
        faults.retain(|new| {
            let is_same = |old: &&BuildFault| {
                old.message == new.message && old.is_sure >= new.is_sure && is_same_place(new, old)
            };
            unmatched
                .iter()
                .position(is_same)
                .map(|index| unmatched.swap_remove(index))
                .is_none()
        });
    }
}

fn text_of(fault: &BuildFault) -> &str {
    let file = fault.site.file();
    let document = fault
        .site
        .document_offset()
        .and_then(|offset| file.document_at(offset));
    document.map_or(file.text(), |document| {
        document.text.trim_start_matches("---").trim()
    })
}

/// `None` if the configuration turns it off, which it can only where the fault is not sure.
fn finding_of(fault: &BuildFault, analysis: &Analysis) -> Option<Finding> {
    let message = printable(&shortened(&fault.message, MESSAGE_CHARS));
    let finding = Finding {
        help: fault.help.map(str::to_owned),
        ..SYNTAX.finding(fault.site.path.clone(), message)
    };
    if fault.is_sure {
        return Some(finding);
    }
    let mut findings = vec![finding.doubted()];
    analysis
        .alone
        .enforcement
        .apply(&mut findings, Cursor::new(&Value::Null), Origin::File);
    findings.pop()
}
