//! Properties of the `cilium/` rules. Their cases are in `examples/rules/cilium/`.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::lb_block;
use crate::engine::model::cursor::Cursor;

#[test]
fn nested_blocks_are_not_compared_pair_by_pair() {
    const BLOCKS: u32 = 5000;
    let block = |n| json!({"start": Ipv4Addr::from(n), "stop": Ipv4Addr::from(4 * BLOCKS - n)});
    let spec = json!({"blocks": (0..BLOCKS).map(block).collect::<Value>()});
    let spans = lb_block::spans(Cursor::new(&spec));
    assert_eq!(spans.overlaps().len(), BLOCKS as usize - 1);
    // Only the outermost is looked up among the other pools.
    assert_eq!(spans.trimmed().count(), 1);
}
