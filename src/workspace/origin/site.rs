//! One place where a value is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::traced::Traced;
use super::values;
use crate::engine::model::key::Name;
use crate::engine::model::path::{FieldPath, Segment};
use crate::workspace::File;

#[derive(Clone)]
pub struct Site {
    pub(super) writing: Writing,
    /// From the top of the writing.
    pub path: FieldPath,
}

#[derive(Clone)]
pub(super) enum Writing {
    Document {
        file: Arc<File>,
        offset: usize,
    },
    /// All of a file's text as one string, as a generator puts it into a ConfigMap.
    FileText(Arc<File>),
    /// A document inside a string, such as an inline patch.
    Embedded {
        outer: Arc<Site>,
        offset: usize,
    },
    Rendered(Arc<ChartOutput>),
}

/// One object that a chart made.
pub(super) struct ChartOutput {
    pub values: Arc<Traced>,
    /// Set if the chart is in the repository.
    pub template: Option<Arc<Path>>,
    kind: Name,
}

/// Equal for the same place, in whichever build it is met.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteId {
    pub file: Arc<Path>,
    pub offset: usize,
    pub path: FieldPath,
}

impl Site {
    fn top_of(writing: Writing) -> Self {
        let path = FieldPath::default();
        Self { writing, path }
    }

    pub fn document(file: &Arc<File>, offset: usize) -> Self {
        let file = file.clone();
        Self::top_of(Writing::Document { file, offset })
    }

    pub fn file_text(file: &Arc<File>) -> Self {
        Self::top_of(Writing::FileText(file.clone()))
    }

    pub fn rendered(values: &Arc<Traced>, template: Option<PathBuf>, kind: &str) -> Self {
        Self::top_of(Writing::Rendered(Arc::new(ChartOutput {
            values: values.clone(),
            template: template.map(Arc::from),
            kind: kind.into(),
        })))
    }

    /// The document that starts at `offset` in the string that is written here.
    pub fn embedded(&self, offset: usize) -> Self {
        match &self.writing {
            Writing::FileText(file) => Self::document(file, offset),
            _ => Self::top_of(Writing::Embedded {
                outer: Arc::new(self.clone()),
                offset,
            }),
        }
    }

    pub fn child(&self, segment: Segment) -> Self {
        let mut child = self.clone();
        child.path.0.push(segment);
        child
    }

    pub fn join(mut self, path: &FieldPath) -> Self {
        self.path = self.path.join(path);
        self
    }

    /// For a chart's output, the file that holds its values.
    pub fn file(&self) -> &Arc<File> {
        match &self.writing {
            Writing::Document { file, .. } | Writing::FileText(file) => file,
            Writing::Embedded { outer, .. } => outer.file(),
            Writing::Rendered(output) => output.values.site().file(),
        }
    }

    /// The offset of its document, if it stands in the file itself and not inside a string.
    pub fn document_offset(&self) -> Option<usize> {
        match &self.writing {
            Writing::Document { offset, .. } => Some(*offset),
            _ => None,
        }
    }

    pub fn is_rendered(&self) -> bool {
        match &self.writing {
            Writing::Rendered(_) => true,
            Writing::Embedded { outer, .. } => outer.is_rendered(),
            Writing::Document { .. } | Writing::FileText(_) => false,
        }
    }

    pub fn id(&self) -> SiteId {
        let (mut id, inner_offset) = match &self.writing {
            Writing::Embedded { outer, offset } => (outer.id(), Some(*offset)),
            Writing::Rendered(output) => return output.values.site().id(),
            Writing::Document { file, offset } => (SiteId::start_of(file, *offset), None),
            Writing::FileText(file) => (SiteId::start_of(file, 0), None),
        };
        id.path.0.extend(inner_offset.map(Segment::Index));
        id.path = id.path.join(&self.path);
        id
    }

    /// Takes a field of a chart's output back to the value that most likely gave it. `value` is
    /// what the field holds.
    pub fn traced_to_values(&self, value: Option<&Value>) -> Self {
        let Writing::Rendered(output) = &self.writing else {
            return self.clone();
        };
        let ChartOutput {
            values,
            template,
            kind,
        } = &**output;
        match value.and_then(|value| values::source_of(&values.value, kind, &self.path, value)) {
            Some(path) => values.origins().site_of(&path).traced_to_values(value),
            None if template.is_some() => self.clone(),
            None => values.site().clone(),
        }
    }
}

impl SiteId {
    fn start_of(file: &File, offset: usize) -> Self {
        Self {
            file: file.location.clone(),
            offset,
            path: FieldPath::default(),
        }
    }
}
