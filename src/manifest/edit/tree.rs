//! Where each value and comment of a document is, in bytes.

use std::ops::Range;

use granit_parser::{Event, ScalarStyle, ScanError, Span, StructureStyle};

use crate::engine::languages::yaml::YamlDialect;
use crate::engine::languages::yaml::spelling::Spelling;
use crate::engine::model::path::Segment;

pub struct Tree {
    pub root: TextNode,
    /// In order, each from its `#` to the end of its line.
    pub comments: Vec<Range<usize>>,
}

pub struct TextNode {
    /// Without any anchor or tag.
    pub bytes: Range<usize>,
    pub form: NodeForm,
}

pub enum NodeForm {
    Scalar(String),
    Alias,
    List(Vec<TextNode>),
    /// Keys and values in turn.
    Map(Vec<TextNode>, StructureStyle),
}

/// A key and its value.
pub type MapEntry = [TextNode; 2];

impl Tree {
    pub fn parse(text: &str, dialect: YamlDialect) -> Option<Self> {
        Spelling::read(text, dialect, Self::read).ok()?
    }

    fn read(spelling: &Spelling<'_>) -> Result<Option<Self>, ScanError> {
        let mut failure = None;
        let events = spelling
            .events(true)
            .map_while(|event| event.map_err(|error| failure = Some(error)).ok());
        let tree = Self::build(spelling.written, events);
        failure.map_or(Ok(tree), Err)
    }

    fn build<'e>(text: &str, events: impl Iterator<Item = (Event<'e>, Span)>) -> Option<Self> {
        let mut open = Vec::<(TextNode, StructureStyle)>::new();
        let mut root = None;
        let mut comments = Vec::new();
        for (event, span) in events {
            let mut bytes = span.byte_range()?;
            let node = match event {
                Event::Scalar { value, style, .. } => {
                    if matches!(
                        style,
                        ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }
                    ) {
                        bytes.end = bytes.start + text.get(bytes.clone())?.trim_end().len();
                    }
                    TextNode {
                        bytes,
                        form: NodeForm::Scalar(value.into_owned()),
                    }
                }
                Event::Alias { .. } => TextNode {
                    bytes,
                    form: NodeForm::Alias,
                },
                Event::SequenceStart { style, .. } => {
                    open.push((
                        TextNode {
                            bytes,
                            form: NodeForm::List(Vec::new()),
                        },
                        style,
                    ));
                    continue;
                }
                Event::MappingStart { style, .. } => {
                    open.push((
                        TextNode {
                            bytes,
                            form: NodeForm::Map(Vec::new(), style),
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
                    // Respelling moves a `#` with no space before it one place on.
                    bytes.start -= usize::from(text.get(..bytes.start)?.ends_with('#'));
                    comments.push(bytes);
                    continue;
                }
                Event::DocumentEnd { .. } => break,
                _ => continue,
            };
            match open.last_mut() {
                Some((
                    TextNode {
                        bytes,
                        form: NodeForm::List(children) | NodeForm::Map(children, _),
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
    pub fn find(&self, path: &[Segment]) -> Option<&TextNode> {
        path.iter()
            .try_fold(&self.root, |node, segment| match (segment, &node.form) {
                (Segment::Index(index), NodeForm::List(items)) => items.get(*index),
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

impl TextNode {
    pub fn pairs(&self) -> &[MapEntry] {
        match &self.form {
            NodeForm::Map(children, _) => children.as_chunks().0,
            _ => &[],
        }
    }

    /// Of a repeated key, the last counts.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.pairs()
            .iter()
            .rposition(|[key, _]| matches!(&key.form, NodeForm::Scalar(text) if text == name))
    }

    pub fn pair(&self, name: &str) -> Option<&MapEntry> {
        self.pairs().get(self.position(name)?)
    }

    pub fn is_block_map(&self) -> bool {
        matches!(self.form, NodeForm::Map(_, StructureStyle::Block))
    }
}
