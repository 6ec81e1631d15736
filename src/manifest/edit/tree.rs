//! Where each value and comment of a document is, in bytes.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

use crate::engine::model::limits::NESTING;
use crate::engine::model::path::Segment;

pub struct Tree {
    pub root: Node,
    /// In order, each from its `#` to the end of its line.
    pub comments: Vec<Range<usize>>,
}

pub struct Node {
    /// Without any anchor or tag.
    pub bytes: Range<usize>,
    pub form: Form,
}

pub enum Form {
    Scalar(String),
    Alias,
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>, StructureStyle),
}

/// A key and its value.
pub type Pair = [Node; 2];

impl Tree {
    pub fn parse(text: &str) -> Option<Self> {
        let options = granit_parser::options! { flow_nesting_limit: NESTING + 1, block_nesting_limit: NESTING + 1 };
        let (mut open, mut root, mut comments) =
            (Vec::<(Node, StructureStyle)>::new(), None, Vec::new());
        for event in Parser::new_from_str_with_options(text, options) {
            let (event, span) = event.ok()?;
            let mut bytes = span.byte_range()?;
            let node = match event {
                Event::Scalar { value, style, .. } => {
                    if matches!(
                        style,
                        ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }
                    ) {
                        bytes.end = bytes.start + text.get(bytes.clone())?.trim_end().len();
                    }
                    Node {
                        bytes,
                        form: Form::Scalar(value.into_owned()),
                    }
                }
                Event::Alias { .. } => Node {
                    bytes,
                    form: Form::Alias,
                },
                Event::SequenceStart { style, .. } => {
                    open.push((
                        Node {
                            bytes,
                            form: Form::List(Vec::new()),
                        },
                        style,
                    ));
                    continue;
                }
                Event::MappingStart { style, .. } => {
                    open.push((
                        Node {
                            bytes,
                            form: Form::Map(Vec::new(), style),
                        },
                        style,
                    ));
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    let (mut node, style) = open.pop()?;
                    if style == StructureStyle::Flow {
                        node.bytes.end = bytes.end;
                    }
                    node
                }
                Event::Comment { .. } => {
                    comments.push(bytes);
                    continue;
                }
                Event::DocumentEnd { .. } => break,
                _ => continue,
            };
            match open.last_mut() {
                Some((
                    Node {
                        bytes,
                        form: Form::List(children) | Form::Map(children, _),
                    },
                    _,
                )) => {
                    bytes.end = bytes.end.max(node.bytes.end);
                    children.push(node);
                }
                _ => root = Some(node),
            }
        }
        comments.sort_by_key(|comment| comment.start);
        Some(Self {
            root: root?,
            comments,
        })
    }

    /// `None` where the way leads through an alias or a merge key.
    pub fn find(&self, path: &[Segment]) -> Option<&Node> {
        path.iter()
            .try_fold(&self.root, |node, segment| match (segment, &node.form) {
                (Segment::Index(index), Form::List(items)) => items.get(*index),
                (Segment::Field(name), _) => node.pair(name).map(|[_, value]| value),
                _ => None,
            })
    }

    pub fn comments_in(&self, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self
            .comments
            .partition_point(|comment| comment.start < bytes.start);
        self.comments
            .iter()
            .skip(first)
            .take_while(move |comment| comment.start < bytes.end)
            .cloned()
    }
}

impl Node {
    pub fn pairs(&self) -> &[Pair] {
        match &self.form {
            Form::Map(children, _) => children.as_chunks().0,
            _ => &[],
        }
    }

    /// Of a repeated key, the last counts.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.pairs()
            .iter()
            .rposition(|[key, _]| matches!(&key.form, Form::Scalar(text) if text == name))
    }

    pub fn pair(&self, name: &str) -> Option<&Pair> {
        self.pairs().get(self.position(name)?)
    }

    pub fn is_block_map(&self) -> bool {
        matches!(self.form, Form::Map(_, StructureStyle::Block))
    }
}
